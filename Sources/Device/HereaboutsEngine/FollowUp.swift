import Foundation

/// What is worth staying awake for after a fix.
enum FollowUp: Equatable {
    case nothing
    case fix(inSeconds: TimeInterval)
    /// The reader may be about to get out of a vehicle.
    case steps

    /// - Parameter nearestEdge: Metres to the nearest place that could alert.
    init(
        after judgement: Judge.Judgement, _ situation: Planner.Situation, nearestEdge: Double, isStepping: Bool,
        secondsLeft: TimeInterval
    ) {
        let speed = situation.fix.speed ?? 0
        let isHeldByTravel = judgement.holds.contains(where: \.isAboutTravel)
        let isOnTheMove = situation.idleChecks == 0
        let lastChance = secondsLeft - Check.fixSeconds
        // A slow walker is well within a place's margin after this long.
        let secondsToPlace = (nearestEdge - 0.6 * Arrival.marginMeters) / 1.2
        if judgement.holds.contains(.tooManyAtOnce) {
            self = .fix(inSeconds: 2)
        } else if isHeldByTravel, isStepping, speed < 7 {
            // Steps with speed are a scooter, or a bad fix of a walker. A second look tells which.
            self = .fix(inSeconds: 4)
        } else if isHeldByTravel, judgement.travel == .unsure, situation.idleChecks < 2 {
            self = .fix(inSeconds: TravelEstimator.calmSeconds)
        } else if isHeldByTravel, speed < 1.5, isOnTheMove {
            self = .steps
        } else if judgement.holds.contains(.dwelling), isOnTheMove {
            self = .fix(inSeconds: lastChance)
        } else if judgement.travel == .onFoot, isOnTheMove, nearestEdge > 0, secondsToPlace <= lastChance {
            // A fix much sooner would only repeat this one's error.
            self = .fix(inSeconds: min(max(secondsToPlace, 8), lastChance))
        } else {
            self = .nothing
        }
    }
}
