import Foundation

/// Why an ``HTTPServer`` could not start.
package struct ListenError: Error, CustomStringConvertible {
    package let description: String
}

/// A TCP socket that listens for ``HTTPServer``. It is opened here because libmicrohttpd, if it fails to open one
/// itself, does not say why.
struct ListeningSocket {
    /// How many connections may wait to be accepted.
    private static let backlog: Int32 = 1024

    // Swift imports `SOCK_STREAM` as an enumeration's value on Linux, and as a plain integer elsewhere.
    #if os(Linux)
        private static let streamType = Int32(SOCK_STREAM.rawValue)
    #else
        private static let streamType = SOCK_STREAM
    #endif

    /// The caller owns the descriptor, and must close it.
    let descriptor: Int32
    /// The port in use, which is the system's choice if port 0 was asked for.
    let port: Int

    /// Listens on `host`, which must be an IP address or `localhost`.
    init(host: String, port: Int) throws(ListenError) {
        let addresses = try Self.parse(host: host, port: port)
        defer { freeaddrinfo(addresses) }
        // The list has only one entry, since the host is numeric and one type of socket was asked for.
        let address = addresses.pointee

        // If this fails, the descriptor is -1, which makes `fcntl` fail below.
        let descriptor = socket(address.ai_family, Self.streamType, 0)
        // This lets a restarted server listen at once, while the old one's connections are still closing.
        var reusesAddress: Int32 = 1
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &reusesAddress, socklen_t(MemoryLayout<Int32>.size))

        // `FD_CLOEXEC` keeps programs that the server starts from inheriting the socket. `getsockname` overwrites the
        // address with the one that was bound, which has the real port.
        var addressSize = address.ai_addrlen
        guard fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0,
            bind(descriptor, address.ai_addr, addressSize) == 0,
            listen(descriptor, Self.backlog) == 0,
            getsockname(descriptor, address.ai_addr, &addressSize) == 0
        else {
            let cause = Self.explain(errorNumber: errno)
            close(descriptor)
            throw ListenError(description: "cannot listen on \(host), port \(port): \(cause)")
        }
        self.descriptor = descriptor
        self.port = SocketAddress(address.ai_addr).port
    }

    /// Turns an IP address and a port into the form that `bind` needs, without any DNS look-up. The caller frees the
    /// result with `freeaddrinfo`.
    private static func parse(host: String, port: Int) throws(ListenError) -> UnsafeMutablePointer<addrinfo> {
        var hints = addrinfo()
        hints.ai_flags = AI_NUMERICHOST | AI_PASSIVE
        hints.ai_socktype = streamType
        let numericHost = host == "localhost" ? "127.0.0.1" : host
        var addresses: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(numericHost, String(port), &hints, &addresses) == 0, let addresses else {
            throw ListenError(description: "\(host) is not an IP address, such as 127.0.0.1 or 0.0.0.0")
        }
        return addresses
    }

    private static func explain(errorNumber: Int32) -> String {
        if errorNumber == EADDRINUSE {
            return "it is in use. Choose another with --port"
        }
        return String(cString: strerror(errorNumber))
    }
}
