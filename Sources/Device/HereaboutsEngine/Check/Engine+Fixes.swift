import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// The location updates of a `Check`: starting them, judging their fixes, and stopping them once they have said enough.
// `Engine+Accuracy.swift` decides whether they need GPS.
extension Engine {
    /// How long a check that has a rough fix waits for GPS. Nearly every fix comes by then, and indoors none may.
    private static let longestWaitForGPSSeconds = 20.0
    /// How long a walker's check waits for GPS to improve on its first fixes, if a place's edge is near.
    private static let longestWaitForGoodFixSeconds = 20.0
    /// With a place this near, a fix that is only good to 30 m may be wrong about whether the reader is at it.
    private static let doubtfulEdgeMeters = 50.0

    // MARK: Starting and stopping

    /// Starts location updates. Unless an accuracy is given, they have the least that may do.
    mutating func startStream(_ accuracy: FixAccuracy? = nil, at now: Date) -> [Effect] {
        guard var check = state.check else { return [] }

        let accuracy = accuracy ?? accuracyToStartWith(at: now)
        check.stream = Check.Stream(accuracy: accuracy, start: now, interimFix: check.stream?.interimFix)
        // Until a fix has been judged, the phase already stands for a wait for the first one.
        if check.hasJudgedFix { check.phase = .awaitingAnotherFix }
        state.check = check
        return [.requestFixes(accuracy), .setTimer(endOfWaitForFix(in: check))]
    }

    mutating func stopStream() -> [Effect] {
        guard state.check?.stream != nil else { return [] }
        state.check?.stream = nil
        return [.stopFixes]
    }

    /// When the check stops waiting for a fix. That is before its deadline if it has a rough fix to fall back on.
    func endOfWaitForFix(in check: Check) -> Date {
        guard let stream = check.stream, stream.interimFix != nil else { return check.deadline }
        return min(stream.start + Self.longestWaitForGPSSeconds, check.deadline)
    }

    /// Counts a fix that failed, and ends the check if too many have. Otherwise the updates go on.
    mutating func noteFailedFix(at now: Date) -> [Effect] {
        guard var check = state.check, let stream = check.stream else { return [] }

        check.failures += 1
        state.check = check
        return check.failures < Check.mostFailures ? [.requestFixes(stream.accuracy)] : endCheck(at: now)
    }

    // MARK: Judging

    mutating func handleFix(_ fix: Fix, at now: Date) -> [Effect] {
        guard state.conditions.canLocate else { return [] }

        // An invalid fix is never kept, since a NaN would make the state impossible to save.
        if state.check?.isAwaitingMotionHistory == true, fix.isValid {
            state.check?.phase = .awaitingMotionHistory(earlyFix: fix)
            return []
        }
        if state.check?.stream != nil, fix.isFresh(at: now), needsGPS(after: fix, at: now) {
            return waitForGPS(keeping: fix, at: now)
        }

        // The judge returns nil for a fix that it does not trust.
        guard let judgement = judge(fix, at: now) else { return handleUntrustedFix(fix, at: now) }
        return judgement.effects + follow(judgement, at: now)
    }

    /// Judges any fix that was waiting for the motion history or for a better fix, as a check ends.
    mutating func judgeWaitingFix(at now: Date) -> [Effect] {
        var waitingFix = state.check?.stream?.interimFix
        if case .awaitingMotionHistory(let earlyFix) = state.check?.phase { waitingFix = earlyFix }
        guard let waitingFix, state.conditions.canLocate else { return [] }

        guard let judgement = judge(waitingFix, at: now) else {
            state.check?.fallbackFix = waitingFix
            return []
        }
        return judgement.effects + settleFix(at: now).effects
    }

    private mutating func waitForGPS(keeping roughFix: Fix, at now: Date) -> [Effect] {
        state.check?.stream?.interimFix = roughFix
        guard let check = state.check else { return [] }
        guard check.stream?.accuracy == .precise else { return startStream(.precise, at: now) }
        return [.setTimer(endOfWaitForFix(in: check))]
    }

    /// Has the judge decide about a fix, and records the reader's progress. Nil if the fix is not to be trusted.
    private mutating func judge(_ fix: Fix, at now: Date) -> Judge.Judgement? {
        guard let judgement = state.judge.judge(fix, by: rules(at: now)) else { return nil }

        let isFirstFixOfCheck = state.check?.hasJudgedFix == false
        state.course.advance(to: fix, travel: judgement.travel, isFirstFixOfCheck: isFirstFixOfCheck)
        state.check?.stream?.interimFix = nil
        state.check?.phase = .judged
        state.check?.failures = 0
        // iOS does not suspend an app that is open, so each fix renews the deadline.
        if state.isInForeground { state.check?.deadline = now + Check.maxDurationSeconds }
        return judgement
    }

