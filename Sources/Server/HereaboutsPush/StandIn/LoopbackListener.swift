import Foundation

/// The TCP socket on which ``APNsStandIn``, the tests' imitation of Apple's push service, listens. It is on 127.0.0.1,
/// at a port that the system chooses.
struct LoopbackListener: Sendable {
    /// How many connections may wait to be accepted.
    private static let backlog: Int32 = 64
    /// The longest that ``nextConnection()`` waits. It is short, so that the caller soon notices being told to stop.
    private static let waitMilliseconds: Int32 = 50

    let port: Int
    private let descriptor: Int32

    init() throws(TransportError) {
        // CLOEXEC, here and on each connection, keeps child processes from inheriting the socket and holding it open.
        let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        // The port is left as 0, which asks the system for a free one.
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
        var addressSize = socklen_t(MemoryLayout<sockaddr_in>.size)

        let isListening = withUnsafeMutablePointer(to: &address) { pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { genericAddress in
                guard bind(descriptor, genericAddress, addressSize) == 0 else { return false }
                guard listen(descriptor, Self.backlog) == 0 else { return false }
                // This writes the chosen port into the address.
                return getsockname(descriptor, genericAddress, &addressSize) == 0
            }
        }
        guard isListening else { throw TransportError("the stand-in for APNs could not listen") }
        self.descriptor = descriptor
        port = Int(UInt16(bigEndian: address.sin_port))
    }

    /// Waits briefly for a connection, and returns its socket, which the caller must close. Nil if none came.
    func nextConnection() -> Int32? {
        var watched = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
        guard poll(&watched, 1, Self.waitMilliseconds) > 0 else { return nil }
        let connection = accept(descriptor, nil, nil)
        guard connection >= 0 else { return nil }
        _ = fcntl(connection, F_SETFD, FD_CLOEXEC)
        return connection
    }

    func stopListening() {
        close(descriptor)
    }
}
