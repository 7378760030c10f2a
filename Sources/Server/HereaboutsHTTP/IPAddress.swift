import Foundation

/// An IPv4 or IPv6 address, with what ``ClientAddress`` needs to know about one.
struct IPAddress {
    private static let ipv4ByteCount = 4
    private static let ipv6ByteCount = 16
    /// `::ffff:`, which stands before an IPv4 address that is written as IPv6.
    private static let ipv4MappedPrefix: [UInt8] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF]
    /// Every address in 127.0.0.0/8 is this machine's.
    private static let ipv4LoopbackNetwork: UInt8 = 127
    /// `::1`.
    private static let ipv6Loopback: [UInt8] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    /// The first 8 bytes of an IPv6 address are its /64 network. A home or a phone is given a whole such network, and
    /// can use any address in it.
    private static let ipv6NetworkByteCount = 8

    /// Four bytes for IPv4, even if it was written as IPv6, and otherwise sixteen.
    private let bytes: [UInt8]

    /// Nil if the text is not an IP address. An IPv6 address may end in an interface, as `fe80::1%eth0` does.
    init?(_ text: String) {
        var buffer = [UInt8](repeating: 0, count: Self.ipv6ByteCount)
        if inet_pton(AF_INET, text, &buffer) == 1 {
            bytes = Array(buffer.prefix(Self.ipv4ByteCount))
            return
        }
        let withoutInterface = String(text.prefix { $0 != "%" })
        guard inet_pton(AF_INET6, withoutInterface, &buffer) == 1 else { return nil }
        let isMappedIPv4 = buffer.starts(with: Self.ipv4MappedPrefix)
        bytes = isMappedIPv4 ? Array(buffer.suffix(Self.ipv4ByteCount)) : buffer
    }

    /// Whether the address is this machine's.
    var isLoopback: Bool {
        isIPv4 ? bytes[0] == Self.ipv4LoopbackNetwork : bytes == Self.ipv6Loopback
    }

    /// Whether the address is this machine's, or on a private network. Such an address is usually that of a proxy or a
    /// gateway, so it does not identify one client.
    var isPrivate: Bool {
        isLoopback || (isIPv4 ? isPrivateIPv4 : isPrivateIPv6)
    }

    /// Text that is the same for all the addresses of one client: a whole IPv4 address, or an IPv6 address's network.
    var clientKey: String {
        // An IPv4 address has only four bytes, so the prefix is all of it.
        Data(bytes.prefix(Self.ipv6NetworkByteCount)).base64EncodedString()
    }

    private var isIPv4: Bool { bytes.count == Self.ipv4ByteCount }

    private var isPrivateIPv4: Bool {
        switch (bytes[0], bytes[1]) {
        case (10, _), (172, 16...31), (192, 168): true  // Private networks, RFC 1918
        case (169, 254): true  // Link-local, RFC 3927
        case (100, 64...127): true  // Carrier-grade NAT, RFC 6598
        default: false
        }
    }

    private var isPrivateIPv6: Bool {
        switch (bytes[0], bytes[1]) {
        case (0xFC...0xFD, _): true  // Unique local, RFC 4193
        case (0xFE, 0x80...0xBF): true  // Link-local, RFC 4291
        default: false
        }
    }
}
