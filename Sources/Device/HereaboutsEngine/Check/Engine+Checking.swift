import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// The steps of a `Check`, which is one wake-up of the app:
//
// 1. `beginCheck` asks for a fix and for Core Motion's history.
// 2. `handleFix` has the fix judged, which gives any alerts, and plans the geofences (regions) again.
// 3. `carryOut` stays awake for another fix if one is worth it, which leads back to step 2.
// 4. `endCheck` lets the app be suspended.
extension Engine {
    /// An event late in a check moves the deadline to at least this far off, which is time for two fixes.
    private static let extensionSeconds = 2 * Check.secondsPerFix
    /// While the app is open and a story is waiting on the reader's travel or dwell, a fix is taken this often.
    private static let foregroundFixIntervalSeconds = 15.0
    /// A timer that fires no more than this early counts as being on time.
    private static let timerToleranceSeconds = 0.5
    /// A check stays awake only for a wait of at least this long.
    private static let shortestWaitSeconds = 1.0

    // MARK: Beginning and ending

    /// Begins a check, or gives the one in progress more to do.
    ///
    /// - Parameters:
    ///   - entries: The places' regions that the system says were entered. The fix will confirm or refute that.
    ///   - fallbackFix: A rough position that came with the wake-up, to plan from if no fix comes.
    ///   - now: The time of the wake-up.
    mutating func beginCheck(confirming entries: [Region] = [], fallbackFix: Fix? = nil, at now: Date) -> [Effect] {
        guard state.conditions.canLocate else { return [] }

        let wasFixRequested = state.check?.isFixRequestPending ?? false
        var effects: [Effect] = []
        if state.isChecking {
            extendCheck(at: now)
        } else {
            effects += startNewCheck(at: now)
        }

        state.check?.unconfirmedEntries += entries
        if let fallbackFix, fallbackFix.isValid { state.check?.fallbackFix = fallbackFix }

        if !wasFixRequested { effects += requestFix() }
        return effects
    }

    /// Ends the check in progress, if there is one.
    mutating func endCheck(at now: Date) -> [Effect] {
        // A fix that was waiting for the motion history is judged without it, and that may end the check already.
        var effects = stopAwaitingMotionHistory(at: now)
        guard let check = state.check else { return effects }

        let lacksFix = !check.hasJudgedFix || check.isFixRequestPending
        if lacksFix {
            effects += dropStories(at: check.unconfirmedEntries, because: .noFix, now: now)
            effects += planFromFallbackFix(of: check, at: now)
        }

        state.check = nil
        return effects + [.endCheck]
    }

    private mutating func startNewCheck(at now: Date) -> [Effect] {
        let deadline = now + Check.longestSeconds
        guard state.conditions.hasMotion else {
            state.check = Check(phase: .awaitingFirstFix, deadline: deadline)
            return [.beginCheck]
        }

        state.check = Check(phase: .awaitingMotionHistory(earlyFix: nil), deadline: deadline)
        return [.beginCheck, .recallActivities(since: state.judge.recallStart(at: now))]
    }

    /// Makes sure that the check in progress has time for a fresh fix.
    private mutating func extendCheck(at now: Date) {
        guard var check = state.check else { return }

        if check.fixSource == .cached {
            check.fixSource = .fresh
            check.deadline = now + Check.longestSeconds
        }
        check.deadline = max(check.deadline, now + Self.extensionSeconds)
        state.check = check
    }

    /// Without a horizon (the region around the phone), only a significant change would wake the app again. So a check
    /// that got no trusted fix plans from a rough one if it must.
    private mutating func planFromFallbackFix(of check: Check, at now: Date) -> [Effect] {
        guard !state.registered.hasArmedHorizon else { return [] }
        guard let fix = check.fallbackFix, fix.isFresh(at: now) else { return [] }

        return planRegions(for: Planner.Situation(fix: fix, travel: .unsure), at: now).effects
    }

    // MARK: Fixes

    mutating func handleFix(_ fix: Fix, at now: Date) -> [Effect] {
        guard state.conditions.canLocate else { return [] }

        // An invalid fix is never kept, since a NaN would make the state impossible to save.
        if state.check?.isAwaitingMotionHistory == true, fix.isValid {
            state.check?.phase = .awaitingMotionHistory(earlyFix: fix)
            return [.setTimer(now + Check.motionHistoryTimeoutSeconds)]
        }

        guard let judgement = state.judge.judge(fix, by: rules(at: now)) else {
            return handleUntrustedFix(fix, at: now)
        }
        return handleTrustedFix(fix, judgement: judgement, at: now)
    }

    /// Asks again for a fix that failed, or ends the check if it has run out of tries or of time.
    mutating func retryFix(at now: Date) -> [Effect] {
        guard var check = state.check, check.isFixRequestPending else { return [] }

        check.failures += 1
        state.check = check

        let canRetry = check.failures < Check.mostFailures && check.hasTimeForFix(at: now)
        return canRetry ? [.requestFix] : endCheck(at: now)
    }

    private mutating func requestFix() -> [Effect] {
        guard let check = state.check else { return [] }

        if check.hasJudgedFix { state.check?.phase = .awaitingAnotherFix }
        return [.requestFix, .setTimer(check.deadline)]
    }

    private mutating func handleUntrustedFix(_ fix: Fix, at now: Date) -> [Effect] {
        guard state.isChecking else { return fix.isValid ? beginCheck(at: now) : [] }

        if fix.isFresh(at: now) { state.check?.fallbackFix = fix }
        return retryFix(at: now)
    }

