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
        var circle: GeoCircle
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
        /// How deep the reader is in the shallowest place whose story waits for them to leave and return.
        var metersToLeave: Double?
        /// The widest that the horizon may be, even while no story may be told.
        var tetherMeters: Double?
    }

    /// How far past the horizon a walker is when its exit is reported: the system's cushion, then its delay.
    static let latenessMeters = 130.0
    private static let horizonMeters = 5.0...10_000
    /// Bounds the work of one plan where most places cannot alert.
    private static let mostPlacesExamined = 1000
    /// Metres a second above which nobody is about to get out, and a tripwire would only report the ride going on.
    private static let cruisingSpeed = 10.0
    /// Where the regions reach this far, they wake the app so seldom that resting would save next to nothing.
    private static let sparseMeters = 700.0
    /// A reader this far inside a place will be there for minutes on foot.
    private static let districtMeters = 500.0
    /// A pause with less than this to run is not worth taking the regions down for.
    static let shortestRestSeconds = 500.0

    let catalog: Catalog
    let budget: Int
    let armed: [Region]
    let situation: Situation
    /// Seconds until a place's story may be told, or nil if it deserves no region.
    let wait: (Catalog.Index) -> TimeInterval?

    private var here: Coordinate { situation.fix.coordinate }
    private var isRiding: Bool { situation.travel == .inVehicle || situation.travel == .cycling }
    private var isCruising: Bool {
        guard isRiding, let speed = situation.fix.speed, speed > Self.cruisingSpeed else { return false }
        // In a downtown, one missed stop loses dozens of stories, which is worth watching at twice the speed.
        let isDowntown = catalog.nearest(to: here, within: 400).prefix(70).count { _ in true } == 70
        return !isDowntown || speed > 2 * Self.cruisingSpeed
    }

    /// How far off an entry region's edge must be. The system's own position wanders by tens of metres, so a reader
    /// who stays put is given more room each time that this wakes the app for nothing.
    private var clearance: Double {
        // One check without movement is a red light, and the reader may yet get out.
        let idle = Double(max(situation.idleChecks - (isRiding ? 1 : 0), 0))
        return min((isRiding ? 22 : 40) + 25 * idle, 160) + max(situation.fix.accuracyMeters - 30, 0) / 2
    }

    /// - Parameter pausedSeconds: How long it is until the policy lets a story be told.
    func plan(pausedSeconds: TimeInterval) -> Plan {
        guard budget > 0 else { return Plan() }
        var (cover, center) = (cover(round: here), here)
        let nearestEdge = cover.nearestEdge
        // Someone who has settled may stay until after a short pause, so that their setting off must wake the app.
        let hasSettled = situation.travel != .inVehicle && (situation.travel == .still || situation.idleChecks > 0)
        if pausedSeconds > (hasSettled ? 3600 : Self.shortestRestSeconds), cover.reach < Self.sparseMeters {
            return rest(forSeconds: pausedSeconds, nearestEdge: nearestEdge)
        }
        if let ahead = lookAhead(from: cover) { (cover, center) = ahead }
        var radius = cover.reach - Self.latenessMeters
        // At speed, a small horizon will be crossed within seconds anyway.
        let wishes = isCruising && radius < 300 ? [] : cover.wishes
        // For a walker close to a place, a tight horizon makes up for an entry that is lost.
        if !isRiding, situation.idleChecks == 0, nearestEdge < 200 { radius = min(radius, nearestEdge - 100) }
        // A reader who is slow inside an untold place may get out there and go only a few steps.
        if nearestEdge > 0 || situation.fix.speed ?? 0 > 4 { radius = max(radius, 25) }
        if let meters = situation.metersToLeave {
            (center, radius) = (here, min(radius - center.distance(to: here), meters - 100))
        }
        if let meters = situation.tetherMeters {
            (center, radius) = (here, min(radius - center.distance(to: here), meters))
        }
        return Plan(
            wishes: [horizon(center: center, radius: radius)] + wishes, isCrowded: cover.isCrowded,
            nearestEdge: nearestEdge)
    }

    /// Regions behind a moving vehicle are wasted, so this plans from as far ahead as leaves it inside the horizon.
    private func lookAhead(from cover: Cover) -> (Cover, Coordinate)? {
        guard isRiding, let heading = situation.heading, cover.reach > 450, cover.reach.isFinite else { return nil }
        for share in [0.8, 0.4] {
            let lead = min(cover.reach - Self.latenessMeters, Self.horizonMeters.upperBound) * share
            let focus = here.moved(meters: lead, bearing: heading)
            let ahead = self.cover(round: focus)
            if ahead.reach - Self.latenessMeters > lead + 100 { return (ahead, focus) }
        }
        return nil
    }

    /// The plan while no story may be told: a horizon alone, which a slow journey crosses before the pause ends.
    private func rest(forSeconds seconds: TimeInterval, nearestEdge: Double) -> Plan {
        let pace = situation.idleChecks > 0 || situation.travel == .still ? 0 : isRiding ? 2 : 0.5
        let radius = max(min(nearestEdge, Self.sparseMeters) - Self.latenessMeters, min(pace * seconds, 5000))
        return Plan(wishes: [horizon(center: here, radius: min(radius, situation.tetherMeters ?? radius))])
    }

    /// Keeps the horizon that is there if it is no wider than is safe, and leaves nearly as much room.
    private func horizon(center: Coordinate, radius: Double) -> Wish {
        let least = max(Self.horizonMeters.lowerBound, 1.5 * situation.fix.accuracyMeters)
        let wanted = GeoCircle(center: center, radiusMeters: max(min(radius, Self.horizonMeters.upperBound), least))
        let kept = armed.first { region in
            guard region.role == .horizon else { return false }
            let overhang = region.circle.center.distance(to: center) + region.circle.radiusMeters - wanted.radiusMeters
            return overhang <= 20 && region.circle.edgeDistance(from: here) <= 0.4 * wanted.edgeDistance(from: here)
        }
        return Wish(role: .horizon, circle: kept?.circle ?? wanted)
    }

    private func cover(round focus: Coordinate) -> Cover {
        var cover = Cover(
            here: here, slots: budget - 1, clearance: clearance, armed: armed, isRiding: isRiding,
            laysWires: !isCruising)
        cover.stop(at: catalog.sightMeters - here.distance(to: focus))
        for (examined, match) in catalog.nearest(to: focus).enumerated() {
            guard examined < Self.mostPlacesExamined, match.edgeDistance < Self.horizonMeters.upperBound + 1000 else {
                cover.stop(at: match.edgeDistance)
                break
            }
            // Places a little past a short reach still get regions, since an exit is reported so late.
            if match.edgeDistance > max(cover.reach, 400) { break }
            guard let seconds = wait(match.item) else { continue }
            // Deep in a district, a story that must wait anyway will keep until a later wake-up.
            if match.edgeDistance < -Self.districtMeters, isRiding || seconds > Self.shortestRestSeconds {
                cover.stop(at: min(-match.edgeDistance, 4 * Self.districtMeters))
                continue
            }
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
