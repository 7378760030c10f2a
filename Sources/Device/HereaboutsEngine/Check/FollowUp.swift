import Foundation

/// What a ``Check`` (one wake-up of the app) stays awake for after it has judged a fix. A *fix* is a location reading,
/// and to *judge* it is to decide whether it should alert to any story whose place is there.
///
/// Staying awake costs energy, so the ``Engine`` does it only when the reader may be seconds away from an alert.
/// *Riding* is being in a vehicle or on a bicycle, during which alerts are normally held back.
enum FollowUp: Equatable {
    /// Nothing: the check ends.
    case sleep
    case requestFix(inSeconds: TimeInterval)
    /// Request a fix as soon as Core Motion reports steps, since the reader may be about to get out of a vehicle.
    case listenForSteps

    /// What the check knows once it has judged a fix.
    struct Findings {
        /// How the reader seems to be travelling, such as on foot or in a vehicle.
        var travel: Travel
        /// The reasons for which stories at this spot are being held back.
        var holdReasons: Set<Decision.Reason>
        /// The reader's latest speed in metres a second, or nil if it is not known.
        var speed: Double?
        /// Whether Core Motion reports walking or running just now.
        var isStepping: Bool
        var hasMotion: Bool
        /// How many checks in a row have found the reader in the same spot.
        var idleChecks: Int
        /// The time until the check's deadline.
        var secondsLeft: TimeInterval
        /// The distance to the edge of the nearest place that could alert: negative inside. It is known only once the
        /// geofences have been planned.
        var metersToNearestPlace = Double.infinity

        /// Whether a story here is held because the reader is riding, or may be.
        var isHeldByTravel: Bool { holdReasons.contains(where: \.isAboutTravel) }
        var hasMovedSinceLastCheck: Bool { idleChecks == 0 }
        /// The longest wait that still leaves time for a fix.
        var longestWaitSeconds: TimeInterval { secondsLeft - Check.secondsPerFix }
    }

    /// The wait between two batches of alerts, when one spot has more stories than iOS accepts notifications at once.
    private static let nextBatchSeconds = 2.0

    /// A fix that is faster than this many metres a second is no walker's, whatever its noise.
    private static let plainRideSpeed = 3.5
    /// How long GPS is left on to show whether the reader is walking.
    private static let longestLookSeconds = 20.0
    /// Once this many checks in a row have found the reader in one spot, no extra fix is taken to find out how they are
    /// travelling.
    private static let idleChecksToGiveUp = 2
    /// Below this many metres a second, a vehicle may be stopping to let the reader out.
    private static let stoppingSpeed = 1.5

    /// The speed, in metres a second, from which the time of a walker's arrival is estimated. It is on the slow side,
    /// so that the next fix is not taken too early.
    private static let slowWalkingSpeed = 1.2
    /// The next fix is timed for when the reader is this far (15 m) outside a place's edge. A fix counts as at a place
    /// if it is within `marginMeters` (30 m) of the edge, so this leaves 15 m for error.
    private static let approachMeters = 0.5 * ArrivalDetector.marginMeters
    /// A fix much sooner than this after the last would only repeat that one's error.
    private static let shortestApproachSeconds = 8.0

    /// Whether GPS should be left on, because a story is held back and a few more seconds may show the reader walking.
    static func isWorthAnotherFix(_ findings: Findings, secondsStreaming: TimeInterval) -> Bool {
        guard findings.isHeldByTravel, secondsStreaming < longestLookSeconds else { return false }
        guard (findings.speed ?? 0) < plainRideSpeed else { return false }

        // Steps during what seems to be a ride mean either a bicycle, or a reader who has got off.
        if findings.isStepping { return true }
        // Without Core Motion, a ride's end can show only in the fixes.
        let mayBeWalking = findings.travel == .unsure || !findings.hasMotion
        return mayBeWalking && findings.idleChecks < idleChecksToGiveUp
    }

    /// Chooses what to stay awake for, once the fixes have said what they can. The rules are tried in order, and the
    /// first that applies decides.
    static func choose(for findings: Findings) -> FollowUp {
        if findings.holdReasons.contains(.tooManyAtOnce) {
            return .requestFix(inSeconds: nextBatchSeconds)
        }
        guard findings.hasMovedSinceLastCheck else { return .sleep }

        // A vehicle that is slowing down at a place may be about to let the reader out.
        if findings.isHeldByTravel, !findings.isStepping, let speed = findings.speed, speed < stoppingSpeed {
            return .listenForSteps
        }

        // `dwelling` means that the reader must stay a while longer before the story may alert. The later the next fix,
        // the more of that time will have passed, so it is taken as late as possible.
        if findings.holdReasons.contains(.dwelling) {
            return .requestFix(inSeconds: findings.longestWaitSeconds)
        }
        return followUpForArrival(findings) ?? .sleep
    }

    /// A fix for the moment when a walker could reach the nearest place, if that is before the check must end. It is
    /// nil for a reader who is already inside the place.
    private static func followUpForArrival(_ findings: Findings) -> FollowUp? {
        guard findings.travel == .onFoot, findings.metersToNearestPlace > 0 else { return nil }

        let secondsToPlace = (findings.metersToNearestPlace - approachMeters) / slowWalkingSpeed
        guard secondsToPlace <= findings.secondsLeft else { return nil }

        let wait = max(secondsToPlace, shortestApproachSeconds) - Check.secondsPerFix
        return .requestFix(inSeconds: min(wait, findings.longestWaitSeconds))
    }
}
