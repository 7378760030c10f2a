import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// Concludes how the reader is travelling, from Core Motion and from fixes (location readings). `.onFoot` and `.still`
// permit an alert, so each needs positive evidence. Speeds are in metres a second.
//
// The estimator's state has been brought up to date before this runs. `lastRide` is the latest sign that the reader was
// in a vehicle or on a bicycle. `slowStretch` is the run of accurate fixes since that sign, and is nil if the latest
// fix was too rough. `lastStepTime` is when Core Motion last reported steps. A *span* is a period in which Core Motion
// reported one kind of activity.
extension TravelEstimator {
    /// For this long after a ride, an alert is permitted only if the ride is over (the reader has plainly walked since)
    /// and Core Motion reports them on foot now.
    private static let afterRideSeconds = 60.0
    /// How long a ride counts as recent.
    private static let recentRideSeconds = 600.0
    /// Up to this speed, a reader whose steps have only just stopped is still on foot.
    private static let pausedWalkSpeed = 1.6

    func conclusion(from evidence: TravelEvidence) -> Travel {
        let travel = conclusionWithoutVisit(from: evidence)
        let permitsAlert = travel == .onFoot || travel == .still
        return permitsAlert ? travel : conclusionFromVisit(evidence) ?? travel
    }

    private func conclusionWithoutVisit(from evidence: TravelEvidence) -> Travel {
        if let ride = lastRide, !ride.isOver {
            // Core Motion may never report the walk that ends a ride, so the fixes can overrule an old sign of one.
            let riding: Travel = isOnBicycle(ride, evidence) ? .cycling : .inVehicle
            return conclusionFromFixes(evidence) ?? riding
        }

        if let doubt = stepDoubt.level(at: evidence.now), let gait = evidence.recentGait {
            // Hurrying is no reason to doubt a runner.
            if gait == .walking || doubt == .strong { return conclusion(from: evidence, despite: doubt) }
        }

        if evidence.currentActivity.isOnFoot {
            // Core Motion calls some rides walking. So a very brisk speed is accepted as a walk only if a recent fix
            // had a speed too (`previousSpeed`). Had the two speeds shown a ride, this line would not be reached.
            let isVeryBrisk = evidence.currentActivity == .walking && evidence.speed > Self.briskWalkingSpeed
            return isVeryBrisk && evidence.previousSpeed == nil ? .unsure : .onFoot
        }

        guard secondsSinceRide(at: evidence.now) >= Self.afterRideSeconds else { return .unsure }
        // A cyclist who has stopped pedalling may only be waiting at a junction.
        guard stepDoubt.level(at: evidence.now) != .strong else { return .unsure }
        // `recentGait` is set if Core Motion reported walking or running within the last few seconds.
        if evidence.recentGait != nil, evidence.speed <= Self.pausedWalkSpeed { return .onFoot }
        if isStillByMotion(evidence) { return .still }
        return conclusionFromFixes(evidence) ?? .unsure
    }

    /// Infinity if there has been no sign of a ride.
    func secondsSinceRide(at now: Date) -> TimeInterval {
        guard let lastRide else { return .infinity }
        return now.since(lastRide.time)
    }

    func hasRiddenRecently(at now: Date) -> Bool {
        secondsSinceRide(at: now) < Self.recentRideSeconds
    }

    /// Core Motion says `cycling` for only part of a bicycle ride. False steps mark the rest, unless it has lately said
    /// `automotive` too.
    private func isOnBicycle(_ ride: Ride, _ evidence: TravelEvidence) -> Bool {
        if ride.isCycling { return true }
        guard stepDoubt.hadFalseSteps(inRideAt: ride.time), evidence.recentGait != nil else { return false }
        return evidence.speed < Self.topCyclingSpeed && !evidence.spans.contains { $0.kind == .automotive }
    }

    // MARK: Visits

    /// iOS's report of a visit counts for this long, which covers the check that it starts.
    private static let visitEvidenceSeconds = 30.0
    /// It does not count within this long of a sign of a ride.
    private static let leastSecondsFromRideToVisit = 20.0
    /// GPS must confirm it, by showing no speed for this long.
    private static let visitConfirmingSeconds = 4.0

