import Foundation
import HereaboutsHTTP
import HereaboutsModel
import Synchronization

/// Allows each client a rate of requests, and ten seconds' worth at once.
final class RateLimiter: Sendable {
    private static let burst = Duration.seconds(10)
    private static let mostClients = 100_000

    private let perSecond: Int
    private let sparesThisMachine: Bool
    private let trustsProxy: Bool
    /// When each client's requests so far would have been over, had they come at the allowed rate.
    private let clients = Mutex<[String: ContinuousClock.Instant]>([:])

    /// Zero means no limit.
    init(perSecond: Int?, trustsProxy: Bool) {
        (self.perSecond, sparesThisMachine, self.trustsProxy) = (perSecond ?? 50, perSecond == nil, trustsProxy)
    }

    func client(of request: Request) -> String {
        let forwarded =
            trustsProxy ? request.header("x-forwarded-for")?.split(separator: ",").last?.trimmed.prefix(64) : nil
        return forwarded.map(String.init) ?? request.peer
    }

    func refusal(of request: Request, at now: ContinuousClock.Instant) -> HTTPError? {
        let client = client(of: request)
        guard perSecond > 0, !sparesThisMachine || client != "127.0.0.1" && client != "::1" else { return nil }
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
