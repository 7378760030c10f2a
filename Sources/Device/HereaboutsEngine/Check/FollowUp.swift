import Foundation

/// What a ``Check`` (one wake-up of the app) stays awake for after it has judged a fix.
///
/// Staying awake costs energy, so the ``Engine`` does it only when an alert may be seconds away.
enum FollowUp: Equatable {
    /// Nothing: the check ends.
    case sleep
    case requestFix(inSeconds: TimeInterval)
    /// Request a fix as soon as Core Motion reports steps, since the reader may be about to get out of a vehicle.
    case listenForSteps

    /// What the check knows once it has judged a fix.
    struct Findings {
        var travel: Travel
        /// The reasons for which stories at this spot are being held back.
        var holdReasons: Set<Decision.Reason>
        /// In metres a second, or 0 if the fix has no speed.
        var speed: Double
        /// Whether Core Motion reports walking or running just now.
        var isStepping: Bool
        /// How many checks in a row have found the reader in the same spot.
        var idleChecks: Int
        /// The distance to the edge of the nearest place that could alert: negative inside.
        var metersToNearestPlace: Double
        /// The time until the check's deadline.
        var secondsLeft: TimeInterval

        /// Whether a story here is held because the reader is riding, or may be.
        var isHeldByTravel: Bool { holdReasons.contains(where: \.isAboutTravel) }
        var hasMovedSinceLastCheck: Bool { idleChecks == 0 }
        /// The longest wait that still leaves time for a fix.
        var longestWaitSeconds: TimeInterval { secondsLeft - Check.secondsPerFix }
    }

    /// The wait between two batches of alerts, when one spot has more than the system takes at once.
    private static let nextBatchSeconds = 2.0

    /// Below this many metres a second, steps may be a walker's even though the fix's speed suggests a ride.
    private static let doubtfulRideSpeed = 7.0
    /// The wait for the fix that settles that doubt.
    private static let secondLookSeconds = 4.0
    /// From this many checks in one spot, another fix is no longer taken to settle how the reader is travelling.
    private static let idleChecksToGiveUp = 2
    /// Below this many metres a second, a vehicle may be stopping to let the reader out.
    private static let stoppingSpeed = 1.5

    /// A slow walker's speed in metres a second, so that the next fix is not taken before the reader has arrived.
    private static let slowWalkingSpeed = 1.2
    /// The next fix is timed for when the reader is this far from a place's edge, which is well within its margin.
    private static let approachMeters = 0.6 * ArrivalDetector.marginMeters
    /// A fix much sooner than this after the last would only repeat that one's error.
    private static let shortestApproachSeconds = 8.0

    /// The first rule that applies decides.
    static func choose(for findings: Findings) -> FollowUp {
        if findings.holdReasons.contains(.tooManyAtOnce) {
            return .requestFix(inSeconds: nextBatchSeconds)
        }
        if findings.isHeldByTravel, let followUp = settleTravel(findings) {
            return followUp
        }
        guard findings.hasMovedSinceLastCheck else { return .sleep }

        // The reader must stay a while before a story is told, so look again as late as possible.
        if findings.holdReasons.contains(.dwelling) {
            return .requestFix(inSeconds: findings.longestWaitSeconds)
        }
        return awaitArrival(findings) ?? .sleep
    }

    /// What could show that a reader who seems to be riding is on foot after all, or is about to be.
    private static func settleTravel(_ findings: Findings) -> FollowUp? {
        // Steps with speed are a scooter, or a bad fix of a walker. A second fix tells which.
        if findings.isStepping, findings.speed < doubtfulRideSpeed {
            return .requestFix(inSeconds: secondLookSeconds)
        }
        // With no word from Core Motion, it takes two fixes at walking pace to show a walk.
        if findings.travel == .unsure, findings.idleChecks < idleChecksToGiveUp {
            return .requestFix(inSeconds: TravelEstimator.secondsToShowWalking)
        }
        if findings.speed < stoppingSpeed, findings.hasMovedSinceLastCheck {
            return .listenForSteps
        }
        return nil
    }

    /// A fix for the moment when a walker could reach the nearest place, if that is before the check must end.
    private static func awaitArrival(_ findings: Findings) -> FollowUp? {
        guard findings.travel == .onFoot, findings.metersToNearestPlace > 0 else { return nil }

        let secondsToPlace = (findings.metersToNearestPlace - approachMeters) / slowWalkingSpeed
        guard secondsToPlace <= findings.longestWaitSeconds else { return nil }

        let wait = max(secondsToPlace, shortestApproachSeconds)
        return .requestFix(inSeconds: min(wait, findings.longestWaitSeconds))
    }
}
