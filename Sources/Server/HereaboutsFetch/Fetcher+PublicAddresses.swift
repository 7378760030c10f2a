// Which IP addresses a `Fetcher` may connect to, unless it has been allowed private ones. The server fetches URLs that
// users type in, and this check keeps a user from making it connect to its own network. The ranges are those of IANA's
// registries of special-purpose addresses.
extension Fetcher {
    private static let ipv4ByteCount = 4
    private static let ipv6ByteCount = 16

    /// The prefixes of IPv6 addresses whose last four bytes are an IPv4 address. A connection to one reaches that IPv4
    /// address, so that is what must be checked.
    private static let prefixesThatEmbedIPv4: [[UInt8]] = [
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF],  // IPv4-mapped, ::ffff:0:0/96
        [0, 0x64, 0xFF, 0x9B, 0, 0, 0, 0, 0, 0, 0, 0],  // NAT64, 64:ff9b::/96
    ]

    /// The parts of IPv6's global range that are refused all the same. A tunnel's address has an IPv4 address inside
    /// it, which could be a private one.
    private static let reservedIPv6Prefixes: [[UInt8]] = [
        [0x20, 0x02],  // 6to4 tunnels, 2002::/16
        [0x20, 0x01, 0, 0],  // Teredo tunnels, 2001::/32
        [0x20, 0x01, 0x0D, 0xB8],  // Documentation, 2001:db8::/32
    ]

    /// The first byte of an address in IPv6's global unicast range, 2000::/3.
    private static let globalUnicastFirstByte: ClosedRange<UInt8> = 0x20...0x3F

    /// Whether an address is on the public internet. It has 4 bytes for IPv4 or 16 for IPv6, and any other is refused.
    package static func isPublic(_ address: [UInt8]) -> Bool {
        switch address.count {
        case ipv4ByteCount: isPublicIPv4(address)
        case ipv6ByteCount: isPublicIPv6(address)
        default: false
        }
    }

    private static func isPublicIPv4(_ address: [UInt8]) -> Bool {
        switch (address[0], address[1], address[2]) {
        case (0, _, _), (127, _, _): false  // This machine
        case (10, _, _), (172, 16...31, _), (192, 168, _): false  // Private networks
        case (100, 64...127, _): false  // Carrier-grade NAT
        case (169, 254, _): false  // Link-local, where clouds serve their machines' credentials
        case (192, 0, 0): false  // Protocol assignments
        case (192, 0, 2), (198, 51, 100), (203, 0, 113): false  // Documentation
        case (198, 18...19, _): false  // Benchmarking
        case (224..., _, _): false  // Multicast, reserved and broadcast
        default: true
        }
    }

    private static func isPublicIPv6(_ address: [UInt8]) -> Bool {
        if prefixesThatEmbedIPv4.contains(where: address.starts(with:)) {
            return isPublicIPv4(Array(address.suffix(ipv4ByteCount)))
        }
        let isReserved = reservedIPv6Prefixes.contains(where: address.starts(with:))
        return globalUnicastFirstByte.contains(address[0]) && !isReserved
    }
}
