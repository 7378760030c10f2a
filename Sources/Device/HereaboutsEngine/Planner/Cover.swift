import Foundation
import HereaboutsGeo

/// Spends a number of entry regions on places, which it is given nearest first.
struct Cover {
    private struct Group {
        var circle: Circle
        /// A region that is already registered must keep its shape.
        var isRegistered: Bool
    }

    /// Six circles of 100 m overlap all the way round the phone.
    private static let wireCount = 6
    /// A region may fall this far short of a place that it stands for.
    private static let slackMeters = tune("slack", 20)
    private static let largestRegionMeters = 10_000.0

    /// Every place whose edge is nearer than this has a region.
    private(set) var reach = Double.infinity
    private(set) var isCrowded = false
    private(set) var nearestEdge = Double.infinity

    private let here: Coordinate
    private let slots: Int
    private let clearance: Double
    private let armed: [Region]
    private let padding: Double
    private let wiresNearPlaces: Bool
    private var groups: [Group] = []
    private var wires: [Int] = []

    /// - Parameters:
    ///   - clearance: How far from the phone the edge of a new region must be.
    ///   - padding: How much wider than its places a region is, to make up for entries being reported late.
    init(here: Coordinate, slots: Int, clearance: Double, armed: [Region], padding: Double, wiresNearPlaces: Bool) {
        (self.here, self.slots, self.clearance, self.armed) = (here, slots, clearance, armed)
        (self.padding, self.wiresNearPlaces) = (padding, wiresNearPlaces)
    }

    var wishes: [Planner.Wish] {
        wires.map { Planner.Wish(role: .tripwire, circle: wire($0)) }
            + groups.map { Planner.Wish(role: .place, circle: $0.circle) }
    }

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
        if wiresNearPlaces, (0..<tune("wireGap", 20)).contains(room) { addWires(towards: bounds) }
        if groups.contains(where: { Self.covers($0.circle, bounds) }) { return true }
        guard room >= 0, bounds.radiusMeters <= Self.largestRegionMeters else {
            stop(at: edgeDistance)
            if gap < clearance + Planner.latenessMeters, wiresNearPlaces { addWires(towards: bounds) }
            return true
        }
        var padded = bounds
        padded.radiusMeters += min(padding, max(room - tune("padRoom", 25), 0))
        if join(padded) { return true }
        guard hasSlot else {
            stop(at: edgeDistance)
            isCrowded = gap < Region.leastRadiusMeters + Planner.latenessMeters
            return false
        }
        let registered = armed.first { region in
            region.role == .place && Self.covers(region.circle, bounds) && region.circle.edgeDistance(from: here) > 0
                && region.circle.radiusMeters <= widest(for: padded) + Self.slackMeters
        }
        groups.append(Group(circle: registered?.circle ?? padded, isRegistered: registered != nil))
        return true
    }

    private static func covers(_ region: Circle, _ place: Circle) -> Bool {
        region.center.distance(to: place.center) + place.radiusMeters <= region.radiusMeters + slackMeters
    }

    /// Far places can share a loose region, since entering it wakes the app to plan them one by one.
    private func widest(for circle: Circle) -> Double {
        circle.radiusMeters + tune("join", 15) + tune("joinShare", 0.15) * max(circle.edgeDistance(from: here), 0)
    }

    private mutating func join(_ circle: Circle) -> Bool {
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
    private mutating func addWires(towards bounds: Circle) {
        let (distance, bearing) = (here.distance(to: bounds.center), here.bearing(to: bounds.center))
        let radius = bounds.radiusMeters + Arrival.marginMeters
        let spread = distance <= radius ? Double.pi : asin(radius / distance) + tune("spread", 0.2)
        let turns = (0..<Self.wireCount).map { (wire: $0, turn: abs(remainder(Self.bearing(of: $0) - bearing, 2 * .pi))) }
        for (wire, turn) in turns.sorted(by: { $0.turn < $1.turn }) where turn <= spread && !wires.contains(wire) {
            if hasSlot { wires.append(wire) } else { isCrowded = true }
        }
    }

    private static func bearing(of wire: Int) -> Double { 2 * .pi * Double(wire) / Double(wireCount) }

    private func wire(_ number: Int) -> Circle {
        let radius = tune("wireRadius", 100)
        let center = here.moved(meters: clearance + radius, bearing: Self.bearing(of: number))
        let registered = armed.first { $0.role == .tripwire && $0.circle.center.distance(to: center) < tune("wireKeep", 30) }
        return registered?.circle ?? Circle(center: center, radiusMeters: radius)
    }
}
