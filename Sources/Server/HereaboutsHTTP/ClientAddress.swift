import Foundation
import HereaboutsText

/// Who sent a request, as far as its connection and a trusted proxy say.
package struct ClientAddress: Sendable {
    /// The same for all of one client's requests: its IPv4 address, or the /64 network of its IPv6 address.
    package let key: String
    /// False if the address may be that of a proxy, and so stand for everybody.
    package let isDistinct: Bool
    /// Whether the address is this machine's.
    package let isLoopback: Bool

    /// - Parameter trustsEveryPeer: Whether to believe the headers of a proxy on another machine. One on this machine is
    ///   always believed.
    package init(of request: Request, trustsEveryPeer: Bool) {
        let peer = IPAddress(request.peer)
        let isTrusted = trustsEveryPeer || peer?.isLoopback == true
        let forwarded = isTrusted ? Self.forwardedAddresses(in: request) : []
        let outsideKeys = Set(forwarded.filter { !$0.isPrivate }.map(\.key))
        guard outsideKeys.count <= 1 else {
            // The client has sent a header of its own beside the proxy's, and there is no telling which is which.
            key = "disputed"
            isDistinct = false
            isLoopback = false
            return
        }
        let address = forwarded.first { !$0.isPrivate } ?? forwarded.first ?? peer
        key = address?.key ?? request.peer
        isLoopback = address?.isLoopback ?? false
        // A private address is usually a proxy's, or a container's gateway.
        let isOutside = address?.isPrivate == false
        isDistinct = isOutside && (!forwarded.isEmpty || !isTrusted)
    }

    /// Whether the request came straight from this machine or its private network, with no sign of a proxy.
    package static func isDirectAndPrivate(_ request: Request) -> Bool {
        let hasProxyHeader = proxyHeaders.contains { request.header($0) != nil }
        // Unless it is told otherwise, nginx adds no header and speaks HTTP/1.0.
        return IPAddress(request.peer)?.isPrivate == true && !hasProxyHeader && request.isHTTP11
    }

    private static let proxyHeaders = ["x-forwarded-for", "x-real-ip", "forwarded"]

    /// The client's address according to each header that gives one.
    private static func forwardedAddresses(in request: Request) -> [IPAddress] {
        proxyHeaders.compactMap { name in
            guard var hops = request.header(name)?.split(separator: ",") else { return nil }
            if name == "forwarded" { hops = hops.map { $0.lowercased().firstMatch(of: /for="?([^;"]*)/)?.1 ?? "" } }
            return client(among: hops)
        }
    }

    /// Each proxy adds its client to the end of the list, and the site's own proxies have private addresses. What stands
    /// before the last outside address may be the client's own invention.
    private static func client(among hops: [Substring]) -> IPAddress? {
        var lastPrivate: IPAddress?
        for hop in hops.reversed() {
            guard let address = IPAddress(withoutPort(hop.trimmed)) else { break }
            guard address.isPrivate else { return address }
            if !address.isLoopback { lastPrivate = lastPrivate ?? address }
        }
        return lastPrivate
    }

    private static func withoutPort(_ hop: String) -> String {
        if hop.hasPrefix("[") { return String(hop.dropFirst().prefix { $0 != "]" }) }
        let parts = hop.split(separator: ":", omittingEmptySubsequences: false)
        // With more colons it is a bare IPv6 address.
        return parts.count == 2 ? String(parts[0]) : hop
    }
}

private struct IPAddress {
    /// What stands before an IPv4 address that is written as IPv6.
    private static let mappedPrefix = [UInt8](repeating: 0, count: 10) + [255, 255]
    private static let loopback6 = [UInt8](repeating: 0, count: 15) + [1]
    /// A home or a phone is given a whole /64, and can use any address in it.
    private static let networkBytes = 8

    /// Four or sixteen.
    private let bytes: [UInt8]

    init?(_ text: String) {
        var buffer = [UInt8](repeating: 0, count: 16)
        if inet_pton(AF_INET, text, &buffer) == 1 {
            bytes = Array(buffer.prefix(4))
        } else if inet_pton(AF_INET6, String(text.prefix { $0 != "%" }), &buffer) == 1 {
            bytes = buffer.starts(with: Self.mappedPrefix) ? Array(buffer.suffix(4)) : buffer
        } else {
            return nil
        }
    }

    var isLoopback: Bool { bytes.count == 4 ? bytes[0] == 127 : bytes == Self.loopback6 }

    /// Whether it is of this machine or a private network: RFC 1918, 3927, 4193 or 6598.
    var isPrivate: Bool {
        let isIPv4 = bytes.count == 4
        return switch (bytes[0], bytes[1]) {
        case (10, _), (172, 16...31), (192, 168), (169, 254), (100, 64...127): isIPv4
        case (0xFC...0xFD, _), (0xFE, 0x80...0xBF): !isIPv4
        default: isLoopback
        }
    }

    var key: String { Data(bytes.prefix(Self.networkBytes)).base64EncodedString() }
}
