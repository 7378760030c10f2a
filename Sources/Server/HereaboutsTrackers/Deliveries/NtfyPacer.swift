import Foundation
import Synchronization

/// Keeps ``DeliveryJob`` within the rate limit of each ntfy server, which may ban a sender that goes on past it.
///
/// By default ntfy takes 60 messages at once, and then one every 5 seconds. A server may be set to take more, so the
/// pace drops only after a refusal.
final class NtfyPacer: Sendable {
    enum Turn {
        /// The message may be sent. ``finishTurn(at:rateLimitSeconds:now:)`` must follow.
        case granted
        case notBefore(Date)
        /// The server has as many messages under way as it may.
        case afterAnotherEnds
    }

    private struct ServerAddress: Hashable {
        let host: String?
        let port: Int?

        init(_ url: URL) {
            host = url.host
            port = url.port
        }
    }

    /// The pace of the messages to one server.
    private struct Pace {
        var sendingCount = 0
        var nextTurn = Date.distantPast
        /// Until this time, messages are spaced by `intervalSeconds`.
        var slowUntil = Date.distantPast
        /// The rest after the next refusal. It doubles at each in a row, since a day's quota does not come back in
        /// seconds.
        var restSeconds = intervalSeconds
        var restEnds = Date.distantPast

        mutating func takeTurn(now: Date) -> Turn {
            guard now >= nextTurn else { return .notBefore(nextTurn) }
            guard sendingCount < mostAtOnce else { return .afterAnotherEnds }
            sendingCount += 1
            if now < slowUntil {
                nextTurn = now + intervalSeconds
                slowUntil = now + recoverySeconds
            }
            return .granted
        }

        mutating func finishTurn(rateLimitSeconds: TimeInterval?, now: Date) {
            sendingCount -= 1
            // Messages that were sent together are refused together, and count as one refusal.
            guard now >= restEnds else { return }
            guard let rateLimitSeconds else {
                restSeconds = intervalSeconds
                return
            }
            restEnds = now + max(rateLimitSeconds, restSeconds)
            restSeconds = min(2 * restSeconds, recoverySeconds)
            nextTurn = restEnds
            slowUntil = restEnds + recoverySeconds
        }
    }

    /// All of these may be refused before the first refusal is heard.
    private static let mostAtOnce = 4
    private static let intervalSeconds = 5.0
    /// After this long with no message, the server's allowance is whole again.
    private static let recoverySeconds = 300.0

    private let paces = Mutex<[ServerAddress: Pace]>([:])

    /// Asks to send a message to a topic.
    func takeTurn(at url: URL, now: Date) -> Turn {
        paces.withLock { $0[ServerAddress(url), default: Pace()].takeTurn(now: now) }
    }

    /// - Parameter rateLimitSeconds: Nil unless the message was refused for the rate. Zero if the server did not say
    ///   how long to wait.
    func finishTurn(at url: URL, rateLimitSeconds: TimeInterval?, now: Date) {
        paces.withLock {
            $0[ServerAddress(url), default: Pace()].finishTurn(rateLimitSeconds: rateLimitSeconds, now: now)
        }
    }
}
