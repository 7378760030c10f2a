import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Turns what happens on a phone into alerts, and into the regions that will wake it next.
///
/// The engine has no I/O, clock or randomness: the same events at the same times give the same effects.
///
/// ```swift
/// var engine = Engine(catalog: Catalog(stories))
/// for effect in engine.handle(.launched(regions: []), at: now) { perform(effect) }
/// ```
package struct Engine: Sendable {
    /// About how far out a significant change's position is.
    private static let roughMeters = 150.0

    /// After replacing it, send ``Event/placesChanged``.
    package var catalog: Catalog
    package private(set) var settings: Settings
    package internal(set) var state: EngineState

    package init(catalog: Catalog, settings: Settings = Settings(), state: EngineState = EngineState()) {
        (self.catalog, self.settings, self.state) = (catalog, settings, state)
    }

    package mutating func handle(_ event: Event, at now: Date) -> [Effect] {
        guard now.isOnCalendar else { return [] }
        var effects = state.judge.keepAppointment(at: now) + followClock(to: now)
        effects += respond(to: event, at: now)
        switch event {
        case .conditionsChanged, .settingsChanged, .placesChanged, .markedTold, .dealPushed, .dealsAnnounced,
            .triggered:
            effects += reviewAppointment(at: now)
        // The fix that follows may never come.
        case .exited(let id) where Region.isHorizon(id) && !hasHorizon,
            .regionFailed(let id) where Region.isHorizon(id):
            effects += state.judge.cancelAppointment()
        default: break
        }
        return effects
    }

    private mutating func respond(to event: Event, at now: Date) -> [Effect] {
        switch event {
        case .launched(let regions, let settings):
            self.settings = settings ?? self.settings
            // Whatever the last process was waiting for died with it.
            let entered = state.check?.entered ?? []
            (state.check, state.isInForeground, state.acceptedRegions) = (nil, false, nil)
            return state.watchlist.reconcile(with: regions) + beginCheck(confirming: entered, at: now)
        case .foregrounded:
            (state.isInForeground, state.acceptedRegions) = (true, nil)
            return beginCheck(at: now)
        case .backgrounded:
            state.isInForeground = false
            return []
        case .conditionsChanged(let conditions): return adopt(conditions, at: now)
        case .settingsChanged(let settings):
            self.settings = settings
            return replan(at: now) + beginCheck(at: now)
        // There may be no time left for another fix, so a recent one is planned from first.
        case .placesChanged:
            return (state.lastFix?.isFresh(at: now) == true ? replan(at: now) : []) + beginCheck(at: now)
        case .woken: return beginCheck(at: now)
        case .dealsAnnounced(let usesCachedFix): return answerAnnouncement(usesCachedFix: usesCachedFix, at: now)
        case .dealPushed(let story, let sent): return notePush(of: story, sent: sent, at: now)

        case .entered(let id), .exited(let id): return crossed(id, at: now)
        case .regionFailed(let id):
            guard state.watchlist.forget(id) else { return [] }
            state.acceptedRegions = state.watchlist.regions.count
            return replan(at: now)
        case .movedSignificantly(let fix): return isGuarded(at: fix, now) ? [] : beginCheck(rough: fix, at: now)
        case .visited(let isArrival): return isArrival || !hasHorizon ? beginCheck(at: now) : []

        case .located(let fix): return located(fix, at: now)
        case .locationFailed: return state.check?.isAwaitingFix == true ? retry(at: now) : []
        case .activityChanged(let activity):
            state.judge.note([activity], at: now)
            return noticeSteps(at: now)
        case .activitiesRecalled(let activities):
            state.judge.note(activities, at: now)
            return state.check?.usesCachedFix == true
                ? judgeFromCachedFix(after: activities, at: now) : stopAwaitingActivities(at: now)
        case .timerFired: return timerFired(at: now)
        case .backgroundTimeExpired: return state.isInForeground ? [] : endCheck(at: now)
        case .alertFailed(let story): return state.judge.retract(story, at: now)
        case .triggered(let key):
            state.judge.ledger.record(key.story, at: now)
            return [.decide(Decision(.alerted, key, because: .systemTrigger, at: now))]
        case .markedTold(let stories):
            state.judge.ledger.mark(stories, at: now)
            return []
        case .historyReset:
            (state.judge.ledger, state.judge.arrival) = (Ledger(), Arrival())
            return beginCheck(at: now)
        }
    }

    private mutating func followClock(to now: Date) -> [Effect] {
        defer { state.lastEvent = now }
        if let last = state.lastEvent, now < last - 5 {
            state.judge.rewind(to: now)
            guard state.check != nil else { return [] }
            return endCheck(at: now) + beginCheck(at: now)
        }
        // The app was suspended without warning, in the middle of a check.
        guard let check = state.check, now > check.deadline + 5 else { return [] }
        return endCheck(at: now)
    }

    private mutating func adopt(_ conditions: Conditions, at now: Date) -> [Effect] {
        if !conditions.hasMotion { state.judge.estimator.forgetActivities() }
        (state.conditions, state.acceptedRegions) = (conditions, nil)
        guard conditions.canLocate else { return endCheck(at: now) + state.watchlist.adopt([]) + report { _ in } }
        return replan(at: now) + report { _ in } + beginCheck(at: now)
    }

    private mutating func crossed(_ id: Region.ID, at now: Date) -> [Effect] {
        guard id.hasPrefix(Region.idPrefix) else { return [] }
        guard let region = state.watchlist.spend(id) else {
            // A repeat, or a region since replaced. It says nothing unless the last look was a while ago.
            let seconds = state.judge.screen.last.map { now.since($0.time) } ?? .infinity
            return seconds > FixScreen.oldestSeconds || !hasHorizon ? beginCheck(at: now) : []
        }
        return beginCheck(confirming: region.role == .place ? [region] : [], at: now)
    }

    var hasHorizon: Bool { state.watchlist.armed.contains { $0.role == .horizon } }

    /// Whether the regions have this position in hand, so that a significant change is not worth a fix.
    private func isGuarded(at fix: Fix, _ now: Date) -> Bool {
        guard let horizon = state.watchlist.armed.first(where: { $0.role == .horizon }) else { return false }
        guard fix.isFresh(at: now), now.since(state.judge.screen.last?.time ?? .distantPast) >= 40 else { return true }
        let isResting = state.watchlist.regions.count == 1
        if isResting, let pause = state.status.pause, pause.until.since(now) < Planner.shortestRestSeconds {
            return false
        }
        // The app is awake anyway, so a walker close to a place gets a second chance against a late or lost entry.
        let isClose = state.watchlist.armed.contains {
            $0.reportsEntry && $0.circle.edgeDistance(from: fix.coordinate) < Self.roughMeters
        }
        if isClose, state.course.travel != .inVehicle { return false }
        return horizon.circle.edgeDistance(from: fix.coordinate) < -Self.roughMeters - 100
    }

    /// Why no story may be told now, if that is so.
    package func pause(at now: Date) -> Pause? {
        state.judge.ledger.pause(under: settings.policy, in: state.conditions.timeZone, at: now)
    }

    func rules(at now: Date) -> Rules {
        let conditions = state.conditions
        var rules = Rules(
            catalog: catalog, settings: settings, zone: conditions.timeZone, canShow: conditions.mayNotify, now: now)
        rules.canSchedule =
            settings.preferences.deals.wantsDeals && conditions.mayNotify && conditions.canLocate
            && conditions.locationAccess == .always
            && min(conditions.regionSlots, settings.regionBudget, state.acceptedRegions ?? 1) > 0
        return rules
    }

    mutating func report(_ change: (inout Status) -> Void) -> [Effect] {
        var status = state.status
        status.obstacles = state.conditions.obstacles
        change(&status)
        guard status != state.status else { return [] }
        state.status = status
        return [.report(status)]
    }
}
