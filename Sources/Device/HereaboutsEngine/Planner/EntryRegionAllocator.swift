import Foundation
import HereaboutsGeo

/// Shares a limited number of geofences (regions) among places, which the ``Planner`` adds nearest first.
///
/// A place gets a region that reports an entry, and neighbours share one where they can. A place can be too close for
/// that, since the system would take the phone to be inside the region already, and would never report it. Such a place
/// is guarded by ``Tripwires`` instead.
///
/// Afterwards, ``coveredMeters`` tells the planner how wide the horizon (the region around the phone) may be.
struct EntryRegionAllocator {
    enum Outcome {
        /// The place was dealt with, and the next one may be added.
        case handled
        /// The place needed a region of its own, and none was left.
        case outOfSlots
    }

    /// A region that stands for one or more places.
    private struct PlaceRegion {
        var circle: GeoCircle
        /// A region that is registered already must keep its shape, so it cannot grow to take in a neighbour.
        var isRegistered: Bool
    }

    /// A place with a larger radius than this gets no region, and the horizon ends short of it instead.
    private static let largestRegionMeters = 10_000.0
    /// With less room than this beyond the clearance, the system may still take the phone to be inside a new region.
    private static let safeRoomMeters = 20.0

    /// Every place whose edge is nearer than this to the plan's centre has a region.
    private(set) var coveredMeters = Double.infinity
    /// Whether the slots ran out while a nearby place still needed a region or a tripwire.
    private(set) var isCrowded = false
    /// The distance from the phone to the edge of the nearest place that was added: negative inside.
    private(set) var metersToNearestPlace = Double.infinity

    private let here: Coordinate
    private let slots: Int
    private let clearanceMeters: Double
    private let armedRegions: [Region]
    private let isRiding: Bool
    private let usesTripwires: Bool
    private let tuning: Tuning
    private var placeRegions: [PlaceRegion] = []
    private var tripwires: Tripwires

    /// Creates an allocator with no places.
    ///
    /// - Parameters:
    ///   - here: Where the phone is.
    ///   - slots: How many regions may be used.
    ///   - clearanceMeters: How far from the phone the edge of a new region must be.
    ///   - armedRegions: The regions that are registered and can still report. They are kept where they will do.
    ///   - isRiding: Whether the reader is in a vehicle or on a bicycle.
    ///   - usesTripwires: Whether places that are too close get tripwires.
    ///   - tuning: The planner's tuned numbers.
    init(
        here: Coordinate, slots: Int, clearanceMeters: Double, armedRegions: [Region], isRiding: Bool,
        usesTripwires: Bool, tuning: Tuning
    ) {
        self.here = here
        self.slots = slots
        self.clearanceMeters = clearanceMeters
        self.armedRegions = armedRegions
        self.isRiding = isRiding
        self.usesTripwires = usesTripwires
        self.tuning = tuning
        tripwires = Tripwires(here: here, clearanceMeters: clearanceMeters, tuning: tuning)
    }

    /// The regions that have been handed out, tripwires first.
    var regions: [PlannedRegion] {
        let forPlaces = placeRegions.map { PlannedRegion(role: .place, circle: $0.circle) }
        return tripwires.regions(keeping: armedRegions) + forPlaces
    }

    /// Records that a place this far from the plan's centre may have no region.
    mutating func limitCoverage(to meters: Double) {
        coveredMeters = min(coveredMeters, meters)
    }

    /// Guards one more place.
    ///
    /// - Parameters:
    ///   - area: The ground that the place covers.
    ///   - metersFromCenter: The distance to its edge from the plan's centre, which is the phone or a point ahead of
    ///     it.
    /// - Returns: Whether there is any point in adding more places.
    mutating func add(_ area: Area, metersFromCenter: Double) -> Outcome {
        let metersFromPhone = area.edgeDistance(from: here)
        metersToNearestPlace = min(metersToNearestPlace, metersFromPhone)

        // Of a place with several polygons, only the nearest gets a region, so the coverage ends at the second nearest.
        let parts = area.polygons.map(\.bounds).sorted { $0.edgeDistance(from: here) < $1.edgeDistance(from: here) }
        if parts.count > 1 {
            let centerOffset = abs(metersFromCenter - metersFromPhone)
            limitCoverage(to: max(parts[1].edgeDistance(from: here) - centerOffset, metersFromCenter))
        }

        var place = parts.first ?? area.bounds
        place.radiusMeters = max(place.radiusMeters, Region.leastRadiusMeters)

        let roomMeters = place.edgeDistance(from: here) - clearanceMeters
        let canHaveNewRegion = roomMeters >= 0 && place.radiusMeters <= Self.largestRegionMeters
        guard canHaveNewRegion else {
            limitCoverage(to: metersFromCenter)
            guardWithoutNewRegion(place, metersFromPhone: metersFromPhone)
            return .handled
        }

        guard findRegion(for: place, roomMeters: roomMeters) else {
            limitCoverage(to: metersFromCenter)

            // The horizon's exit would be reported too late for a place as near as this.
            if metersFromPhone < Region.leastRadiusMeters + tuning.exitLatenessMeters { isCrowded = true }
            return .outOfSlots
        }

        if roomMeters < Self.safeRoomMeters { addTripwires(towards: place) }
        return .handled
    }

