import Foundation
import HereaboutsModel
import HereaboutsText

/// Decides which location fixes to trust. The ``Judge`` acts only on those, so that one bad fix raises no alert.
///
/// It rejects a fix that is invalid, stale or very inaccurate. It also rejects an *outlier*, which is too far from the
/// last trusted fix to have been reached in the time, unless the fix before it was an outlier that agrees.
struct FixFilter: Equatable, Sendable {
    /// An older fix is stale. A new location manager's first fix can be a cached one from the day before.
    static let oldestSeconds = 30.0
    /// The receiver's clock and the phone's can differ a little, so a fix may be dated this far in the future.
    static let clockSkewSeconds = 5.0
    /// A fix with more error than this says nothing about a 100 m place, or about speed.
    private static let worstAccuracyMeters = 500.0

    /// Over less than this time, the speeds of two fixes bound the speed between them.
    private static let shortIntervalSeconds = 30.0
    /// Over a longer time, only a fast train's speed does. It is in metres a second.
    private static let fastTrainSpeed = 90.0
    /// The true speed may be this many times what a fix reports.
    private static let speedErrorFactor = 1.5
    /// Between two fixes, the reader may also have gone this many metres a second faster than at either.
    private static let speedAllowance = 4.0
    /// Two fixes may be this much further apart than their speeds and errors explain.
    private static let distanceAllowanceMeters = 20.0

    private(set) var lastTrusted: Fix?
    /// The latest outlier since the last trusted fix. If the next fix agrees with it, the reader really did get there.
    private(set) var outlier: Fix?

    /// Returns whether the fix is to be trusted, and remembers it for comparing with the next.
    mutating func accept(_ fix: Fix, at now: Date) -> Bool {
        guard isUsable(fix, at: now) else { return false }
        guard isPlausible(fix) else {
            outlier = fix
            return false
        }

        lastTrusted = fix
        outlier = nil
        return true
    }

    private func isUsable(_ fix: Fix, at now: Date) -> Bool {
        guard fix.isFresh(at: now), fix.accuracyMeters <= Self.worstAccuracyMeters else { return false }

        let newestTime = max(lastTrusted?.time ?? .distantPast, outlier?.time ?? .distantPast)
        return fix.time > newestTime
    }

    private func isPlausible(_ fix: Fix) -> Bool {
        guard let lastTrusted else { return true }
        if Self.isReachable(fix, from: lastTrusted) { return true }

        guard let outlier else { return false }
        return Self.isReachable(fix, from: outlier)
    }

    private static func isReachable(_ fix: Fix, from earlier: Fix) -> Bool {
        let seconds = fix.time.since(earlier.time)
        let topSpeed = topSpeed(from: earlier, to: fix)
        return fix.leastDistance(to: earlier) <= topSpeed * seconds + distanceAllowanceMeters
    }

    /// The fastest that the reader can have gone between two fixes, in metres a second.
    private static func topSpeed(from earlier: Fix, to fix: Fix) -> Double {
        let isShortInterval = fix.time.since(earlier.time) < shortIntervalSeconds
        if isShortInterval, let speed = fix.speed, let earlierSpeed = earlier.speed {
            return speedErrorFactor * max(speed, earlierSpeed) + speedAllowance
        }

        // A fix that reports more than a train's speed is believed.
        return max(fastTrainSpeed, speedErrorFactor * (fix.speed ?? 0))
    }
}

extension Fix {
    /// Whether the fix is valid, and recent enough to say where the phone is now.
    func isFresh(at now: Date) -> Bool {
        let acceptedAges = -FixFilter.clockSkewSeconds...FixFilter.oldestSeconds
        return isValid && acceptedAges.contains(now.since(time))
    }
}
