import Foundation
import HereaboutsModel
import HereaboutsText

extension Engine {
    /// Plans again from the last trusted fix, when the budget or the settings have changed.
    mutating func replan(at now: Date) -> [Effect] {
        guard state.conditions.canLocate, let fix = state.judge.screen.last else { return [] }
        return plan(situation(at: fix), at: now).effects
    }

    func situation(at fix: Fix) -> Planner.Situation {
        // Only an exit can tell that a reader who must leave and return has left.
        let waiting = state.judge.arrival.stays.filter { stay in
            stay.outsideSince == nil && (stay.reason == .alreadyInside || stay.reason == .outranked)
        }
        let keys = Set(waiting.map(\.key))
        let depths =
            keys.isEmpty
            ? []
            : catalog.nearest(to: fix.coordinate, within: 200).filter { keys.contains(catalog.key(of: $0.item)) }.map {
                -$0.edgeDistance
            }
        return Planner.Situation(
            fix: fix, travel: state.course.travel, heading: state.course.heading, idleChecks: state.course.idleChecks,
            metersToLeave: depths.min(), tetherMeters: tetherMeters)
    }

    /// An appointment must be cancelled, and a shop told, as soon as the reader sets off. A location that is shared can wait a little.
    private var tetherMeters: Double? {
        let consent = settings.preferences.deals
        if state.judge.appointment != nil || consent.sharesPresence && !shops.isEmpty { return 40 }
        return consent.wantsDeals && consent.location != .tile && state.travel != .inVehicle && state.travel != .cycling
            ? 200 : nil
    }

    mutating func plan(_ situation: Planner.Situation, at now: Date) -> (effects: [Effect], nearestEdge: Double) {
        let (rules, ledger, catalog) = (rules(at: now), state.judge.ledger, catalog)
        let settled = Set(state.judge.arrival.stays.filter { $0.isSettled && $0.outsideSince == nil }.map(\.key))
        let slots = min(settings.regionBudget, state.conditions.regionSlots, Region.systemLimit)
        let planner = Planner(
            catalog: catalog, budget: state.conditions.mayNotify ? min(slots, state.acceptedRegions ?? slots) : 0,
            armed: state.watchlist.armed, situation: situation
        ) { place in
            settled.isEmpty || !settled.contains(catalog.key(of: place)) ? rules.wait(for: place, in: ledger) : nil
        }
        let pause = ledger.pause(under: rules.policy, in: rules.zone, at: now)
        let plan = planner.plan(pausedSeconds: pause?.until.since(now) ?? 0)
        let effects = state.watchlist.adopt(plan.wishes) + report { ($0.isCrowded, $0.pause) = (plan.isCrowded, pause) }
        return (effects, plan.nearestEdge)
    }
}
