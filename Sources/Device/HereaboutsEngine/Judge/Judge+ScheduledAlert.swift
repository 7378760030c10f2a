import Foundation
import HereaboutsModel
import HereaboutsText

// Chooses which deal to leave with the system as a `ScheduledAlert`, for a reader who is at its place before it can be
// told.
extension Judge {
    /// A deal at the reader's spot, with the first moment at which it could be told.
    private struct Candidate {
        var place: Catalog.Index
        var time: Date
    }

    /// How far ahead an alert may be scheduled.
    private static let longestLeadSeconds = 12 * 3600.0
    /// One pause can end inside another, as when a day's cap ends in quiet hours. The search for a deal's first chance
    /// gives up after this many moments have proved to be paused.
    private static let mostPausesSkipped = 4

    /// Schedules the best deal among the places that the reader is at, and cancels any other that was scheduled.
    mutating func updateScheduledAlert(among places: [CurrentPlace], travel: Travel, by rules: Rules) -> [Effect] {
        let isOnFootOrStill = travel == .onFoot || travel == .still
        guard rules.canSchedule, isOnFootOrStill else { return cancelScheduledAlert() }
        guard let alert = bestAlertToSchedule(among: places, by: rules) else { return cancelScheduledAlert() }

        let isAlreadyScheduled = scheduledAlert?.key == alert.key && scheduledAlert?.time == alert.time
        var effects: [Effect] = []
        if !isAlreadyScheduled {
            effects += cancelScheduledAlert()
            effects.append(.schedule(alert.key, at: alert.time))
        }

        // The deals that it outranks may have changed even if the alert has not.
        scheduledAlert = alert
        return effects
    }

    mutating func cancelScheduledAlert() -> [Effect] {
        guard let alert = scheduledAlert else { return [] }
        scheduledAlert = nil
        return [.unschedule(story: alert.key.story)]
    }

    /// The system does not say when it shows a scheduled alert. Once its time has passed, this records it as told.
    mutating func recordScheduledAlertIfShown(at now: Date) -> [Effect] {
        guard let alert = scheduledAlert, alert.time <= now else { return [] }
        scheduledAlert = nil
        ledger.record(alert.key.story, at: alert.time)

        var effects = [Effect.decide(Decision(.alerted, alert.key, because: .scheduled, at: alert.time))]
        for index in stays.indices {
            let key = stays[index].key
            if key == alert.key {
                arrivalDetector.stays[index].verdict = .alerted(.scheduled)
            }
            if alert.outranked.contains(key) {
                effects += setVerdict(.dropped(.outranked), forStayAt: index, time: alert.time)
            }
        }
        return effects
    }

    /// The importance of the best deal here that an alert now would block: one that goes live within the least gap
    /// between two alerts, and could otherwise be told at that moment. It is nil if there is none.
    func bestUpcomingDeal(among places: [CurrentPlace], by rules: Rules) -> Rank.Importance? {
        let upcoming = places.map(\.place).filter { place in
            guard rules.catalog.isDeal(place) else { return false }
            guard case .closed(.notLive, let start?) = rules.availability(of: place, in: ledger) else { return false }
            guard start.since(rules.now) <= rules.policy.leastGap.seconds else { return false }
            return firstChanceToTell(place, by: rules) == start
        }
        return upcoming.map { rules.rank(of: $0).importance }.max()
    }

    private func bestAlertToSchedule(among places: [CurrentPlace], by rules: Rules) -> ScheduledAlert? {
        let contenders = contenders(among: places, by: rules)
        guard let best = contenders.max(by: { Self.isWorse($0, than: $1, by: rules) }) else { return nil }

        // A deal that can be told now needs no scheduling.
        guard best.time > rules.now else { return nil }
        guard best.time.since(rules.now) <= Self.longestLeadSeconds else { return nil }

        var alert = ScheduledAlert(key: rules.catalog.key(of: best.place), time: best.time, outranked: [])
        if rules.policy.tellsOneStoryPerSpot {
            let losers = contenders.filter { $0.place != best.place && $0.time <= best.time }
            alert.outranked = losers.map { rules.catalog.key(of: $0.place) }
        }
        return alert
    }

    /// The deals that compete for the next alert: the earliest, and those so soon after it that only one can be told.
    private func contenders(among places: [CurrentPlace], by rules: Rules) -> [Candidate] {
        let deals = places.filter { rules.catalog.isDeal($0.place) && stays[$0.stayIndex].needsJudging }
        let candidates = deals.compactMap { deal -> Candidate? in
            guard let time = firstChanceToTell(deal.place, by: rules) else { return nil }
            return Candidate(place: deal.place, time: time)
        }

        guard let earliest = candidates.map(\.time).min() else { return [] }
        return candidates.filter { $0.time <= earliest + rules.policy.leastGap.seconds }
    }

    /// The more important deal is better, then the earlier one, and then the one that wins the usual tie-breaks.
    private static func isWorse(_ first: Candidate, than second: Candidate, by rules: Rules) -> Bool {
        let firstRank = rules.rank(of: first.place)
        let secondRank = rules.rank(of: second.place)

        if firstRank.importance != secondRank.importance { return firstRank.importance < secondRank.importance }
        if first.time != second.time { return first.time > second.time }
        return firstRank < secondRank
    }

    /// The first moment at which the deal is live and alerts are not paused, or nil if none is in sight.
    private func firstChanceToTell(_ deal: Catalog.Index, by rules: Rules) -> Date? {
        var chance: Date? =
            switch rules.availability(of: deal, in: ledger) {
            case .open: rules.now
            case .closed(_, let opens): opens
            }

        let schedule = rules.catalog.attributes(of: deal).schedule
        for _ in 0..<Self.mostPausesSkipped {
            guard let time = chance else { return nil }
            guard let pause = ledger.pause(under: rules.policy, in: rules.zone, at: time) else { return time }

            // Nobody knows when alerts will be switched on again.
            if pause.reason == .switchedOff { return nil }
            chance = schedule.nextLive(from: pause.until, phoneZone: rules.zone)
        }
        return nil
    }
}
