import Foundation
import HereaboutsText
import Synchronization

/// One open connection, and how long its client has left to finish what it is doing.
///
/// libmicrohttpd's own timeout starts again at every byte, so a client that trickles would never meet it.
final class Peer: Sendable {
    enum Phase {
        case idle, sending, receiving
        /// The server is at work, and the client owes nothing.
        case waiting
        /// The client was refused, so whatever else it sent must not be acted on.
        case closed
    }

    let address: String
    private let socket: Int32
    private let state = Mutex((phase: Phase.idle, since: ContinuousClock.now))

    init(socket: Int32, address: String) {
        (self.socket, self.address) = (socket, address)
    }

    var isIdle: Bool { state.withLock { $0.phase == .idle } }

    /// False if the connection has been closed, which is final.
    @discardableResult
    func begin(_ phase: Phase) -> Bool {
        state.withLock { state in
            guard state.phase != .closed else { return false }
            state = (phase, .now)
            return true
        }
    }

    /// Closes the connection if its client is out of time, and returns the refusal if one was sent.
    func enforce(_ limits: HTTPServer.Limits) -> HTTPError? {
        // One step under the lock, so that a request is either refused or answered, and never both.
        let overdue = state.withLock { state -> Phase? in
            let (phase, limit) = (state.phase, state.phase == .sending ? limits.requestTime : limits.idleTime)
            guard phase != .waiting, phase != .closed, state.since.duration(to: .now) > limit else { return nil }
            state.phase = .closed
            return phase
        }
        guard let phase = overdue else { return nil }
        let error =
            phase == .sending
            ? HTTPError(408, "too_slow", "the request did not arrive within \(limits.requestTime)") : nil
        hangUp(saying: error)
        return error
    }

    /// Writes to the socket itself, since the library cannot answer in the middle of a request.
    func hangUp(saying error: HTTPError?) {
        begin(.closed)
        if let error {
            let (response, body) = (Response(error), Response(error).body)
            let headers = response.headers + [("Content-Length", "\(body.count)"), ("Connection", "close")]
            let head = "HTTP/1.1 \(error.status) Refused\r\n" + headers.map { "\($0): \($1)\r\n" }.joined() + "\r\n"
            _ = send(socket, Array(head.utf8) + body, head.utf8.count + body.count, Int32(MSG_NOSIGNAL | MSG_DONTWAIT))
        }
        shutdown(socket, Int32(SHUT_RDWR))
    }
}
