import Foundation

/// The IP address and port in a C `sockaddr`, copied out as Swift values. The server reads its own port and each
/// client's address this way.
struct SocketAddress {
    /// Room for the longest IPv6 address, with the name of its interface.
    private static let hostCapacity = 64
    /// Room for five digits and the terminating zero, with some to spare.
    private static let portCapacity = 8

    /// Such as `192.0.2.1` or `::1`. Empty if the address could not be read.
    let host: String
    /// Zero if the address could not be read.
    let port: Int

    /// Reads an IPv4 or IPv6 address. The pointer is not kept. Nil counts as an address that cannot be read.
    init(_ address: UnsafePointer<sockaddr>?) {
        let family = Int32(address?.pointee.sa_family ?? 0)
        let size = family == AF_INET ? MemoryLayout<sockaddr_in>.size : MemoryLayout<sockaddr_in6>.size
        var hostBuffer = [CChar](repeating: 0, count: Self.hostCapacity)
        var portBuffer = [CChar](repeating: 0, count: Self.portCapacity)
        // The result is not checked. After a failure the buffers are still all zeros, and so read as empty.
        getnameinfo(
            address, socklen_t(size), &hostBuffer, socklen_t(Self.hostCapacity), &portBuffer,
            socklen_t(Self.portCapacity), NI_NUMERICHOST | NI_NUMERICSERV)
        host = Self.string(from: hostBuffer)
        port = Int(Self.string(from: portBuffer)) ?? 0
    }

    private static func string(from buffer: [CChar]) -> String {
        let bytes = buffer.prefix { $0 != 0 }.map(UInt8.init(bitPattern:))
        return String(decoding: bytes, as: UTF8.self)
    }
}
