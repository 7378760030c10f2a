import HereaboutsText

/// A request that has arrived whole.
package struct Request: Sendable {
    package let method: String
    /// The parts of the path, decoded.
    package let path: [String]
    package let query: [(name: String, value: String)]
    /// Names are in lower case.
    package let headers: [(name: String, value: String)]
    /// The address at the other end of the socket.
    package let peer: String
    package let isHTTP11: Bool
    /// The port that the server listens on.
    package var localPort = 0
    package var body: [UInt8] = []

    /// Refuses what libmicrohttpd 0.9 lets through, and a proxy in front might read another way.
    package init(
        method: String, target: [UInt8], isHTTP11: Bool, headers: [(name: String, value: String)], peer: String
    )
        throws(HTTPError)
    {
        (self.method, self.headers, self.peer) = (method, headers, peer)
        self.isHTTP11 = isHTTP11
        guard headers.allSatisfy({ !$0.name.isEmpty && $0.name.utf8.allSatisfy { $0 > 32 && $0 < 127 } }) else {
            throw .malformed("a header's name has a space or an odd character in it")
        }
        let values = { (name: String) in headers.filter { $0.name == name }.map(\.value) }
        let (hosts, lengths, codings) = (values("host").count, values("content-length"), values("transfer-encoding"))
        guard hosts == 1 || hosts == 0 && !isHTTP11 else { throw .malformed("a request needs exactly one Host header") }
        guard lengths.count + codings.count <= 1 else {
            throw .malformed("a request may have only one Content-Length or Transfer-Encoding header")
        }
        guard lengths.allSatisfy({ !$0.isEmpty && $0.utf8.allSatisfy(\.isDigit) }),
            codings.allSatisfy({ $0.lowercased() == "chunked" })
        else { throw .malformed("Content-Length must be a number, and Transfer-Encoding chunked") }

        let mark = target.firstIndex(of: UInt8(ascii: "?")) ?? target.endIndex
        var parts = target[..<mark].split(separator: UInt8(ascii: "/"))
        // A proxy may send the whole address.
        if target.first != UInt8(ascii: "/") { parts = Array(parts.dropFirst(2)) }
        path = try parts.map { part throws(HTTPError) in try Self.decode(part, plus: UInt8(ascii: "+")) }
        query = try target[mark...].dropFirst().split(separator: UInt8(ascii: "&")).map { pair throws(HTTPError) in
            let name = pair.prefix { $0 != UInt8(ascii: "=") }
            return (try Self.decode(name, plus: 32), try Self.decode(pair.dropFirst(name.count + 1), plus: 32))
        }
    }

    /// The last header of a name, which must be in lower case.
    package func header(_ name: String) -> String? { headers.last { $0.name == name }?.value }

    /// What follows a scheme, given in lower case, in the Authorization header.
    package func credentials(scheme: String) -> String? {
        let words = header("authorization")?.split(separator: " ") ?? []
        return words.count == 2 && words[0].lowercased() == scheme ? String(words[1]) : nil
    }

    package func cookie(_ name: String) -> String? {
        let pairs = headers.filter { $0.name == "cookie" }.flatMap { $0.value.split(separator: ";") }.map(\.trimmed)
        return pairs.first { $0.hasPrefix(name + "=") }.map { String($0.dropFirst(name.count + 1)) }
    }

    private static func decode(_ text: ArraySlice<UInt8>, plus: UInt8) throws(HTTPError) -> String {
        if text.allSatisfy({ $0 < 128 && $0 != UInt8(ascii: "%") && $0 != UInt8(ascii: "+") }) {
            return String(decoding: text, as: UTF8.self)
        }
        var (bytes, rest) = ([UInt8](), text)
        while let byte = rest.popFirst() {
            guard byte == UInt8(ascii: "%") else {
                bytes.append(byte == UInt8(ascii: "+") ? plus : byte)
                continue
            }
            let digits = rest.prefix(2)
            guard digits.count == 2, digits.allSatisfy({ $0 >= 48 }),
                let value = UInt8(String(decoding: digits, as: UTF8.self), radix: 16), value != 0
            else { throw .malformed("the address has a broken or null % escape") }
            bytes.append(value)
            rest = rest.dropFirst(2)
        }
        guard let decoded = String(validating: bytes, as: UTF8.self) else {
            throw .malformed("the address is not UTF-8")
        }
        return decoded
    }
}
