import Foundation

/// A plain TCP connection to a test's server, on which one HTTP request is written byte for byte.
///
/// An HTTP library would tidy up the requests that tests get wrong on purpose. Most tests use ``Client``, which writes
/// a correct request on one of these.
final class RawConnection {
    /// How long a read waits, so that a server that hangs fails its test and does not stall the run.
    private static let timeoutSeconds = 60

    private let socket: Int32

    init(port: Int) throws {
        socket = try LoopbackSocket.connect(to: port)
        var timeout = timeval(tv_sec: Self.timeoutSeconds, tv_usec: 0)
        setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, socklen_t(MemoryLayout<timeval>.size))
    }

    deinit { close(socket) }

    func write(_ text: String) { write(Array(text.utf8)) }

    /// A failure is ignored, since a server may answer a bad request and hang up before all of it is sent.
    func write(_ bytes: [UInt8]) { _ = send(socket, bytes, bytes.count, Int32(MSG_NOSIGNAL)) }

    /// Reads the response, until the server closes the connection.
    func answer() throws -> Answer {
        var received = Data()
        var buffer = [UInt8](repeating: 0, count: 64 * 1024)
        while true {
            let byteCount = recv(socket, &buffer, buffer.count, 0)
            guard byteCount > 0 else { return try Answer(parsing: received) }
            received += buffer[..<byteCount]
        }
    }
}
