import Foundation
import HereaboutsGeo

/// Spends a number of entry regions on places, which it is given nearest first.
struct Cover {
    private struct Group {
        var circle: GeoCircle
        /// A region that is already registered must keep its shape.
        var isRegistered: Bool
    }

    /// A region may fall this far short of a place that it stands for, which is less than the system's own error.
    private static let slackMeters = 25.0
    private static let largestRegionMeters = 10_000.0
    /// With less room than this, the system may take the phone to be inside a new region, which then never reports.
    private static let doubtfulRoomMeters = 20.0

    /// Six circles of 100 m overlap all the way round the phone.
    private static let wireCount = 6
    /// Radians to either side of a place that are wired too, since streets do not run straight at it.
    private static let wireSpread = 0.7
    /// A registered wire this near to where one is wanted is left alone.
    private static let wireToleranceMeters = 30.0

    /// Every place whose edge is nearer than this has a region.
    private(set) var reach = Double.infinity
    private(set) var isCrowded = false
    private(set) var nearestEdge = Double.infinity

    private let here: Coordinate
    private let slots: Int
    private let clearance: Double
    private let armed: [Region]
    private let isRiding: Bool
    private let laysWires: Bool
    private var groups: [Group] = []
    private var wires: [Int] = []

    /// - Parameter clearance: How far from the phone the edge of a new region must be.
    init(here: Coordinate, slots: Int, clearance: Double, armed: [Region], isRiding: Bool, laysWires: Bool) {
        (self.here, self.slots, self.clearance, self.armed) = (here, slots, clearance, armed)
        (self.isRiding, self.laysWires) = (isRiding, laysWires)
    }

    var wishes: [Planner.Wish] {
        wires.map { Planner.Wish(role: .tripwire, circle: wire($0)) }
            + groups.map { Planner.Wish(role: .place, circle: $0.circle) }
    }

    /// How much wider than its places a region is, to make up for entries being reported late.
    private var padding: Double { isRiding ? 0 : 35 }
    private var hasSlot: Bool { groups.count + wires.count < slots }

    mutating func stop(at edgeDistance: Double) {
        reach = min(reach, edgeDistance)
    }

    /// Returns false once the slots are spent.
    mutating func add(_ area: Area, edgeDistance: Double) -> Bool {
        let gap = area.edgeDistance(from: here)
        nearestEdge = min(nearestEdge, gap)
        // Of a multipolygon, only the nearest part gets a region, and the next part ends the reach.
        let parts = area.polygons.map(\.bounds).sorted { $0.edgeDistance(from: here) < $1.edgeDistance(from: here) }
        if parts.count > 1 { stop(at: max(parts[1].edgeDistance(from: here) - abs(edgeDistance - gap), edgeDistance)) }
        var bounds = parts.first ?? area.bounds
        bounds.radiusMeters = max(bounds.radiusMeters, Region.leastRadiusMeters)

        let room = bounds.edgeDistance(from: here) - clearance
        let isCovered = groups.contains { Self.covers($0.circle, bounds) }
        guard room >= 0, bounds.radiusMeters <= Self.largestRegionMeters else {
            stop(at: edgeDistance)
            // A region that was registered from further off will still report, and may be about to.
            if !isRiding, !isCovered, hasSlot, let kept = registered(for: bounds) {
                groups.append(Group(circle: kept, isRegistered: true))
            }
            if gap < clearance + Planner.latenessMeters { addWires(towards: bounds) }
            return true
        }
        var padded = bounds
        padded.radiusMeters += min(padding, max(room - Self.doubtfulRoomMeters, 0))
        if !isCovered, !join(padded) {
            guard hasSlot else {
                stop(at: edgeDistance)
                isCrowded = isCrowded || gap < Region.leastRadiusMeters + Planner.latenessMeters
                return false
            }
            let kept = registered(for: bounds)
            groups.append(Group(circle: kept ?? padded, isRegistered: kept != nil))
        }
        if room < Self.doubtfulRoomMeters { addWires(towards: bounds) }
        return true
    }

    private func registered(for place: GeoCircle) -> GeoCircle? {
        let widest = widest(for: place) + padding + Self.slackMeters
        let leastGap = isRiding ? 0 : -Self.slackMeters
        return armed.lazy.filter { $0.role == .place }.map(\.circle).first { circle in
            Self.covers(circle, place) && circle.radiusMeters <= widest && circle.edgeDistance(from: here) > leastGap
        }
    }

    private static func covers(_ region: GeoCircle, _ place: GeoCircle) -> Bool {
        region.center.distance(to: place.center) + place.radiusMeters <= region.radiusMeters + slackMeters
    }

    /// Far places can share a looser region, since entering it wakes the app to plan them one by one. Much looser
    /// would catch passing traffic, and cost more wake-ups than the wider horizon saves.
    private func widest(for circle: GeoCircle) -> Double {
        circle.radiusMeters + 15 + 0.04 * max(circle.edgeDistance(from: here), 0)
    }

    private mutating func join(_ circle: GeoCircle) -> Bool {
        let limit = widest(for: circle)
        for (position, group) in groups.enumerated() where !group.isRegistered {
            guard group.circle.center.distance(to: circle.center) < 2 * limit else { continue }
            let union = group.circle.union(circle)
            guard union.radiusMeters <= limit, union.edgeDistance(from: here) >= clearance else { continue }
            groups[position].circle = union
            return true
        }
        return false
    }

    /// Lays wires across every direction in which the place can be reached.
    private mutating func addWires(towards bounds: GeoCircle) {
        guard laysWires else { return }
        let (distance, bearing) = (here.distance(to: bounds.center), here.bearing(to: bounds.center))
        let radius = bounds.radiusMeters + Arrival.marginMeters
        let spread = distance <= radius ? Double.pi : asin(radius / distance) + Self.wireSpread
        let turns = (0..<Self.wireCount).map {
            (wire: $0, turn: abs(remainder(Self.bearing(of: $0) - bearing, 2 * .pi)))
        }
        for (wire, turn) in turns.sorted(by: { $0.turn < $1.turn }) where turn <= spread && !wires.contains(wire) {
            if hasSlot { wires.append(wire) } else { isCrowded = true }
        }
    }

    private static func bearing(of wire: Int) -> Double { 2 * .pi * Double(wire) / Double(wireCount) }

    private func wire(_ number: Int) -> GeoCircle {
        let center = here.moved(meters: clearance + Region.leastRadiusMeters, bearing: Self.bearing(of: number))
        let registered = armed.first {
            $0.role == .tripwire && $0.circle.center.distance(to: center) < Self.wireToleranceMeters
        }
        return registered?.circle ?? GeoCircle(center: center, radiusMeters: Region.leastRadiusMeters)
    }
}
