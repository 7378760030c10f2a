import Foundation
import Synchronization

/// Keeps deliveries within the rate limit of each ntfy server, which may ban a sender that goes on past it.
///
/// By default ntfy takes 60 at once, and then one every 5 seconds. A server may be set to take more, so the pace drops
/// only after a refusal.
final class NtfyPacer: Sendable {
    private struct Server {
        var sending = 0
        var nextTurn = Date.distantPast
        /// Until then, messages go singly.
        var slowUntil = Date.distantPast
        /// Doubled at each refusal in a row, since a day's quota does not come back in seconds.
        var restSeconds = NtfyPacer.intervalSeconds
        var restEnds = Date.distantPast
    }

    /// All of these may be refused before the first refusal is heard.
    private static let mostAtOnce = 4
    private static let intervalSeconds = 5.0
    /// After this long with no message, the allowance is whole again.
    private static let recoverySeconds = 300.0

    private let servers = Mutex<[String: Server]>([:])

    /// Takes a turn and returns nil, or returns when to ask again. That is now if a message only has to finish first.
    func takeTurn(at url: URL, now: Date) -> Date? {
        servers.withLock { servers in
            var server = servers[Self.name(of: url), default: Server()]
            defer { servers[Self.name(of: url)] = server }
            guard now >= server.nextTurn else { return server.nextTurn }
            guard server.sending < Self.mostAtOnce else { return now }
            server.sending += 1
            if now < server.slowUntil {
                server.nextTurn = now + Self.intervalSeconds
                server.slowUntil = now + Self.recoverySeconds
            }
            return nil
        }
    }

    /// - Parameter pause: Given if the message was refused for the rate. Zero if the server did not say how long to wait.
    func finishTurn(at url: URL, pause: TimeInterval?, now: Date) {
        servers.withLock { servers in
            var server = servers[Self.name(of: url), default: Server()]
            defer { servers[Self.name(of: url)] = server }
            server.sending -= 1
            // Messages that were sent together are refused together, and count as one refusal.
            guard now >= server.restEnds else { return }
            guard let pause else {
                server.restSeconds = Self.intervalSeconds
                return
            }
            server.restEnds = now + max(pause, server.restSeconds)
            server.restSeconds = min(2 * server.restSeconds, Self.recoverySeconds)
            server.nextTurn = server.restEnds
            server.slowUntil = server.restEnds + Self.recoverySeconds
        }
    }

    private static func name(of url: URL) -> String { "\(url.host ?? ""):\(url.port ?? 0)" }
}
