import Foundation
import HereaboutsGeo
import HereaboutsModel

// The steps of a `Walk`. While one lasts, the app stays awake and gets a fix every second, so there are no checks. Each
// fix goes to the same `Judge` as a check's would, under the walk's looser policy.
extension Engine {
    /// The geofences are planned again each time that the reader has come this far. They are not needed during the
    /// walk, but they must be in place if the app is killed.
    private static let replanMeters = 100.0
    /// For this long, poor fixes are ignored, since a good one is probably seconds away.
    private static let warmUpSeconds = 10.0

    /// When the walk in progress reaches its time limit. Nil if there is none.
    package var latestEndOfWalk: Date? { state.walk?.latestEnd(under: settings.policy.walk) }

    /// False in the background, where iOS would not keep a walk's updates going.
    var canBeginWalk: Bool { state.isInForeground && state.conditions.canLocate }

    /// Starts a walk, if one can begin.
    mutating func beginWalk(forTour isForTour: Bool = false, at now: Date) -> [Effect] {
        guard canBeginWalk else { return [] }
        guard state.walk == nil else {
            // Asking again during a walk gives the reader a whole new one.
            state.walk = Walk(start: now, isForTour: isForTour)
            return setTimerForEndOfWalk()
        }

        var effects = endCheck(at: now)
        state.walk = Walk(start: now, isForTour: isForTour)
        effects.append(.beginWalk)
        if state.conditions.hasMotion {
            effects.append(.requestMotionHistory(since: state.judge.motionHistoryStart(at: now)))
        }
        return effects + setTimerForEndOfWalk()
    }

    /// Ends the walk, if there is one, and leaves the geofences to wake the app again.
    mutating func endWalk(_ ending: WalkEnding, at now: Date) -> [Effect] {
        guard state.walk != nil else { return [] }
        state.walk = nil
        return replanRegions(at: now) + [.endWalk(ending)]
    }

    /// Ends a walk that has reached its time limit, or in which the reader has been still for too long.
    mutating func endWalkIfDue(at now: Date) -> [Effect] {
        guard let deadline = state.walk?.deadline(under: settings.policy.walk), now >= deadline.time else { return [] }
        return endWalk(deadline.ending, at: now)
    }

    /// The timer ends the walk even if no fix comes, as indoors.
    func setTimerForEndOfWalk() -> [Effect] {
        guard let deadline = state.walk?.deadline(under: settings.policy.walk) else { return [] }
        return [.setTimer(deadline.time)]
    }

    mutating func handleFixOnWalk(_ fix: Fix, at now: Date) -> [Effect] {
        guard var walk = state.walk else { return [] }
        let isWarmingUp = now.since(walk.start) < Self.warmUpSeconds
        if isWarmingUp, fix.accuracyMeters > ArrivalDetector.goodFixErrorMeters { return [] }

        guard let judgement = state.judge.judge(fix, by: rules(at: now)) else { return [] }
        state.course.advance(to: fix, travel: judgement.travel, isFirstFixOfCheck: false)
        walk.advance(to: fix, travel: judgement.travel)

        var effects = judgement.effects
        let metersSincePlan = walk.lastPlanPosition?.distance(to: fix.coordinate) ?? .infinity
        if metersSincePlan >= Self.replanMeters {
            walk.lastPlanPosition = fix.coordinate
            effects += replanRegions(at: now)
        }
        state.walk = walk
        recordStops(toldIn: judgement.effects, at: now)
        return walk.hasEndedInRide(at: fix) ? effects + endWalk(.ride, at: now) : effects
    }
}