    /// iOS reports a *visit* when the phone has settled somewhere. That is often the last wake-up for hours, and the
    /// walk from a parked car or bicycle may have been too short to end the ride. It is nil if no visit shows
    /// anything.
    private func conclusionFromVisit(_ evidence: TravelEvidence) -> Travel? {
        let now = evidence.now
        guard let lastVisitTime, now.since(lastVisitTime) < Self.visitEvidenceSeconds else { return nil }
        guard secondsSinceRide(at: now) > Self.leastSecondsFromRideToVisit else { return nil }
        // A traffic jam can pass for a visit.
        guard !isSurelyInVehicle(at: now) else { return nil }

        guard let pace = recentFixes.meanSpeed(overSeconds: Self.visitConfirmingSeconds) else { return .unsure }
        return pace < Self.topStillSpeed ? .still : nil
    }

    // MARK: Steps that are in doubt

    /// GPS's speeds are unreliable while its fixes have more error than this, so the pace is then watched for longer.
    static let reliableSpeedErrorMeters = 20.0
    private static let paceSecondsWithPoorFixes = 12.0

    /// Core Motion says walking, but that is believed only if GPS shows a walker's pace. A rider is mostly faster, or
    /// else is standing.
    private func conclusion(from evidence: TravelEvidence, despite doubt: StepDoubt.Level) -> Travel {
        guard evidence.currentActivity == .walking, evidence.speed <= Self.briskWalkingSpeed else { return .unsure }
        if doubt == .strong, let average = recentFixes.averageSpeed, average > doubt.walkingPaces.upperBound {
            return .unsure
        }

        let hasReliableSpeed = evidence.fix.accuracyMeters <= Self.reliableSpeedErrorMeters
        let seconds = hasReliableSpeed ? doubt.paceSeconds : Self.paceSecondsWithPoorFixes
        guard let pace = recentFixes.meanSpeed(overSeconds: seconds) else { return .unsure }
        return doubt.walkingPaces.contains(pace) ? .onFoot : .unsure
    }

    // MARK: Still, with Core Motion's help

    /// The most speed that a fix's noise gives a phone that is not moving.
    static let topStillSpeed = 0.9
    /// Someone who has just stopped walking may have boarded a bus that has yet to leave, so stillness must last this
    /// long.
    static let settlingSeconds = 60.0

    private func isStillByMotion(_ evidence: TravelEvidence) -> Bool {
        guard evidence.speed <= Self.topStillSpeed else { return false }
        guard let span = evidence.spans.last, span.kind != .unknown else { return false }
        guard !hasMovedWithoutSteps else { return false }

        let hasStayedAtSpot = secondsAtSpot(until: evidence.fix) >= Self.settlingSeconds

        // If the span is not `stationary`, the phone is being moved about: in a hand, or perhaps by a vehicle. That
        // counts as still only for a reader who has stayed at one spot, and whom Core Motion has seen walking at some
        // time.
        guard span.kind == .stationary else { return hasStayedAtSpot && lastStepTime != nil }

        let hasBeenStationary = slowStretch != nil && span.seconds >= Self.settlingSeconds
        // With no earlier fix to compare with, Core Motion's word that the phone is stationary is enough.
        let isFirstFix = evidence.previous == nil
        return hasStayedAtSpot || hasBeenStationary || isFirstFix
    }

    /// Whether the reader has covered ground that steps do not explain, and has not walked since.
    private var hasMovedWithoutSteps: Bool {
        guard let lastUnexplainedMoveTime else { return false }
        return lastUnexplainedMoveTime >= (lastStepTime ?? .distantPast)
    }

    /// For how long accurate fixes have shown the reader in one spot. ``SlowStretch`` says how large a spot is.
    func secondsAtSpot(until fix: Fix) -> TimeInterval {
        guard let slowStretch else { return 0 }
        return fix.time.since(slowStretch.firstFixAtSpot.time)
    }
}
