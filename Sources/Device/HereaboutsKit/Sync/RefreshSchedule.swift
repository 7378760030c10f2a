import Foundation
import HereaboutsText

/// The timing rules of ``PlaceSync``: when a download is due for a refresh, and when a failed one is retried.
struct RefreshSchedule {
    /// When to retry after a failure, with the count that decides the next delay.
    struct Retry {
        /// How many attempts in a row have failed.
        let failureCount: Int
        let time: Date
    }

    /// How long a download stays fresh, before jitter.
    private static let freshSeconds = 3 * 3600.0
    /// The retry delay is this, doubled for each failure in a row. The first delay is therefore a minute.
    private static let retryBaseSeconds = 30.0
    /// The delay stops doubling at this many failures, when it is about an hour.
    private static let maxFailureCount = 7
    /// Jitter multiplies each delay by a factor from this to 1.25.
    private static let smallestJitterFactor = 0.75

    /// Gives random numbers from 0 to 1, so that phones do not all come back to the host at the same moment.
    let jitter: () -> Double

    /// Whether a due time or retry time is still to come. Nil has nothing to wait for.
    ///
    /// A time that is further ahead than any delay here means that the clock has jumped back, and is not waited for.
    static func isInFuture(_ time: Date?, now: Date) -> Bool {
        guard let time else { return false }
        let plausibleDelays = 0..<2 * freshSeconds
        return plausibleDelays.contains(time.since(now))
    }

    /// Whether a download should join a round that is happening anyway. One that is halfway to being due does, which
    /// saves waking the radio for it later.
    ///
    /// - Parameter dueAt: Nil if the file has never been downloaded.
    static func isWorthRefreshing(dueAt: Date?, now: Date) -> Bool {
        let halfway = dueAt?.addingTimeInterval(-freshSeconds / 2)
        return !isInFuture(halfway, now: now)
    }

    /// Returns when a file that was checked just now is next due.
    func nextDueTime(after now: Date) -> Date {
        now + Self.freshSeconds * jitterFactor()
    }

    /// Counts one more failure, and returns when to retry, with exponential back-off.
    func retry(afterFailures previousCount: Int, at now: Date) -> Retry {
        // The count comes from a file, so it is clamped before any arithmetic.
        let count = min(max(previousCount, 0), Self.maxFailureCount - 1) + 1
        let delaySeconds = Self.retryBaseSeconds * pow(2, Double(count))
        return Retry(failureCount: count, time: now + delaySeconds * jitterFactor())
    }

    private func jitterFactor() -> Double {
        Self.smallestJitterFactor + jitter() / 2
    }
}
