import Foundation
import HereaboutsGeo
import HereaboutsOSM

/// Finds a house number or a block on a road.
struct AddressFinder: Sendable {
    /// Even a number that is on the map is sometimes wrongly mapped.
    private static let mappedConfidence = 0.97
    private static let bestEstimateConfidence = 0.95
    /// An estimate counts as right if it is within this distance of the true place.
    private static let toleranceMeters = 150.0
    /// An estimate from the road's own numbers that is this good needs no help from other roads.
    private static let goodEstimateMeters = 45.0
    /// Where nothing shows the spacing of numbers. Blocks of 100 numbers give about 2 m, and single houses up to 10.
    private static let defaultMetersPerNumber = 8.0
    /// Two houses with one number that are this near are one building, or two doors of it.
    private static let sameHouseMeters = 150.0
    /// With no numbers to go by, the middle of the road is offered, with at most this precision.
    private static let bestUnnumberedPrecision = 0.7
    /// Each of these holds the numbers of up to a hundred other roads.
    private static let cachedRoadCount = 200

    /// This share of the distance by which an estimate runs off its road is added to its error.
    private static let offRoadErrorShare = 0.5

    let reader: RoadReader
    /// Whether a road with too few numbers may borrow those of parallel roads, which takes a millisecond or more.
    var borrowsNumbers = true

    private let parallels = Cache<Int, ParallelRoads>(capacity: cachedRoadCount)

    init(reader: RoadReader) {
        self.reader = reader
    }

    /// Where a house number is on a road. A road that runs through several towns can have it more than once.
    func address(_ number: HouseNumber, on road: Road) throws -> [Reading] {
        let numbering = try reader.numbering(of: road)
        let hyphenatesBlocks =
            numbering.houses.isEmpty ? Self.looksLikeBlockAndHouse(number) : numbering.hyphenatesBlocks
        let value = number.values(hyphenatesBlocks: hyphenatesBlocks).lowerBound
        let name = name(from: \.addressName, number: number, on: road)

        let houses = Self.distinct(numbering.houses(numbered: number, value: value))
        let mapped = houses.map { house in
            let confidence = house.isInterpolated ? Self.bestEstimateConfidence : Self.mappedConfidence
            return reading(named: name, .address, at: house.point, confidence: confidence, postcode: house.postcode)
        }
        return try mapped.isEmpty ? estimate(value, on: road, named: name, .address) : mapped
    }

    /// Where the middle of the block that begins with a number is.
    func block(_ number: HouseNumber, on road: Road) throws -> [Reading] {
        let middle = number.first - number.first % HouseNumber.blockSize + HouseNumber.blockSize / 2
        let name = name(from: \.blockName, number: number, on: road)
        return try estimate(middle, on: road, named: name, .block)
    }

    private func estimate(_ value: Int, on road: Road, named name: String, _ kind: PlaceMatch.Kind) throws -> [Reading]
    {
        let centerline = try reader.centerline(of: road)
        guard var estimate = try bestEstimate(of: value, on: road, along: centerline) else {
            return middle(of: road, along: centerline, named: name, kind)
        }

        // An estimate that runs off the road is for a number that it does not have, or that is beyond the map's edge.
        if let nearest = centerline.nearest(to: estimate.point)?.point {
            let metersOffRoad = nearest.distance(to: estimate.point)
            estimate.errorMeters += max(metersOffRoad - Self.goodEstimateMeters, 0) * Self.offRoadErrorShare
            estimate.point = nearest
        }

        var estimated = reading(
            named: name, kind, at: estimate.point, confidence: Self.bestEstimateConfidence, postcode: estimate.postcode)
        estimated.precision = Self.chanceOfBeingNear(errorMeters: estimate.errorMeters)
        if kind == .block { estimated.match.circle.radiusMeters = try blockRadius(on: road, around: estimate) }
        return [estimated]
    }

    /// Half the length of a hundred numbers, which is short in a town's grid and long in its suburbs.
    private func blockRadius(on road: Road, around estimate: Numbering.Estimate) throws -> Double {
        guard let metersPerNumber = try reader.numbering(of: road).metersPerNumber,
            estimate.errorMeters <= Self.goodEstimateMeters
        else { return Reading.blockRadiusMeters }

        let halfLengthMeters = metersPerNumber * Double(HouseNumber.blockSize) / 2
        return min(max(halfLengthMeters, Reading.usualRadiusMeters), Reading.widestStreetRadiusMeters)
    }

    private func bestEstimate(of value: Int, on road: Road, along centerline: Centerline) throws -> Numbering.Estimate?
    {
        let numbering = try reader.numbering(of: road)
        let alone = numbering.estimate(
            of: value, usualMetersPerNumber: numbering.metersPerNumber ?? Self.defaultMetersPerNumber)
        if let alone, alone.errorMeters <= Self.goodEstimateMeters { return alone }
        guard borrowsNumbers else { return alone }

        let parallels = try parallels.value(for: road.id) { try ParallelRoads(to: road, reader: reader) }
        let spacing = numbering.metersPerNumber ?? parallels.metersPerNumber ?? Self.defaultMetersPerNumber
        let own = numbering.estimate(of: value, usualMetersPerNumber: spacing)
        return parallels.improve(own, of: value, along: centerline, usualMetersPerNumber: spacing)
    }

    /// Any house on a short road is near its middle.
    private func middle(of road: Road, along centerline: Centerline, named name: String, _ kind: PlaceMatch.Kind)
        -> [Reading]
    {
        guard let bounds = road.bounds, let middle = centerline.nearest(to: reader.plane.point(at: bounds.center))
        else {
            return []
        }
        var guess = reading(named: name, kind, at: middle.point, confidence: Self.bestEstimateConfidence, postcode: nil)
        guess.precision = Self.bestUnnumberedPrecision * min(Self.toleranceMeters / max(bounds.radiusMeters, 1), 1)
        return [guess]
    }

    private func reading(
        named name: String, _ kind: PlaceMatch.Kind, at point: Point, confidence: Double, postcode: String?
    )
        -> Reading
    {
        let radius = kind == .block ? Reading.blockRadiusMeters : Reading.usualRadiusMeters
        let circle = GeoCircle(center: reader.plane.coordinate(at: point), radiusMeters: radius)
        return Reading(PlaceMatch(name: name, kind: kind, circle: circle, confidence: confidence), postcode: postcode)
    }

    /// For a normal error along the road, whose standard deviation is given.
    private static func chanceOfBeingNear(errorMeters: Double) -> Double {
        erf(toleranceMeters / errorMeters / 2.0.squareRoot())
    }

    /// "219-32" cannot be a range, since its second number is the lower.
    private static func looksLikeBlockAndHouse(_ number: HouseNumber) -> Bool {
        number.second.map { $0 < number.first } ?? false
    }

    private static func distinct(_ houses: [Numbering.House]) -> [Numbering.House] {
        var kept: [Numbering.House] = []
        for house in houses where !kept.contains(where: { $0.point.distance(to: house.point) <= sameHouseMeters }) {
            kept.append(house)
        }
        return kept
    }

    private func name(from pattern: (Language) -> String, number: HouseNumber, on road: Road) -> String {
        let withNumber = pattern(reader.language(of: road.name)).replacing("{number}", with: number.text)
        return withNumber.replacing("{street}", with: road.displayName)
    }
}
