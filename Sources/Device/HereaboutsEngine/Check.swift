import Foundation
import HereaboutsModel

/// One spell of being awake to find out where the reader is and how they are travelling.
///
/// A check ends as soon as there is nothing to wait for, since every second awake costs half a second of GPS.
struct Check: Equatable, Sendable, Codable {
    /// iOS grants about 25 seconds.
    static let longestSeconds = 25.0
    /// About how long the receiver takes.
    static let fixSeconds = 3.0
    /// How long a fix waits for Core Motion's history before it is judged without.
    static let recallSeconds = 2.0
    /// Bounds the cost of a receiver that fails at once, or keeps returning a cached fix.
    static let mostFailures = 3

    var deadline: Date
    var isAwaitingFix = false
    var isAwaitingActivities = false
    /// It waits only for the history, and takes no fix.
    var usesCachedFix: Bool?
    /// A fix that came before the history did.
    var parkedFix: Fix?
    /// The best untrusted position, to plan from if nothing better comes.
    var roughFix: Fix?
    var failures = 0
    var hasJudged = false
    /// When to take another fix.
    var nextFix: Date?
    /// The reader may be about to get out of a vehicle, so the first steps are worth a fix.
    var isListeningForSteps = false
    /// Place regions whose entry is waiting to be confirmed.
    var entered: [Region] = []

    init(at now: Date) {
        deadline = now + Self.longestSeconds
    }

    func hasTimeForFix(at time: Date) -> Bool { time + Self.fixSeconds <= deadline }
}
