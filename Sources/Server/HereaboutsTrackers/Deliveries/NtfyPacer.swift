import Foundation
import Synchronization

/// Keeps ``DeliveryJob`` within the rate limit of each ntfy server. ntfy is a service that turns HTTP requests into
/// notifications on a phone, and it may ban a sender that keeps passing its limit.
///
/// By default ntfy takes a burst of 60 messages, and then one every 5 seconds. Some servers are configured to allow
/// more, so the pacer sends at full speed until a message is refused. It then *rests*, sending nothing for a while, and
/// afterwards keeps to one message every 5 seconds.
final class NtfyPacer: Sendable {
    enum Turn {
        /// The message may be sent. ``finishTurn(at:rateLimitSeconds:now:)`` must follow.
        case granted
        /// The message must wait until this time.
        case notBefore(Date)
        /// As many messages are on their way to the server as are allowed at once, so one of them must finish first.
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
        /// No message may be sent before this time.
        var nextTurn = Date.distantPast
        /// Until this time, messages are spaced by `intervalSeconds`.
        var slowUntil = Date.distantPast
        /// How long to rest after the next refusal. It doubles with each refusal in a row, since the server may also
        /// have a daily quota, which a short rest will not restore.
        var restSeconds = intervalSeconds
        /// When the latest rest ends or ended.
        var restEnds = Date.distantPast

        mutating func takeTurn(now: Date) -> Turn {
            guard now >= nextTurn else { return .notBefore(nextTurn) }
            guard sendingCount < mostAtOnce else { return .afterAnotherEnds }
            sendingCount += 1
            if now < slowUntil {
                nextTurn = now + intervalSeconds
                // The server allows one more message in each interval, and this message uses that up. No allowance
                // builds up for a burst, so the slow pace is extended.
                slowUntil = now + recoverySeconds
            }
            return .granted
        }

        mutating func finishTurn(rateLimitSeconds: TimeInterval?, now: Date) {
            sendingCount -= 1
            // An answer that comes during a rest is to a message that was sent before it. Such messages are refused
            // together, and count as one refusal.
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

    /// How many messages may be on their way to one server at once. It is small because all of them may be refused
    /// before the pacer hears of the first refusal.
    private static let mostAtOnce = 4
    private static let intervalSeconds = 5.0
    /// After this long with no message, the server allows a whole burst again: 60 messages at 5 seconds each. It is
    /// also the limit to which `restSeconds` doubles.
    private static let recoverySeconds = 300.0

    private let paces = Mutex<[ServerAddress: Pace]>([:])

    /// Asks to send a message to a URL. All URLs with the same host and port share one pace.
    func takeTurn(at url: URL, now: Date) -> Turn {
        paces.withLock { $0[ServerAddress(url), default: Pace()].takeTurn(now: now) }
    }

    /// Reports that a message whose turn was granted is no longer on its way.
    ///
    /// - Parameter rateLimitSeconds: How long the server asked us to wait, or zero if it refused the message for its
    ///   rate limit and did not say. Nil if the message was not refused for that reason.
    func finishTurn(at url: URL, rateLimitSeconds: TimeInterval?, now: Date) {
        paces.withLock {
            $0[ServerAddress(url), default: Pace()].finishTurn(rateLimitSeconds: rateLimitSeconds, now: now)
        }
    }
}
