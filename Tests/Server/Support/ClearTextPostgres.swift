import Foundation
import Synchronization

/// Plays a PostgreSQL server that has no TLS, so that a test can see whether a client goes on without encryption.
///
/// It listens on loopback, declines each request for encryption, and hangs up at the first message of a session.
final class ClearTextPostgres: Sendable {
    /// What the listening thread has seen. It is a separate object, so that the thread does not keep the server alive.
    private final class Observations: Sendable {
        let sawClearTextSession = Atomic(false)
    }

    /// The length of a request for encryption. Any longer message starts a session.
    private static let encryptionRequestBytes = 8
    /// The protocol's reply that declines encryption.
    private static let refusal = "N"

    let port: Int
    private let listener: Int32
    private let observations = Observations()

    init() throws {
        let socket = try LoopbackSocket.listen()
        listener = socket.descriptor
        port = socket.port
        Thread.detachNewThread { [listener, observations] in
            Self.acceptConnections(on: listener, observations)
        }
    }

    deinit {
        // This makes `accept` fail, which ends the thread.
        shutdown(listener, Int32(SHUT_RDWR))
    }

    /// Whether a client has started a session, and so sent its user's name, without TLS.
    var wasAddressedInTheClear: Bool { observations.sawClearTextSession.load(ordering: .acquiring) }

    private static func acceptConnections(on listener: Int32, _ observations: Observations) {
        defer { close(listener) }
        while true {
            let connection = accept(listener, nil, nil)
            guard connection >= 0 else { return }
            answer(connection, observations)
        }
    }

    private static func answer(_ connection: Int32, _ observations: Observations) {
        defer { close(connection) }
        var buffer = [UInt8](repeating: 0, count: 1024)
        while true {
            let byteCount = recv(connection, &buffer, buffer.count, 0)
            guard byteCount > 0 else { return }
            guard byteCount == encryptionRequestBytes else {
                observations.sawClearTextSession.store(true, ordering: .releasing)
                return
            }
            _ = send(connection, refusal, refusal.utf8.count, Int32(MSG_NOSIGNAL))
        }
    }
}
