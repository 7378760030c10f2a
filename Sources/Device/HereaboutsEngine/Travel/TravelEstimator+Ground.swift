import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// Finds one sign of a ride: that the reader covered more ground between two fixes (location readings) than their steps
// explain. Speeds are in metres a second. A *span* is a period in which Core Motion reported one kind of activity.
// *False steps* are those that it reports during a ride on a bicycle or a scooter.
extension TravelEstimator {
    /// No walker is taken to average more than this, beyond what the fixes' errors explain.
    private static let topWalkingAverageSpeed = 2.0
    /// Over a shorter time than this, one wrong fix can make an average speed seem like a ride's.
    private static let leastAveragingSeconds = 20.0
    /// With no Core Motion, a recent ride goes on if the reader averages more than this between two fixes.
    private static let rideGoesOnAverageSpeed = 1.7
    /// An interval that had a ride in it, and steps for more than this share of the time, had false steps.
    private static let falseStepsShare = 0.3
    /// Up to this much ground that steps do not explain is put down to error.
    private static let unexplainedAllowanceMeters = 20.0
    /// When the reader went too far between two fixes, and Core Motion reported steps for all but this share of the
    /// time, the "steps" must really have been a ride, as on a scooter.
    private static let negligibleShareOffFoot = 0.2
    /// To guess when a ride that Core Motion missed took place, the estimator looks for the period in which the phone
    /// was moved about most. A second in which the phone was stationary counts for only this much of a second.
    private static let stationaryWeight = 0.1

    /// Ground that steps cannot account for was covered on wheels, whatever Core Motion called it.
    mutating func noteRideIfTooFar(_ evidence: TravelEvidence) {
        guard let previous = evidence.previous else { return }

        // If Core Motion reported a ride between the two fixes, that has been noted, and it explains any distance.
        let spans = Self.trim(evidence.spans, toStartAt: previous.time)
        if spans.contains(where: \.kind.isRiding) { return }

        let seconds = evidence.now.since(previous.time)
        let meters = evidence.fix.minMetersMoved(to: previous)
        let isLongEnoughToAverage = seconds > Self.leastAveragingSeconds
        // `meters` allows for the whole error of both fixes. A hurry only raises doubt, so half of it is allowed for.
        let likelyMeters = (meters + evidence.fix.coordinate.distance(to: previous.coordinate)) / 2
        let hasRun = spans.contains { $0.kind == .running }
        if isLongEnoughToAverage, !hasRun, likelyMeters > Self.hurryingAverageSpeed * seconds {
            stepDoubt.noteHurry(at: evidence.now)
            // On a bicycle, a slow stretch is the same ride going on.
            if stepDoubt.hadFalseSteps(inRideAt: evidence.now) { stepDoubt.noteFalseSteps(at: evidence.now) }
        }

        let walkableMeters = spans.reduce(0) { total, span in total + Self.mostMetersOnFoot(during: span) }
        let unexplainedMeters = meters - walkableMeters
        guard unexplainedMeters > Self.unexplainedAllowanceMeters else { return }

        let secondsOnFoot = spans.filter(\.kind.isOnFoot).reduce(0) { total, span in total + span.seconds }
        let secondsOffFoot = seconds - secondsOnFoot
        guard secondsOffFoot > Self.negligibleShareOffFoot * seconds else {
            // Core Motion reported steps nearly throughout, so it must have mistaken a ride for them.
            noteRide(at: evidence.now, isCycling: false)
            if isLongEnoughToAverage { stepDoubt.noteFalseSteps(at: evidence.now) }
            return
        }

        let end = Self.endOfLikeliestRide(in: spans) ?? evidence.now
        // The extra ground was covered while no steps were reported. If that took more than a walker's speed, it was a
        // ride. Otherwise it proves nothing, and is only noted so that the reader is not taken to be standing still.
        guard unexplainedMeters > topAverageSpeedWithoutSteps(evidence) * secondsOffFoot else {
            lastUnexplainedMoveTime = end
            return
        }

        noteRide(at: end, isCycling: false)
        if isLongEnoughToAverage, secondsOnFoot > Self.falseStepsShare * seconds { stepDoubt.noteFalseSteps(at: end) }
    }

    /// A bus in traffic averages little more than a walker. So without Core Motion, it takes less to show that a recent
    /// ride goes on than to show that one has begun.
    private func topAverageSpeedWithoutSteps(_ evidence: TravelEvidence) -> Double {
        let mayStillBeRiding = evidence.currentActivity == .unknown && hasRiddenRecently(at: evidence.now)
        return mayStillBeRiding ? Self.rideGoesOnAverageSpeed : Self.topSpeedWithoutSteps
    }

    /// The spans that end after `start`. One that began earlier is cut so that it begins then.
    private static func trim(_ spans: [ActivityLog.Span], toStartAt start: Date) -> [ActivityLog.Span] {
        let later = spans.filter { $0.end > start }
        return later.map { span in ActivityLog.Span(kind: span.kind, start: max(span.start, start), end: span.end) }
    }

    private static func mostMetersOnFoot(during span: ActivityLog.Span) -> Double {
        switch span.kind {
        case .running: span.seconds * topRunningSpeed
        case .walking: span.seconds * topWalkingAverageSpeed
        default: 0
        }
    }

    /// Guesses when a ride that Core Motion missed ended. It takes the periods between the reader's walks, picks the
    /// one in which the phone was moved about for longest, and returns its end. It is nil if there is no such period.
    private static func endOfLikeliestRide(in spans: [ActivityLog.Span]) -> Date? {
        let gaps = spans.split(whereSeparator: \.kind.isOnFoot)
        let likeliest = gaps.max { secondsMovedAbout(in: $0) < secondsMovedAbout(in: $1) }
        return likeliest?.last?.end
    }

    private static func secondsMovedAbout(in spans: ArraySlice<ActivityLog.Span>) -> TimeInterval {
        spans.reduce(0) { total, span in
            let weight = span.kind == .stationary ? stationaryWeight : 1
            return total + span.seconds * weight
        }
    }
}
