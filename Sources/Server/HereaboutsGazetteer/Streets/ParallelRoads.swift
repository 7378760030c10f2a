import HereaboutsGeo

/// The numbered roads that run beside one road.
///
/// In a town that is laid out as a grid, the 1200 blocks of parallel roads lie side by side. So a road with few mapped
/// numbers can borrow theirs. Elsewhere the parallel roads disagree, and what is borrowed has a large error.
struct ParallelRoads: Sendable {
    private struct Neighbor: Sendable {
        let centerline: Centerline
        let numbering: Numbering
    }

    private static let searchMeters = 2000.0
    /// Only the nearest are kept, which bounds the work in a city.
    private static let mostNeighbors = 120
    /// Two roads are parallel if the sine of their angle is below this, which is 20°.
    private static let greatestSine = 0.35
    /// A borrowed position is out by this much, and by this share of the distance between the two roads.
    private static let borrowingErrorMeters = 40.0
    private static let errorPerMeterApart = 0.05
    /// A neighbour's own estimate is of no use if it is worse than this.
    private static let worstEstimateMeters = 400.0
    /// Estimates that are this near to each other agree.
    private static let agreementMeters = 150.0
    /// A position that rests on borrowed numbers alone is never taken to be better than this, so it is never sure.
    private static let leastBorrowedErrorMeters = 120.0
    /// If the road's own numbers agree with it, it can be this good.
    private static let leastConfirmedErrorMeters = 70.0

    /// A road's own estimate rules out what is further from it than this many times its error.
    private static let widestDeviations = 2.0
    /// This share of the distance by which a borrowed position lies past the road's end is added to its error.
    private static let pastEndErrorShare = 0.5

    private let neighbors: [Neighbor]

    init(to road: Road, reader: RoadReader) throws {
        let centerline = try reader.centerline(of: road)
        guard let bounds = road.bounds else {
            neighbors = []
            return
        }

        var parallel: [(road: Road, centerline: Centerline, metersApart: Double)] = []
        for other in try reader.roads(near: bounds.center, withinMeters: bounds.radiusMeters + Self.searchMeters) {
            guard other.id != road.id, !reader.index.addressNames(of: other).isEmpty else { continue }
            let otherLine = try reader.centerline(of: other)
            guard
                let meters = Self.metersApartIfParallel(
                    centerline, otherLine, center: reader.plane.point(at: bounds.center))
            else { continue }
            parallel.append((other, otherLine, meters))
        }

        let nearest = parallel.sorted { $0.metersApart < $1.metersApart }.prefix(Self.mostNeighbors)
        neighbors = try nearest.map {
            Neighbor(centerline: $0.centerline, numbering: try reader.numbering(of: $0.road))
        }
    }

    /// The median spacing of the neighbours' numbers.
    var metersPerNumber: Double? {
        let spacings = neighbors.compactMap(\.numbering.metersPerNumber).sorted()
        return spacings.isEmpty ? nil : spacings[spacings.count / 2]
    }

    /// Where most of the evidence puts a number on the road: that of the neighbours, and the road's own estimate.
    func improve(
        _ own: Numbering.Estimate?, of value: Int, along centerline: Centerline, usualMetersPerNumber: Double
    ) -> Numbering.Estimate? {
        var borrowed = neighbors.compactMap {
            Self.borrow(value, from: $0, onto: centerline, usualMetersPerNumber: usualMetersPerNumber)
        }
        if let own {
            let reachMeters = Self.widestDeviations * own.errorMeters
            borrowed.removeAll { $0.point.distance(to: own.point) > reachMeters + $0.errorMeters }
        }
        let estimates = borrowed + [own].compactMap { $0 }
        let groups = estimates.map { center in
            estimates.filter { $0.point.distance(to: center.point) <= Self.agreementMeters }
        }
        guard !borrowed.isEmpty, let best = groups.max(by: { Self.weight(of: $0) < Self.weight(of: $1) }) else {
            return own
        }

        let weight = Self.weight(of: best)
        let point =
            best.reduce(Point.zero) { sum, estimate in sum + estimate.point * Self.weight(of: [estimate]) } / weight
        let agreeingShare = weight / Self.weight(of: estimates)

        let isConfirmed = own.map { $0.errorMeters <= Self.agreementMeters } ?? false
        let leastError = isConfirmed ? Self.leastConfirmedErrorMeters : Self.leastBorrowedErrorMeters
        let errorMeters = max(1 / weight.squareRoot(), leastError) / agreeingShare
        return Numbering.Estimate(
            point: point, errorMeters: min(errorMeters, own?.errorMeters ?? .infinity), postcode: own?.postcode)
    }

    /// The inverse of the variance, by which independent estimates are averaged.
    private static func weight(of estimates: [Numbering.Estimate]) -> Double {
        estimates.reduce(0) { sum, estimate in sum + 1 / (estimate.errorMeters * estimate.errorMeters) }
    }

    /// The point of the road that is abreast of a number on its neighbour.
    private static func borrow(
        _ value: Int, from neighbor: Neighbor, onto centerline: Centerline, usualMetersPerNumber: Double
    ) -> Numbering.Estimate? {
        guard let estimate = neighbor.numbering.estimate(of: value, usualMetersPerNumber: usualMetersPerNumber),
            estimate.errorMeters <= worstEstimateMeters,
            let theirs = neighbor.centerline.nearest(to: estimate.point),
            let ours = centerline.nearest(to: estimate.point)
        else { return nil }
        guard abs(theirs.direction.cross(ours.direction)) <= greatestSine else { return nil }

        // The nearest point is not abreast if the road ends before it gets there.
        let offset = estimate.point - ours.point
        let metersPastEnd = abs(offset.dot(theirs.direction))
        let metersApart = abs(offset.cross(theirs.direction))
        guard metersPastEnd <= agreementMeters + errorPerMeterApart * metersApart else { return nil }

        let errorMeters =
            estimate.errorMeters + borrowingErrorMeters + errorPerMeterApart * metersApart + pastEndErrorShare
            * metersPastEnd
        return Numbering.Estimate(point: ours.point, errorMeters: errorMeters, postcode: nil)
    }

    /// The roads are compared where the other comes nearest to the road's centre.
    private static func metersApartIfParallel(_ road: Centerline, _ other: Centerline, center: Point) -> Double? {
        guard let theirs = other.nearest(to: center), let ours = road.nearest(to: theirs.point) else { return nil }
        guard abs(theirs.direction.cross(ours.direction)) <= greatestSine else { return nil }
        return ours.point.distance(to: theirs.point)
    }
}
