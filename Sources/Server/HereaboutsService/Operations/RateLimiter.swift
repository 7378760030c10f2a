import Foundation
import HereaboutsHTTP
import Synchronization

/// Allows each client a rate of requests, and ten seconds' worth at once.
final class RateLimiter: Sendable {
    private static let burst = Duration.seconds(10)
    private static let mostClients = 100_000

    private let perSecond: Int
    private let sparesThisMachine: Bool
    /// When each client's requests so far would have been over, had they come at the allowed rate.
    private let clients = Mutex<[String: ContinuousClock.Instant]>([:])

    /// Zero means no limit. Nil means the default, with no limit for this machine's own programs.
    init(perSecond: Int?) {
        self.perSecond = perSecond ?? 50
        sparesThisMachine = perSecond == nil
    }

    func refusal(of address: ClientAddress, at now: ContinuousClock.Instant) -> HTTPError? {
        guard perSecond > 0, !(sparesThisMachine && address.isLoopback) else { return nil }
        let client = address.key
        let isAllowed = clients.withLock { clients in
            // Forgetting is lenient for a moment, and bounds the memory.
            if clients.count >= Self.mostClients { clients = [:] }
            let end = max(clients[client] ?? now, now) + .seconds(1) / perSecond
            guard end <= now + Self.burst else { return false }
            clients[client] = end
            return true
        }
        return isAllowed
            ? nil
            : HTTPError(
                429, "rate_limited", "the limit is \(perSecond) requests a second", headers: [("Retry-After", "1")])
    }
}