    private var hasFreeSlot: Bool { placeRegions.count + tripwires.count < slots }

    /// How much wider than its place a region is, to make up for entries being reported late.
    private var paddingMeters: Double { isRiding ? 0 : tuning.walkingPaddingMeters }

    /// Puts the place in a region: one that holds it already, one that can grow to hold it, or one of its own. Returns
    /// false if it needs its own, and there is no free slot.
    private mutating func findRegion(for place: GeoCircle, roomMeters: Double) -> Bool {
        if hasRegion(for: place) { return true }

        var padded = place
        padded.radiusMeters += min(paddingMeters, max(roomMeters - Self.safeRoomMeters, 0))
        if mergeIntoNeighbor(padded) { return true }

        guard hasFreeSlot else { return false }
        if let registered = registeredCircle(for: place) {
            placeRegions.append(PlaceRegion(circle: registered, isRegistered: true))
        } else {
            placeRegions.append(PlaceRegion(circle: padded, isRegistered: false))
        }
        return true
    }

    /// Does what can be done for a place that is too close, or too large, for a new region.
    private mutating func guardWithoutNewRegion(_ place: GeoCircle, metersFromPhone: Double) {
        // A walker keeps a region that was registered from further off. It will still report, and may be about to.
        let couldUseRegion = !isRiding && hasFreeSlot && !hasRegion(for: place)
        if couldUseRegion, let registered = registeredCircle(for: place) {
            placeRegions.append(PlaceRegion(circle: registered, isRegistered: true))
        }

        let isTooNearForHorizon = metersFromPhone < clearanceMeters + tuning.exitLatenessMeters
        if isTooNearForHorizon { addTripwires(towards: place) }
    }

    private mutating func addTripwires(towards place: GeoCircle) {
        guard usesTripwires else { return }

        for position in tripwires.missingPositions(towards: place) {
            if hasFreeSlot {
                tripwires.add(at: position)
            } else {
                isCrowded = true
            }
        }
    }

    /// Grows a region that has been handed out so that it holds this circle too. Returns false if none can.
    private mutating func mergeIntoNeighbor(_ circle: GeoCircle) -> Bool {
        let largestRadius = largestSharedRadius(for: circle)
        for (index, neighbor) in placeRegions.enumerated() where !neighbor.isRegistered {
            // This rules out most neighbours without the cost of working out the union.
            guard neighbor.circle.center.distance(to: circle.center) < 2 * largestRadius else { continue }

            let union = neighbor.circle.union(circle)
            guard union.radiusMeters <= largestRadius else { continue }
            guard union.edgeDistance(from: here) >= clearanceMeters else { continue }

            placeRegions[index].circle = union
            return true
        }
        return false
    }

    /// How large a region may grow when it is shared with this circle.
    private func largestSharedRadius(for circle: GeoCircle) -> Double {
        let metersAway = max(circle.edgeDistance(from: here), 0)
        return circle.radiusMeters + tuning.mergeGrowthMeters + tuning.mergeGrowthPerMeter * metersAway
    }

    /// A registered region that can go on standing for the place: it covers it, is not much too wide, and has yet to be
    /// entered.
    private func registeredCircle(for place: GeoCircle) -> GeoCircle? {
        let largestRadius = largestSharedRadius(for: place) + paddingMeters + tuning.coverageSlackMeters

        // A walker may be just inside it, since the entry may be about to be reported.
        let leastEdgeDistance = isRiding ? 0 : -tuning.coverageSlackMeters

        let match = armedRegions.first { region in
            guard region.role == .place, covers(region.circle, place) else { return false }
            guard region.circle.radiusMeters <= largestRadius else { return false }
            return region.circle.edgeDistance(from: here) > leastEdgeDistance
        }
        return match?.circle
    }

    private func hasRegion(for place: GeoCircle) -> Bool {
        placeRegions.contains { region in covers(region.circle, place) }
    }

    private func covers(_ region: GeoCircle, _ place: GeoCircle) -> Bool {
        let metersToFarEdge = region.center.distance(to: place.center) + place.radiusMeters
        return metersToFarEdge <= region.radiusMeters + tuning.coverageSlackMeters
    }
}
