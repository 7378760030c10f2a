import Foundation

/// Opens the TCP connection on which a client's ``TLSChannel`` runs.
enum TCPConnector {
    /// How many of a host's addresses are tried, one after the other. This limits the wait if none of them answers.
    private static let mostAddresses = 3
    /// How long each address has to accept the connection.
    private static let timeoutSeconds = 5

    /// Resolves a host's name afresh, and returns a connected socket, which the caller must close.
    static func openSocket(host: String, port: Int) throws(TransportError) -> Int32 {
        var hints = addrinfo()
        hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
        var firstAddress: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(host, "\(port)", &hints, &firstAddress) == 0, let firstAddress else {
            throw TransportError("its name could not be resolved")
        }
        defer { freeaddrinfo(firstAddress) }

        let addresses = sequence(first: firstAddress) { $0.pointee.ai_next }
        var lastErrorNumber: Int32 = 0
        for pointer in addresses.prefix(mostAddresses) {
            let address = pointer.pointee
            let descriptor = socket(address.ai_family, address.ai_socktype | Int32(SOCK_CLOEXEC.rawValue), 0)
            // `connect` has no timeout of its own, but obeys the socket's timeout for sending. When that runs out it
            // fails with EINPROGRESS, which is turned into the clearer ETIMEDOUT below.
            var timeout = timeval(tv_sec: timeoutSeconds, tv_usec: 0)
            setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &timeout, socklen_t(MemoryLayout<timeval>.size))
            if connect(descriptor, address.ai_addr, address.ai_addrlen) == 0 {
                return descriptor
            }
            lastErrorNumber = errno == EINPROGRESS ? ETIMEDOUT : errno
            close(descriptor)
        }
        throw TransportError(String(cString: strerror(lastErrorNumber)).lowercased())
    }
}
