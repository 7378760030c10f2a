import Foundation

/// The system calls that open a TCP socket on 127.0.0.1. The caller closes the descriptor that it is given.
enum LoopbackSocket {
    private static let addressLength = socklen_t(MemoryLayout<sockaddr_in>.size)

    /// Returns the descriptor of a socket that is connected to a port.
    static func connect(to port: Int) throws -> Int32 {
        let descriptor = makeSocket()
        var address = makeAddress(port: port)
        let status = withGenericPointer(to: &address) { Foundation.connect(descriptor, $0, addressLength) }
        guard status == 0 else {
            close(descriptor)
            throw POSIXError(.ECONNREFUSED)
        }
        return descriptor
    }

    /// Listens on a port that the system chooses.
    static func listen() throws -> (descriptor: Int32, port: Int) {
        let backlog: Int32 = 8
        let descriptor = makeSocket()
        var address = makeAddress(port: 0)
        var length = addressLength
        let isListening = withGenericPointer(to: &address) { pointer in
            guard bind(descriptor, pointer, length) == 0 else { return false }
            guard Foundation.listen(descriptor, backlog) == 0 else { return false }
            // This fills in the port that was chosen.
            return getsockname(descriptor, pointer, &length) == 0
        }
        guard isListening else {
            close(descriptor)
            throw POSIXError(.EADDRINUSE)
        }
        return (descriptor, Int(UInt16(bigEndian: address.sin_port)))
    }

    /// The socket is closed on `exec`, so that the programs that other tests start do not hold it open.
    private static func makeSocket() -> Int32 {
        socket(AF_INET, Int32(SOCK_STREAM.rawValue) | Int32(SOCK_CLOEXEC.rawValue), 0)
    }

    private static func makeAddress(port: Int) -> sockaddr_in {
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = UInt16(port).bigEndian
        address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
        return address
    }

    /// Lends an IPv4 address as the `sockaddr` that the system calls take.
    private static func withGenericPointer<Value>(
        to address: inout sockaddr_in, _ body: (UnsafeMutablePointer<sockaddr>) -> Value
    ) -> Value {
        withUnsafeMutablePointer(to: &address) { $0.withMemoryRebound(to: sockaddr.self, capacity: 1, body) }
    }
}
