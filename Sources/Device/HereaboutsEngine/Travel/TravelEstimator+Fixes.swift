import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// Concludes how the reader is travelling from fixes (location readings) alone, when Core Motion does not say. Speeds are
// in metres a second. `slowStretch` is the run of accurate fixes since the last sign of a ride.
extension TravelEstimator {
    /// With no word from Core Motion and no recent ride, this long at walking pace is walking.
    private static let secondsToShowWalking = 12.0
    /// After a recent ride, or when Core Motion works and reports no steps, it takes this long instead.
    private static let secondsToShowWalkingInDoubt = 70.0
    /// Where Core Motion works, it will report the steps that end a ride. So the fixes overrule it only after this long.
    private static let secondsToOverruleRide = 120.0
    /// If Core Motion has reported steps within this time, it can be expected to report this reader's steps again.
    private static let stepMemorySeconds = 3 * 3600.0
    /// Below this speed, the reader is not making progress.
    private static let slowestWalkingSpeed = 0.5
    /// A reader who has come this far has made progress, however long it took.
    private static let sufficientProgressMeters = 40.0

    /// For two fixes further apart in time than this, the average speed between them must agree with the speed that the
    /// later fix reports.
    private static let closeFixesSeconds = 40.0
    /// The most by which the average speed and the later fix's own speed may differ.
    private static let greatestSpeedDifference = 0.6

    /// While GPS runs, its speeds must have a mean in this range over this long.
    private static let pacesWithoutSteps = 0.6...2.1
    private static let paceSecondsWithoutSteps = 8.0
    /// The speeds of a slow walker, as older and disabled readers may be.
    private static let slowPaces = 0.35...0.8

    /// With no ride on record, this long in one spot is being still.
    private static let stoppedSeconds = 120.0
    /// After a ride, being still takes this long in one spot, which is longer than any red light.
    private static let parkedSeconds = 240.0

    /// The conclusion when Core Motion does not vouch for walking: it is denied or unsure, or the reader uses a
    /// wheelchair. It is nil if the fixes show nothing either way.
    func conclusionFromFixes(_ evidence: TravelEvidence) -> Travel? {
        guard let slowStretch else { return nil }
        let waitSeconds =
            evidence.currentActivity == .unknown ? Self.secondsToShowWalkingInDoubt : Self.secondsToOverruleRide
        guard secondsSinceRide(at: evidence.now) >= waitSeconds else { return nil }

        let mayBeWalking = !rulesOutWalking(evidence) && hasKeptWalkingPace(over: slowStretch, evidence)
        if mayBeWalking, let previous = evidence.previous {
            // A running GPS gives so many pairs of fixes that noise would soon make one pair look like a walk.
            let isWalking =
                evidence.isStreaming ? hasWalkersPace : Self.speedsFitDistance(from: previous, to: evidence.fix)
            return isWalking ? .onFoot : .unsure
        }
        return isStillByFixes(evidence) ? .still : nil
    }

    private var hasWalkersPace: Bool {
        if let pace = recentFixes.meanSpeed(overSeconds: Self.paceSecondsWithoutSteps),
            Self.pacesWithoutSteps.contains(pace)
        {
            return true
        }
        // A slow walker's speeds are lost in their noise, but over a longer time the ground covered shows.
        guard recentFixes.isFullyStreamed, let average = recentFixes.averageSpeed else { return false }
        return Self.slowPaces.contains(average)
    }

    /// Whether Core Motion's report contradicts a walk.
    private func rulesOutWalking(_ evidence: TravelEvidence) -> Bool {
        if evidence.currentActivity == .stationary { return true }
        guard evidence.currentActivity != .unknown, let lastStepTime else { return false }

        // If Core Motion has lately reported this reader's steps, it would report them now too. It does not, so slow
        // progress is more likely a tram in traffic.
        return evidence.fix.time.since(lastStepTime) < Self.stepMemorySeconds
    }

    private func hasKeptWalkingPace(over stretch: SlowStretch, _ evidence: TravelEvidence) -> Bool {
        guard (Self.slowestWalkingSpeed...Self.topSpeedWithoutSteps).contains(evidence.speed) else { return false }
        // The speeds of a GPS that is warming up can read low, and make a bus seem to go at walking pace.
        guard evidence.fix.accuracyMeters <= Self.reliableSpeedErrorMeters else { return false }

        let rodeRecently = hasRiddenRecently(at: evidence.now)
        // An activity other than `.unknown` means that Core Motion is working, and yet has not vouched for a walk.
        let isInDoubt = rodeRecently || evidence.currentActivity != .unknown
        let neededSeconds = isInDoubt ? Self.secondsToShowWalkingInDoubt : Self.secondsToShowWalking
        let seconds = evidence.fix.time.since(stretch.firstFix.time)
        guard seconds >= neededSeconds else { return false }

        let neededMeters = min(Self.slowestWalkingSpeed * seconds, Self.sufficientProgressMeters)
        return evidence.fix.coordinate.distance(to: stretch.firstFix.coordinate) >= neededMeters
    }

    /// Whether the speeds that two fixes report fit the distance between them. A car that is caught at two red lights
    /// may average a walking pace too, but its fixes report almost no speed, whereas a walker's report about the
    /// average.
    private static func speedsFitDistance(from previous: Fix, to fix: Fix) -> Bool {
        let seconds = fix.time.since(previous.time)
        let averageSpeed = fix.coordinate.distance(to: previous.coordinate) / seconds
        // A fix that has no speed counts as not moving, so it cannot show a walk.
        let previousSpeed = previous.speed ?? 0
        guard previousSpeed >= slowestWalkingSpeed, averageSpeed >= slowestWalkingSpeed else { return false }
        if seconds <= closeFixesSeconds { return true }

        let speed = fix.speed ?? 0
        // The speed must be more than noise would give a phone at rest.
        return speed >= topStillSpeed && abs(averageSpeed - speed) <= greatestSpeedDifference
    }

    /// Whether the fixes show the reader at one spot for long enough to count as still, with or without a ride before.
    private func isStillByFixes(_ evidence: TravelEvidence) -> Bool {
        guard secondsSinceRide(at: evidence.now) >= Self.parkedSeconds else { return false }

        let neededSeconds = lastRide == nil ? Self.stoppedSeconds : Self.parkedSeconds
        return secondsAtSpot(until: evidence.fix) >= neededSeconds
    }
}
