import Foundation
import HereaboutsGeo
import HereaboutsModel

/// Chooses the regions that will wake the app in time for any place, and as seldom as possible otherwise.
///
/// The nearest places get regions of their own. A horizon ends short of the first place that gets none. Places too
/// close for a region, since the system would take the phone to be inside it already, are guarded by tripwires.
struct Planner {
    struct Wish: Hashable {
        var role: Region.Role
        var circle: Circle
    }

    struct Plan {
        /// The horizon comes first, so that it is the last to be refused.
        var wishes: [Wish] = []
        var isCrowded = false
        /// Metres to the nearest edge of a place worth watching.
        var nearestEdge = Double.infinity
    }

    /// What the planner knows of the reader.
    struct Situation {
        var fix: Fix
        var travel: Travel
        /// The bearing of recent movement, in radians.
        var heading: Double?
        /// How many checks in a row have found the reader in the same spot.
        var idleChecks = 0
        /// Something waits for the reader to move at all, or to leave.
        var isWaitingHere = false
    }

    /// How far past the horizon a walker is when its exit is reported: the system's cushion, then its delay.
    static let latenessMeters = tune("late", 150)
    private static let horizonMeters = tune("hmin", 25)...10_000.0
    /// Bounds the work of one plan where most places cannot alert.
    private static let mostPlacesExamined = 1000

    let catalog: Catalog
    let budget: Int
    let armed: [Region]
    let situation: Situation
    let isWorthWatching: (Catalog.Index) -> Bool

    private var here: Coordinate { situation.fix.coordinate }
    private var isRiding: Bool { situation.travel == .inVehicle || situation.travel == .cycling }
    private var speed: Double { situation.fix.speed ?? (isRiding ? 8 : 1) }

    /// How far off an entry region's edge must be. The system's own position wanders by tens of metres, so a reader
    /// who stays put is given more room each time that this wakes the app for nothing.
    private var clearance: Double {
        let base = isRiding ? tune("clearRide", 45) : tune("clearFoot", 50)
        let idle = Double(max(situation.idleChecks - (isRiding ? 1 : 0), 0))
        return min(base + tune("backoff", 25) * idle, 160) + max(situation.fix.accuracyMeters - 30, 0) / 2
    }

    func plan() -> Plan {
        guard budget > 0 else { return Plan() }
        var cover = cover(round: here)
        let nearestEdge = cover.nearestEdge
        var center = here
        if isRiding, let heading = situation.heading, cover.reach > tune("leadMin", 450), cover.reach.isFinite {
            // Regions behind a moving vehicle are wasted, so look ahead as far as still leaves it inside the horizon.
            for share in [tune("lead", 0.8), tune("lead", 0.8) / 2] {
                let lead = min(cover.reach - Self.latenessMeters, Self.horizonMeters.upperBound) * share
                let focus = here.moved(meters: lead, bearing: heading)
                let ahead = self.cover(round: focus)
                guard ahead.reach - Self.latenessMeters > lead + 100 else { continue }
                (cover, center) = (ahead, focus)
                break
            }
        }
        var radius = cover.reach - Self.latenessMeters
        var wishes = cover.wishes
        if isRiding, speed > tune("fast", 8), radius < tune("fastRadius", 200) {
            // The horizon will be crossed within seconds anyway.
            wishes = []
        }
        if situation.isWaitingHere { (center, radius) = (here, 0) }
        let horizon = horizon(center: center, radius: radius)
        return Plan(wishes: [horizon] + wishes, isCrowded: cover.isCrowded, nearestEdge: nearestEdge)
    }

    /// The plan while no story may be told: a horizon alone, to be woken about when that ends.
    func rest(forSeconds seconds: TimeInterval) -> Plan {
        guard budget > 0 else { return Plan() }
        var examined = 0
        let nearest = catalog.nearest(to: here).first { match in
            examined += 1
            return examined > Self.mostPlacesExamined || isWorthWatching(match.item)
        }
        // Someone who is still may stay until after the pause, so that their setting off must wake the app.
        let pace = situation.travel == .still || situation.idleChecks > 0 ? 0 : isRiding ? tune("paceRide", 3) : tune("paceFoot", 0.8)
        let radius = max((nearest?.edgeDistance ?? .infinity) - Self.latenessMeters, min(pace * seconds, 5000))
        return Plan(wishes: [horizon(center: here, radius: radius)])
    }

    /// Keeps the horizon that is there if it is no wider than is safe, and leaves nearly as much room.
    private func horizon(center: Coordinate, radius: Double) -> Wish {
        let least = max(Self.horizonMeters.lowerBound, 1.5 * situation.fix.accuracyMeters)
        let wanted = Circle(center: center, radiusMeters: max(min(radius, Self.horizonMeters.upperBound), least))
        let kept = armed.first { region in
            guard region.role == .horizon else { return false }
            let overhang = region.circle.center.distance(to: center) + region.circle.radiusMeters - wanted.radiusMeters
            return overhang <= 20 && region.circle.edgeDistance(from: here) <= 0.4 * wanted.edgeDistance(from: here)
        }
        return Wish(role: .horizon, circle: kept?.circle ?? wanted)
    }

    private func cover(round focus: Coordinate) -> Cover {
        var cover = Cover(
            here: here, slots: budget - 1, clearance: clearance, armed: armed,
            padding: isRiding ? tune("padRide", 15) : tune("padFoot", 25),
            wiresNearPlaces: !isRiding || speed <= tune("wireSpeed", 7))
        for (examined, match) in catalog.nearest(to: focus).enumerated() {
            guard examined < Self.mostPlacesExamined, match.edgeDistance < Self.horizonMeters.upperBound + 1000 else {
                cover.stop(at: match.edgeDistance)
                break
            }
            if match.edgeDistance > max(cover.reach, 400) { break }
            guard isWorthWatching(match.item) else { continue }
            guard cover.add(catalog.area(of: match.item), edgeDistance: match.edgeDistance) else { break }
        }
        return cover
    }
}

extension Planner.Wish {
    init(_ region: Region) {
        self.init(role: region.role, circle: region.circle)
    }
}