    private mutating func handleTrustedFix(_ fix: Fix, judgement: Judge.Judgement, at now: Date) -> [Effect] {
        let isFirstFixOfCheck = state.check?.hasJudgedFix == false
        state.course.advance(to: fix, travel: judgement.travel, isFirstFixOfCheck: isFirstFixOfCheck)

        let planned = planRegions(for: situation(at: fix), at: now)
        var effects = judgement.effects + planned.effects

        // A fix that arrives outside a check needs nothing more.
        guard var check = state.check else { return effects }

        effects += dropStories(at: check.unconfirmedEntries, because: .notThere, now: now)
        check.unconfirmedEntries = []
        check.phase = .judged
        if state.isInForeground { check.deadline = now + Check.longestSeconds }
        state.check = check

        let findings = FollowUp.Findings(
            travel: judgement.travel,
            holdReasons: judgement.holdReasons,
            speed: fix.speed ?? 0,
            isStepping: state.judge.travelEstimator.isStepping(at: now),
            idleChecks: state.course.idleChecks,
            metersToNearestPlace: planned.metersToNearestPlace,
            secondsLeft: check.deadline.since(now))
        return effects + carryOut(followUp(to: findings), at: now)
    }

    /// Gives a decision to each story whose region reported an entry that no fix bore out.
    private func dropStories(at entries: [Region], because reason: Decision.Reason, now: Date) -> [Effect] {
        guard !entries.isEmpty else { return [] }
        let rules = rules(at: now)

        // The places that the reader really is at have had their decisions from the judge.
        var decided = Set(state.judge.stays.map(\.key))
        var effects: [Effect] = []
        for place in entries.flatMap(places(representedBy:)) {
            guard rules.availability(of: place, in: state.ledger) == .open else { continue }

            let key = catalog.key(of: place)
            guard decided.insert(key).inserted else { continue }
            effects.append(.decide(Decision(.dropped, key, because: reason, at: now)))
        }
        return effects
    }

    /// A region does not record which places it was made for. They are taken to be those whose centres are well inside
    /// it.
    private func places(representedBy region: Region) -> [Catalog.Index] {
        let leastDepthMeters = Region.leastRadiusMeters / 2
        let overlapping = catalog.nearest(to: region.circle.center, within: region.circle.radiusMeters).map(\.item)
        return overlapping.filter { place in
            region.circle.edgeDistance(from: catalog.bounds(of: place).center) < -leastDepthMeters
        }
    }

    // MARK: Motion

    mutating func handleMotionHistory(_ activities: [MotionActivity], at now: Date) -> [Effect] {
        state.judge.note(activities, at: now)

        if state.check?.fixSource == .cached {
            return judgeDealsFromCachedFix(activitiesSinceFix: activities, at: now)
        }
        return stopAwaitingMotionHistory(at: now)
    }

    mutating func handleLiveActivity(_ activity: MotionActivity, at now: Date) -> [Effect] {
        state.judge.note([activity], at: now)

        guard state.check?.phase == .listeningForSteps else { return [] }
        return state.judge.travelEstimator.isStepping(at: now) ? requestFix() : []
    }

    /// Moves the check past its wait for the motion history, and handles any fix that came during the wait.
    private mutating func stopAwaitingMotionHistory(at now: Date) -> [Effect] {
        guard case .awaitingMotionHistory(let earlyFix) = state.check?.phase else { return [] }

        state.check?.phase = .awaitingFirstFix
        guard let earlyFix else { return [] }
        return handleFix(earlyFix, at: now)
    }

    // MARK: Staying awake

    /// A timer can fire early, or be left over from an earlier phase. In that case it is set again.
    mutating func handleTimer(at now: Date) -> [Effect] {
        guard let check = state.check else { return [] }

        func isDue(_ time: Date) -> Bool {
            now >= time - Self.timerToleranceSeconds
        }

        switch check.phase {
        case .awaitingMotionHistory(let earlyFix) where earlyFix != nil:
            return stopAwaitingMotionHistory(at: now)
        case .waitingToRequestFix(let time):
            return isDue(time) ? requestFix() : [.setTimer(time)]
        case .listeningForSteps:
            return isDue(check.lastChanceForFix) ? endCheck(at: now) : [.setTimer(check.lastChanceForFix)]
        case .awaitingMotionHistory, .awaitingFirstFix, .judged, .awaitingAnotherFix:
            return isDue(check.deadline) ? endCheck(at: now) : [.setTimer(check.deadline)]
        }
    }

    private func followUp(to findings: FollowUp.Findings) -> FollowUp {
        let isWaitingOnReader = findings.isHeldByTravel || findings.holdReasons.contains(.dwelling)
        if state.isInForeground, isWaitingOnReader {
            return .requestFix(inSeconds: Self.foregroundFixIntervalSeconds)
        }
        return FollowUp.choose(for: findings)
    }

    /// Stays awake for a follow-up if there is time for it, and otherwise ends the check.
    private mutating func carryOut(_ followUp: FollowUp, at now: Date) -> [Effect] {
        guard let check = state.check else { return [] }

        switch followUp {
        case .requestFix(let seconds):
            let time = now + seconds
            guard seconds >= Self.shortestWaitSeconds, check.hasTimeForFix(at: time) else { return endCheck(at: now) }

            state.check?.phase = .waitingToRequestFix(at: time)
            return [.setTimer(time)]
        case .listenForSteps:
            let hasTimeToListen = check.hasTimeForFix(at: now + Self.shortestWaitSeconds)
            guard state.conditions.hasMotion, hasTimeToListen else { return endCheck(at: now) }

            state.check?.phase = .listeningForSteps
            return [.setTimer(check.lastChanceForFix)]
        case .sleep:
            return endCheck(at: now)
        }
    }
}
