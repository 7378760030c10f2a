import Foundation

/// Why the server could not start.
package struct ListenError: Error, CustomStringConvertible {
    package let description: String
}

/// A listening socket. It is opened here because libmicrohttpd does not say why it failed to.
struct Listener {
    let socket: Int32
    let port: Int

    init(host: String, port: Int) throws(ListenError) {
        var (hints, found) = (addrinfo(), UnsafeMutablePointer<addrinfo>?.none)
        (hints.ai_flags, hints.ai_socktype) = (AI_NUMERICHOST | AI_PASSIVE, Self.stream)
        guard getaddrinfo(host == "localhost" ? "127.0.0.1" : host, String(port), &hints, &found) == 0,
            let address = found?.pointee
        else {
            throw ListenError(description: "\(host) is not an IP address, such as 127.0.0.1 or 0.0.0.0")
        }
        defer { freeaddrinfo(found) }
        let socket = Foundation.socket(address.ai_family, Self.stream, 0)
        var (yes, size) = (Int32(1), address.ai_addrlen)
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, socklen_t(MemoryLayout<Int32>.size))
        guard fcntl(socket, F_SETFD, FD_CLOEXEC) == 0, bind(socket, address.ai_addr, size) == 0,
            listen(socket, 1024) == 0,
            getsockname(socket, address.ai_addr, &size) == 0
        else {
            let cause =
                errno == EADDRINUSE ? "it is in use. Choose another with --port" : String(cString: strerror(errno))
            close(socket)
            throw ListenError(description: "cannot listen on \(host), port \(port): \(cause)")
        }
        (self.socket, self.port) = (socket, Self.name(of: address.ai_addr).port)
    }

    static func name(of address: UnsafePointer<sockaddr>?) -> (host: String, port: Int) {
        var (host, port) = ([CChar](repeating: 0, count: 64), [CChar](repeating: 0, count: 8))
        let size =
            Int32(address?.pointee.sa_family ?? 0) == AF_INET
            ? MemoryLayout<sockaddr_in>.size : MemoryLayout<sockaddr_in6>.size
        getnameinfo(address, socklen_t(size), &host, 64, &port, 8, NI_NUMERICHOST | NI_NUMERICSERV)
        let text = { (letters: [CChar]) in
            String(decoding: letters.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
        }
        return (text(host), Int(text(port)) ?? 0)
    }

    #if os(Linux)
        private static let stream = Int32(SOCK_STREAM.rawValue)
    #else
        private static let stream = SOCK_STREAM
    #endif
}
