import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// A deal is a retailer's story that is also announced when it goes live. The reader can learn of it in three ways:
//
// - A silent push wakes the app, and the engine judges the deal from a fresh fix or from the last one that it has.
// - The server pushes the alert itself, and the engine only records that.
// - The reader is at the place beforehand, so the engine leaves a `ScheduledAlert` with the system.
extension Engine {
    /// How long a check may last after a silent push. iOS allows 30 seconds, and the app must also tell it that it is
    /// done.
    private static let silentPushCheckSeconds = 20.0
    /// Metres a second, for estimating how far the reader has gone since a cached fix.
    private static let typicalWalkingSpeed = 1.3
    private static let typicalRunningSpeed = 2.8

    /// The ids of the retailers' shops that the reader is in, and not just passing in a vehicle.
    package var shops: [String] {
        guard let fix = state.lastFix, state.travel != .inVehicle else { return [] }

        let places = matches(near: fix) { stay in stay.isPresent }.map(\.item)
        return places.filter(catalog.isShop).map(catalog.storyID)
    }

    // MARK: Pushes

    /// Answers a silent push that says that there are deals.
    mutating func handleDealAnnouncement(usesCachedFix: Bool, at now: Date) -> [Effect] {
        guard state.conditions.canLocate else { return [] }

        // A check that is in progress has turned the receiver on anyway, so it is not worth using the cached fix.
        if usesCachedFix, !state.isChecking { return beginCheckFromCachedFix(at: now) }
        return beginCheckWithinPushDeadline(at: now)
    }

    /// Records an alert that the server pushed, so that it counts towards the limits and is not told again.
    mutating func recordPushedDeal(_ story: String, sentAt sent: Date, now: Date) -> [Effect] {
        guard sent.isOnCalendar else { return [] }

        // The server's clock may be ahead of the phone's.
        let time = min(sent, now)
        let isNew = state.judge.ledger.recordPush(of: story, at: time)
        guard isNew else { return [] }

        return [.decide(Decision(.alerted, PlaceKey(story: story, place: ""), because: .pushed, at: time))]
    }

    /// Judges the deals that may use the last trusted fix, and ends the check that was waiting for the motion history.
    mutating func judgeDealsFromCachedFix(activitiesSinceFix activities: [MotionActivity], at now: Date) -> [Effect] {
        let wasChecking = state.isChecking
        state.check = nil

        let rules = rules(at: now)
        let travel = travelSinceLastFix(given: activities)
        let walkedMeters = metersWalkedSinceLastFix(given: activities, at: now)
        var effects = state.judge.judgeDeals(by: rules, travel: travel, walkedMeters: walkedMeters) { route in
            route == .cachedFix
        }
        effects += replan(at: now)
        if wasChecking { effects.append(.endCheck) }
        return effects
    }

    private mutating func beginCheckWithinPushDeadline(at now: Date) -> [Effect] {
        var effects = beginCheck(at: now)
        guard let usualDeadline = state.check?.deadline else { return effects }

        let deadline = min(usualDeadline, now + Self.silentPushCheckSeconds)
        state.check?.deadline = deadline

        // Replace the timer that was set for the usual deadline.
        effects.removeAll(where: \.setsTimer)
        return effects + [.setTimer(deadline)]
    }

    /// Asks Core Motion what the reader has done since the last fix, which tells whether that fix still holds.
    private mutating func beginCheckFromCachedFix(at now: Date) -> [Effect] {
        guard state.conditions.hasMotion, let fix = state.lastFix else {
            return judgeDealsFromCachedFix(activitiesSinceFix: [], at: now)
        }

        let deadline = now + Check.motionHistoryTimeoutSeconds
        state.check = Check(phase: .awaitingMotionHistory(earlyFix: nil), fixSource: .cached, deadline: deadline)

        let historyStart = max(fix.time, now - Judge.cachedFixSeconds)
        return [.beginCheck, .recallActivities(since: historyStart), .setTimer(deadline)]
    }

    /// Any ride since the fix means that the reader is somewhere else, or is still riding.
    private func travelSinceLastFix(given activities: [MotionActivity]) -> Travel {
        if activities.contains(where: { $0.flags.contains(.automotive) }) { return .inVehicle }
        if activities.contains(where: { $0.flags.contains(.cycling) }) { return .cycling }
        return state.travel
    }

    private func metersWalkedSinceLastFix(given activities: [MotionActivity], at now: Date) -> Double {
        let fixTime = state.lastFix?.time ?? now

        // Each activity lasts until the next one starts.
        let ends = activities.dropFirst().map(\.start) + [now]
        var meters = 0.0
        for (activity, end) in zip(activities, ends) {
            let secondsSinceFix = max(end.since(max(activity.start, fixTime)), 0)
            meters += Self.speedOnFoot(during: activity) * secondsSinceFix
        }
        return meters
    }

    private static func speedOnFoot(during activity: MotionActivity) -> Double {
        if activity.flags.contains(.running) { return typicalRunningSpeed }
        if activity.flags.contains(.walking) { return typicalWalkingSpeed }
        return 0
    }

    // MARK: The scheduled alert

    /// Whether an alert may be left with the system. The app must be sure to be woken, and so to take the alert back,
    /// if the reader leaves.
    var canScheduleAlerts: Bool {
        let conditions = state.conditions
        guard settings.preferences.deals.wantsDeals, conditions.mayNotify else { return false }

        let canLocateInBackground = conditions.canLocate && conditions.locationAccess == .always
        return canLocateInBackground && availableRegionCount > 0
    }

    /// Changes or cancels the scheduled alert, after an event that affects it but brings no new fix.
    mutating func reviewScheduledAlert(after event: Event, at now: Date) -> [Effect] {
        switch event {
        case .conditionsChanged, .settingsChanged, .placesChanged, .markedTold, .dealPushed, .dealsAnnounced,
            .triggered:
            return rescheduleAlert(at: now)
        case .exited(let id) where Region.isHorizon(id):
            // The reader has left the region around the phone, unless this is a late event from one since replaced. Do
            // not wait for the fix that follows, which may never come.
            return state.registered.hasArmedHorizon ? [] : state.judge.cancelScheduledAlert()
        case .regionFailed(let id) where Region.isHorizon(id):
            return state.judge.cancelScheduledAlert()
        default:
            return []
        }
    }

    /// Chooses the scheduled alert afresh. It schedules none where there was none, since the reader may have left.
    private mutating func rescheduleAlert(at now: Date) -> [Effect] {
        guard let existing = state.judge.scheduledAlert else { return [] }

        let rules = rules(at: now)
        let places = state.judge.placesAtLastFix(in: catalog)
        let changes = state.judge.updateScheduledAlert(among: places, travel: state.travel, by: rules)
        guard changes.isEmpty else { return changes }

        // The same alert stands, but it is handed to the system again in case its text has changed.
        return [.schedule(existing.key, at: existing.time)]
    }
}

extension Effect {
    fileprivate var setsTimer: Bool {
        if case .setTimer = self { true } else { false }
    }
}
