import Foundation
import HereaboutsGeo
import HereaboutsModel

extension Engine {
    /// The places to hand to the system's location triggers, nearest first.
    ///
    /// The system shows those without waking the app, so a story is left out if it could be wrong by the time that it
    /// fires: it has an end, hours or a dwell, or its circle would only approximate a polygon.
    package func triggerPlaces(upTo count: Int, at now: Date) -> [PlaceKey] {
        let (rules, ledger) = (rules(at: now), state.judge.ledger)
        guard let fix = state.lastFix, count > 0, !rules.policy.isSwitchedOff, rules.policy.dailyCap != 0 else {
            return []
        }
        var chosen: [Catalog.Index] = []
        // A trigger that is added round the phone does not fire.
        for match in catalog.nearest(to: fix.coordinate).prefix(5000) where match.edgeDistance > 0 {
            let (place, schedule) = (match.item, catalog.terms(of: match.item).schedule)
            guard schedule.end == nil, schedule.hours.isEmpty, rules.dwellSeconds(at: place) == 0,
                catalog.area(of: place).polygons.isEmpty, rules.standing(of: place, in: ledger) == .open,
                !chosen.contains(where: { catalog.storyID(of: $0) == catalog.storyID(of: place) })
            else { continue }
            let rival = chosen.firstIndex {
                catalog.bounds(of: $0).center.distance(to: catalog.bounds(of: place).center) < Region.leastRadiusMeters
            }
            if let rival, rules.policy.tellsOneStoryPerSpot {
                if rules.rank(of: place) > rules.rank(of: chosen[rival]) { chosen[rival] = place }
            } else if chosen.count < count {
                chosen.append(place)
            } else {
                break
            }
        }
        return chosen.map(catalog.key)
    }
}
