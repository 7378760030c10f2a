import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// A check goes: begin, then a fix and the motion history, then a judgement and a plan, then a follow-up or the end.
extension Engine {
    /// While the app is open and a story is held, it looks again this often.
    private static let foregroundSeconds = 15.0

    mutating func beginCheck(confirming regions: [Region] = [], rough fix: Fix? = nil, at now: Date) -> [Effect] {
        guard state.conditions.canLocate else { return [] }
        var effects: [Effect] = []
        var check = state.check ?? Check(at: now)
        if state.check == nil {
            effects.append(.beginCheck)
            check.isAwaitingActivities = state.conditions.hasMotion
            if check.isAwaitingActivities { effects.append(.recallActivities(since: state.judge.recallStart(at: now))) }
        }
        check.entered += regions
        if check.usesCachedFix == true { (check.usesCachedFix, check.deadline) = (nil, now + Check.longestSeconds) }
        if let fix, fix.isValid { check.roughFix = fix }
        // An event late in a check brings a little more time with it.
        check.deadline = max(check.deadline, now + 2 * Check.fixSeconds)
        state.check = check
        return effects + requestFix()
    }

    mutating func endCheck(at now: Date) -> [Effect] {
        var effects = stopAwaitingActivities(at: now)
        guard let check = state.check else { return effects }
        if !check.hasJudged || check.isAwaitingFix {
            effects += disappoint(check.entered, because: .noFix, at: now)
            // Without a horizon, only a significant change would wake the app again.
            if !hasHorizon, let fix = check.roughFix, fix.isFresh(at: now) {
                effects += plan(Planner.Situation(fix: fix, travel: .unsure), at: now).effects
            }
        }
        state.check = nil
        return effects + [.endCheck]
    }

    mutating func located(_ fix: Fix, at now: Date) -> [Effect] {
        guard state.conditions.canLocate else { return [] }
        // An invalid fix is never kept, since a NaN would make the state impossible to save.
        if state.check?.isAwaitingActivities == true, fix.isValid {
            state.check?.parkedFix = fix
            return [.setTimer(now + Check.recallSeconds)]
        }
        guard let judgement = state.judge.judge(fix, by: rules(at: now)) else {
            if fix.isFresh(at: now) { state.check?.roughFix = fix }
            if state.check == nil { return fix.isValid ? beginCheck(at: now) : [] }
            return state.check?.isAwaitingFix == true ? retry(at: now) : []
        }
        state.course.advance(to: fix, travel: judgement.travel, isNewCheck: state.check?.hasJudged == false)
        let situation = situation(at: fix)
        let planned = plan(situation, at: now)
        var effects = judgement.effects + planned.effects
        guard var check = state.check else { return effects }
        effects += disappoint(check.entered, because: .notThere, at: now)
        (check.entered, check.hasJudged, check.isAwaitingFix, check.isListeningForSteps) = ([], true, false, false)
        if state.isInForeground { check.deadline = now + Check.longestSeconds }
        state.check = check
        var followUp = FollowUp(
            after: judgement, situation, nearestEdge: planned.nearestEdge,
            isStepping: state.judge.estimator.isStepping(at: now), secondsLeft: check.deadline.since(now))
        if state.isInForeground, judgement.holds.contains(where: { $0.isAboutTravel || $0 == .dwelling }) {
            followUp = .fix(inSeconds: Self.foregroundSeconds)
        }
        return effects + follow(followUp, at: now)
    }

    mutating func stopAwaitingActivities(at now: Date) -> [Effect] {
        let fix = state.check?.parkedFix
        state.check?.isAwaitingActivities = false
        state.check?.parkedFix = nil
        return fix.map { located($0, at: now) } ?? []
    }

    mutating func retry(at now: Date) -> [Effect] {
        state.check?.failures += 1
        guard let check = state.check, check.failures < Check.mostFailures, check.hasTimeForFix(at: now) else {
            return endCheck(at: now)
        }
        return [.requestFix]
    }

    mutating func noticeSteps(at now: Date) -> [Effect] {
        guard state.check?.isListeningForSteps == true, state.judge.estimator.isStepping(at: now) else { return [] }
        state.check?.isListeningForSteps = false
        return requestFix()
    }

    mutating func timerFired(at now: Date) -> [Effect] {
        guard let check = state.check else { return [] }
        if check.parkedFix != nil { return stopAwaitingActivities(at: now) }
        if let next = check.nextFix { return now >= next - 0.5 ? requestFix() : [.setTimer(next)] }
        let end = check.isListeningForSteps ? check.deadline - Check.fixSeconds : check.deadline
        return now >= end - 0.5 ? endCheck(at: now) : [.setTimer(end)]
    }

    private mutating func requestFix() -> [Effect] {
        guard var check = state.check, !check.isAwaitingFix else { return [] }
        (check.isAwaitingFix, check.nextFix, check.isListeningForSteps) = (true, nil, false)
        state.check = check
        return [.requestFix, .setTimer(check.deadline)]
    }

    private mutating func follow(_ followUp: FollowUp, at now: Date) -> [Effect] {
        guard let check = state.check else { return [] }
        switch followUp {
        case .fix(let seconds) where seconds >= 1 && check.hasTimeForFix(at: now + seconds):
            state.check?.nextFix = now + seconds
            return [.setTimer(now + seconds)]
        case .steps where state.conditions.hasMotion && check.hasTimeForFix(at: now + 1):
            state.check?.nextFix = nil
            state.check?.isListeningForSteps = true
            return [.setTimer(check.deadline - Check.fixSeconds)]
        default: return endCheck(at: now)
        }
    }

    /// Gives a decision to each story whose region reported an entry that no fix bore out.
    private func disappoint(_ regions: [Region], because reason: Decision.Reason, at now: Date) -> [Effect] {
        guard !regions.isEmpty else { return [] }
        let rules = rules(at: now)
        var decided = Set(state.judge.arrival.stays.map(\.key))
        return regions.flatMap { region in
            catalog.nearest(to: region.circle.center, within: region.circle.radiusMeters).compactMap { match in
                let key = catalog.key(of: match.item)
                guard
                    region.circle.edgeDistance(from: catalog.bounds(of: match.item).center) < -Region.leastRadiusMeters
                        / 2,
                    rules.standing(of: match.item, in: state.judge.ledger) == .open, decided.insert(key).inserted
                else { return nil }
                return .decide(Decision(.dropped, key, because: reason, at: now))
            }
        }
    }
}
