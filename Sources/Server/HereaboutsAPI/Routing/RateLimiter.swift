import Foundation
import HereaboutsHTTP
import Synchronization

/// Limits how many requests a second each client may make. ``API`` asks it about every request.
///
/// A client that has been quiet may send a burst: at 50 a second, it may send 500 (ten seconds' worth) at once.
///
/// This is the generic cell rate algorithm, which stores just one instant for each client. Each request moves that
/// instant later, by 1/50 of a second at that rate. A request is refused if it would move the instant more than ten
/// seconds into the future.
final class RateLimiter: Sendable {
    /// How much of a client's allowance one request uses.
    enum Cost {
        case full
        /// For a page's scripts, styles and tiles of the base map. One load of the newsroom's web app fetches over
        /// 100 of those, and a whole newsroom may share one IP address.
        case oneTenth

        /// How many requests of this cost use as much allowance as one full request.
        var requestsPerFullRequest: Int { self == .oneTenth ? 10 : 1 }
    }

    private static let defaultPerSecond = 50
    private static let burst = Duration.seconds(10)
    /// When this many clients are remembered, all are forgotten.
    private static let mostClients = 100_000

    private let perSecond: Int
    /// Whether requests from this machine are exempt from the limit.
    private let exemptsLoopback: Bool
    /// For each client, when its whole allowance will be available again. The key stands for the client's IPv4 address,
    /// or for the first 64 bits of its IPv6 address.
    private let refillTimesByClient = Mutex<[String: ContinuousClock.Instant]>([:])

    /// - Parameter perSecond: Zero means no limit. Nil means the default, with no limit for this machine's own
    ///   programs.
    init(perSecond: Int?) {
        self.perSecond = perSecond ?? Self.defaultPerSecond
        exemptsLoopback = perSecond == nil
    }

    /// Counts a request. Returns the error to answer it with, or nil if it is allowed.
    func refusal(of client: ClientAddress, cost: Cost, at now: ContinuousClock.Instant) -> HTTPError? {
        if perSecond <= 0 || (exemptsLoopback && client.isLoopback) { return nil }
        let allowanceUsed = Duration.seconds(1) / perSecond / cost.requestsPerFullRequest
        let isAllowed = refillTimesByClient.withLock { refillTimes in
            // This bounds the memory. Its only cost is that every client may send a fresh burst.
            if refillTimes.count >= Self.mostClients { refillTimes = [:] }
            let refillTime = max(refillTimes[client.key] ?? now, now) + allowanceUsed
            guard refillTime <= now + Self.burst else { return false }
            refillTimes[client.key] = refillTime
            return true
        }
        if isAllowed { return nil }
        return HTTPError(
            429, "rate_limited", "the limit is \(perSecond) requests a second", headers: [("Retry-After", "1")])
    }
}
