import Foundation
import HereaboutsGeo
import HereaboutsModel

// A system trigger is a notification that iOS shows by itself when the phone enters a circle, without waking the app.
// The engine cannot apply its rules at that moment, so it applies what it can beforehand.
extension Engine {
    /// Bounds the work of one call where most places are unsuitable.
    private static let mostTriggerCandidates = 5000
    /// Places whose centres are closer than this are at one spot, since the system cannot watch a smaller circle.
    private static let sameTriggerSpotMeters = Region.leastRadiusMeters

    /// The places that the SDK should hand to the system as triggers, nearest first, with at most one for each story.
    package func triggerPlaces(upTo count: Int, at now: Date) -> [PlaceKey] {
        let rules = rules(at: now)
        let allowsAlerts = !rules.policy.isSwitchedOff && rules.policy.dailyCap != 0
        guard allowsAlerts, count > 0 else { return [] }
        guard let fix = state.lastFix else { return [] }

        var chosen: [Catalog.Index] = []
        for match in catalog.nearest(to: fix.coordinate).prefix(Self.mostTriggerCandidates) {
            // A trigger that is added while the phone is inside it does not fire.
            guard match.edgeDistance > 0 else { continue }

            let place = match.item
            guard isSuitableForTrigger(place, by: rules) else { continue }

            let isStoryChosen = chosen.contains { catalog.storyID(of: $0) == catalog.storyID(of: place) }
            if isStoryChosen { continue }

            if rules.policy.tellsOneStoryPerSpot, let rival = chosen.firstIndex(where: { areAtOneSpot($0, place) }) {
                if rules.rank(of: place) > rules.rank(of: chosen[rival]) { chosen[rival] = place }
                continue
            }

            guard chosen.count < count else { break }
            chosen.append(place)
        }
        return chosen.map(catalog.key)
    }

    /// A story is unsuitable if it could be wrong by the time that the trigger fires: it has an end, hours or a dwell,
    /// or a circle would only approximate its polygon.
    private func isSuitableForTrigger(_ place: Catalog.Index, by rules: Rules) -> Bool {
        let schedule = catalog.attributes(of: place).schedule
        guard schedule.end == nil, schedule.hours.isEmpty else { return false }
        guard rules.dwellSeconds(at: place) == 0 else { return false }
        guard catalog.area(of: place).isCircle else { return false }
        return rules.availability(of: place, in: state.ledger) == .open
    }

    private func areAtOneSpot(_ first: Catalog.Index, _ second: Catalog.Index) -> Bool {
        let metersApart = catalog.bounds(of: first).center.distance(to: catalog.bounds(of: second).center)
        return metersApart < Self.sameTriggerSpotMeters
    }
}
