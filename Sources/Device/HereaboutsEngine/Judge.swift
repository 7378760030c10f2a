import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Turns fixes into decisions: is the reader at a place, is this a good moment, and which story is worth it?
///
/// It knows nothing of how fixes are come by, so the simulator's polling and GPS baselines use it too.
package struct Judge: Equatable, Sendable, Codable {
    package struct Judgement {
        package var travel: Travel
        package var effects: [Effect] = []
        /// What keeps each story at this spot waiting.
        var holds: Set<Decision.Reason> = []
    }

    /// iOS keeps at most this many of an app's notifications pending, and discards the rest.
    package static let mostAlertsAtOnce = 64

    var screen = FixScreen()
    var estimator = TravelEstimator()
    var arrival = Arrival()
    package internal(set) var ledger = Ledger()
    var appointment: Appointment?

    package init() {}

    /// How far back to ask for Core Motion's history.
    package func recallStart(at now: Date) -> Date { TravelEstimator.recallStart(after: screen.last, at: now) }

    package mutating func note(_ activities: [MotionActivity], at now: Date) {
        estimator.note(activities, at: now)
    }

    /// Nil if the fix is not to be trusted.
    package mutating func judge(_ fix: Fix, by rules: Rules) -> Judgement? {
        let previous = screen.last
        guard screen.screen(fix, at: rules.now) == .trusted else { return nil }
        var judgement = Judgement(travel: estimator.assess(fix, after: previous, at: rules.now))
        let change = arrival.observe(fix, after: previous, in: rules.catalog)
        for stay in change.left {
            if stay.outcome == .held, let reason = stay.reason {
                judgement.effects.append(.decide(Decision(.dropped, stay.key, because: reason, at: rules.now)))
            }
            judgement.effects.append(.leave(stay.key))
        }
        judgement.effects += change.arrived.map(Effect.arrive)
        decide(change.here, rules, &judgement)
        judgement.effects += schedule(among: change.here, travel: judgement.travel, by: rules)
        return judgement
    }

    /// Lets a story whose alert was never shown be told at the next fix.
    mutating func retract(_ story: String, at now: Date) -> [Effect] {
        if appointment?.key.story == story { appointment = nil }
        guard ledger.timeTold(story) != nil else { return [] }
        ledger.retract(story)
        return arrival.stays.indices.filter { arrival.stays[$0].key.story == story }
            .flatMap { conclude(stay: $0, .held, because: .deliveryFailed, at: now) }
    }

    /// Keeps what was told, and forgets all that was measured by the old clock.
    mutating func rewind(to now: Date) {
        (screen, estimator) = (FixScreen(), TravelEstimator())
        ledger.rewind(to: now)
        for position in arrival.stays.indices {
            arrival.stays[position].since = min(arrival.stays[position].since, now)
            arrival.stays[position].outsideSince = nil
        }
    }

    mutating func decide(
        _ here: [(place: Catalog.Index, stay: Int)], _ rules: Rules, _ judgement: inout Judgement
    ) {
        let coming = judgement.travel == .still && rules.canSchedule ? bestComingDeal(among: here, by: rules) : nil
        let open = here.filter { isOpen(arrival.stays[$0.stay]) && rules.catalog.terms(of: $0.place).kind != .shop }.map
        { (at: $0, rank: rules.rank(of: $0.place)) }
        var alerts = 0
        // The sort is stable, so the place that the reader is deepest in wins a tie.
        for (place, stay) in open.sorted(by: { $0.rank > $1.rank }).map(\.at) {
            var (outcome, reason) = verdict(on: place, arrival.stays[stay], judgement.travel, alerts: alerts, rules)
            if outcome == .alerted, let coming, rules.isDeal(place), rules.worth(of: place) < coming {
                (outcome, reason) = (.held, .betterDealComing)
            }
            if outcome == .alerted {
                ledger.record(arrival.stays[stay].key.story, at: rules.now)
                alerts += 1
            }
            if reason == .outranked { arrival.stays[stay].outrankedAt = arrival.stays[stay].lastSeenAt }
            if outcome == .held { judgement.holds.insert(reason) }
            judgement.effects += conclude(stay: stay, outcome, because: reason, at: rules.now)
        }
    }

    /// Muting, consent and expiry can be undone while the reader stays, so those stories are looked at again.
    func isOpen(_ stay: Arrival.Stay) -> Bool {
        !stay.isSettled || stay.reason == .muted || stay.reason == .noConsent || stay.reason == .expired
    }

    private func verdict(
        on place: Catalog.Index, _ stay: Arrival.Stay, _ travel: Travel, alerts: Int, _ rules: Rules
    ) -> (Decision.Outcome, Decision.Reason) {
        if case .closed(let reason, _) = rules.standing(of: place, in: ledger) {
            return (reason == .notLive ? .held : .dropped, reason)
        }
        if stay.wasAlreadyInside, !rules.policy.alertsWhenAlreadyInside, !rules.isDeal(place) {
            return (.dropped, .alreadyInside)
        }
        if alerts > 0, rules.policy.tellsOneStoryPerSpot { return (.dropped, .outranked) }
        if !rules.canShow { return (.held, .notificationsOff) }
        if let pause = ledger.pause(under: rules.policy, in: rules.zone, at: rules.now) { return (.held, pause.reason) }
        if let objection = travel.objection(under: rules.policy) { return (.held, objection) }
        if max(rules.now.since(stay.since), 0) < rules.dwellSeconds(at: place) { return (.held, .dwelling) }
        if alerts >= Self.mostAlertsAtOnce { return (.held, .tooManyAtOnce) }
        return (.alerted, travel == .inVehicle ? .passingInVehicle : .arrived)
    }

    mutating func conclude(
        stay: Int, _ outcome: Decision.Outcome, because reason: Decision.Reason, at now: Date
    ) -> [Effect] {
        guard (arrival.stays[stay].outcome, arrival.stays[stay].reason) != (outcome, reason) else { return [] }
        (arrival.stays[stay].outcome, arrival.stays[stay].reason) = (outcome, reason)
        return [.decide(Decision(outcome, arrival.stays[stay].key, because: reason, at: now))]
    }
}
