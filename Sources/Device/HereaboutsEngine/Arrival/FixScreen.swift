import Foundation
import HereaboutsModel
import HereaboutsText

/// Decides which fixes to believe.
struct FixScreen: Equatable, Sendable, Codable {
    enum Verdict {
        case trusted
        /// Invalid, stale, or no newer than the last trusted fix.
        case unusable
        /// Too far from the last to believe alone. A second fix that agrees with it will be trusted.
        case wild
    }

    /// A new manager's first fix can be a cached one from the day before.
    static let oldestSeconds = 30.0
    /// Worse than this says nothing about a 100 m place, or about speed.
    static let worstAccuracyMeters = 500.0

    private(set) var last: Fix?
    private var doubted: Fix?

    mutating func screen(_ fix: Fix, at now: Date) -> Verdict {
        guard fix.isFresh(at: now), fix.accuracyMeters <= Self.worstAccuracyMeters,
            fix.time > max(last?.time ?? .distantPast, doubted?.time ?? .distantPast)
        else { return .unusable }
        if let last, !Self.follows(fix, last), !(doubted.map { Self.follows(fix, $0) } ?? false) {
            doubted = fix
            return .wild
        }
        (last, doubted) = (fix, nil)
        return .trusted
    }

    private static func follows(_ fix: Fix, _ earlier: Fix) -> Bool {
        let seconds = fix.time.since(earlier.time)
        // Over a short time the speeds at the ends bound the speed between. Over a long one, only a fast train's does.
        var limit = 90.0
        if seconds < 30, let speed = fix.speed, let earlierSpeed = earlier.speed {
            limit = 1.5 * max(speed, earlierSpeed) + 4
        }
        return fix.leastDistance(to: earlier) <= max(limit, 1.5 * (fix.speed ?? 0)) * seconds + 20
    }
}

extension Fix {
    /// The receiver's clock and the phone's can differ a little, so a fix may be a few seconds early.
    func isFresh(at now: Date) -> Bool {
        isValid && (-5...FixScreen.oldestSeconds).contains(now.since(time))
    }
}