    private mutating func handleUntrustedFix(_ fix: Fix, at now: Date) -> [Effect] {
        // Outside a check, a doubtful fix is a reason to begin one and get a better fix.
        guard state.isChecking else { return fix.isValid ? beginCheck(at: now) : [] }

        if fix.isFresh(at: now) { state.check?.fallbackFix = fix }
        return noteFailedFix(at: now)
    }

    // MARK: After a fix has been judged

    /// Goes on with the updates if the next fix may change the answer. Otherwise it plans the geofences, and chooses
    /// whether to stay awake.
    private mutating func follow(_ judgement: Judge.Judgement, at now: Date) -> [Effect] {
        // A fix that arrives outside a check needs only a plan.
        guard let check = state.check, let fix = state.lastFix else { return replanRegions(at: now) }

        let estimator = state.judge.travelEstimator
        var findings = FollowUp.Findings(
            travel: judgement.travel,
            holdReasons: judgement.holdReasons,
            speed: estimator.latestSpeed,
            isStepping: estimator.isStepping(at: now),
            hasMotion: state.conditions.hasMotion,
            idleChecks: state.course.idleChecks,
            secondsLeft: check.deadline.since(now))

        if let stream = check.stream, stream.accuracy == .precise {
            let secondsStreaming = now.since(stream.start)
            let mayImprove = secondsStreaming < Self.longestWaitForGoodFixSeconds
            let wantsBetterFix = mayImprove && judgement.travel == .onFoot && isDoubtfulNearEdge(fix, at: now)
            if wantsBetterFix || FollowUp.isWorthAnotherFix(findings, secondsStreaming: secondsStreaming) {
                state.check?.phase = .awaitingAnotherFix
                return [.setTimer(check.deadline)]
            }
        }

        let planned = settleFix(at: now)
        findings.metersToNearestPlace = planned.metersToNearestPlace
        return planned.effects + carryOut(followUp(to: findings), at: now)
    }

    private func isDoubtfulNearEdge(_ fix: Fix, at now: Date) -> Bool {
        guard fix.accuracyMeters > ArrivalDetector.goodFixErrorMeters else { return false }
        return couldAlert(within: Self.doubtfulEdgeMeters, of: fix.coordinate, at: now)
    }

    /// Takes the last fix as the check's answer: plans the geofences from it, and drops the entries that it refutes.
    private mutating func settleFix(at now: Date) -> PlanningResult {
        guard let fix = state.lastFix else { return PlanningResult(effects: [], metersToNearestPlace: .infinity) }

        var result = planRegions(for: plannerSituation(at: fix), at: now)
        result.effects += dropStories(at: state.check?.unconfirmedEntries ?? [], because: .notThere, now: now)
        state.check?.unconfirmedEntries = []
        return result
    }

    /// Reports a story as dropped (not told on this occasion) if iOS said that its region was entered, and no fix
    /// showed the reader at its place. The app can then explain why no alert came.
    func dropStories(at entries: [Region], because reason: Decision.Reason, now: Date) -> [Effect] {
        guard !entries.isEmpty else { return [] }
        let rules = rules(at: now)

        // The judge has a stay for each place that the reader really is at, and has decided about those places itself.
        var decided = Set(state.judge.stays.map(\.key))
        var effects: [Effect] = []
        for place in entries.flatMap(places(representedBy:)) {
            // A story that could not have been told anyway, such as a muted one, needs no explanation.
            guard rules.availability(of: place, in: state.ledger) == .open else { continue }

            let key = catalog.key(of: place)
            guard decided.insert(key).inserted else { continue }
            effects.append(.decide(Decision(.dropped, key, because: reason, at: now)))
        }
        return effects
    }

    /// The places that a region was made for. The region does not record them, so they are taken to be the places whose
    /// centres are inside it by more than half of the smallest region's radius.
    private func places(representedBy region: Region) -> [Catalog.Index] {
        let leastDepthMeters = Region.leastRadiusMeters / 2
        let overlapping = catalog.nearest(to: region.circle.center, within: region.circle.radiusMeters).map(\.item)
        return overlapping.filter { place in
            region.circle.edgeDistance(from: catalog.bounds(of: place).center) < -leastDepthMeters
        }
    }
}
