import Foundation

/// The path and query of a request's first line, such as `/v1/stories?q=old+city`, split and decoded for ``Request``.
struct RequestTarget {
    /// What a `+` stands for, which differs between a path and a query.
    private enum PlusSign {
        case literal
        case space
    }

    private static let slash = UInt8(ascii: "/")
    private static let percent = UInt8(ascii: "%")
    private static let plus = UInt8(ascii: "+")
    private static let largestASCII: UInt8 = 0x7F

    private(set) var path: [String] = []
    /// Whether the path ends with a slash, as "/" and "/reader/" do.
    let endsWithSlash: Bool
    private(set) var query: [(name: String, value: String)] = []

    /// Splits before it decodes, so that an escaped `/`, `&` or `=` separates nothing.
    init(_ bytes: [UInt8]) throws(HTTPError) {
        let questionMark = bytes.firstIndex(of: UInt8(ascii: "?")) ?? bytes.endIndex

        endsWithSlash = bytes[..<questionMark].last == Self.slash

        var segments = bytes[..<questionMark].split(separator: Self.slash)[...]
        if bytes.first != Self.slash {
            // A proxy may send the whole URL. Its first two segments are then the scheme and the host.
            segments = segments.dropFirst(2)
        }
        path.reserveCapacity(segments.count)
        for segment in segments {
            path.append(try Self.decode(segment, plusSign: .literal))
        }

        let parameters = bytes[questionMark...].dropFirst().split(separator: UInt8(ascii: "&"))
        query.reserveCapacity(parameters.count)
        for parameter in parameters {
            let rawName = parameter.prefix { $0 != UInt8(ascii: "=") }
            let rawValue = parameter.dropFirst(rawName.count + 1)
            let name = try Self.decode(rawName, plusSign: .space)
            let value = try Self.decode(rawValue, plusSign: .space)
            query.append((name, value))
        }
    }

    private static func decode(_ encoded: ArraySlice<UInt8>, plusSign: PlusSign) throws(HTTPError) -> String {
        // Most text needs neither decoding nor validating.
        let isPlainASCII = encoded.allSatisfy { $0 <= largestASCII && $0 != percent && $0 != plus }
        if isPlainASCII {
            return String(decoding: encoded, as: UTF8.self)
        }

        var bytes = Array(encoded)
        if plusSign == .space {
            bytes.replace([plus], with: [UInt8(ascii: " ")])
        }
        // A zero byte (`%00`) is valid UTF-8, but is refused. One reason is that PostgreSQL cannot store it in text.
        guard let text = removePercentEncoding(from: bytes), !text.utf8.contains(0) else {
            throw .malformed(explainFault(in: bytes))
        }
        return text
    }

    /// Nil if an escape is broken, or the text is not UTF-8.
    private static func removePercentEncoding(from bytes: [UInt8]) -> String? {
        // Foundation drops a byte order mark at the very start of a text, so "%EF%BB%BFabc" and "abc" would name the
        // same thing. An "x" is put in front to prevent that, and is removed again afterwards.
        let prefixed = String(validating: [UInt8(ascii: "x")] + bytes, as: UTF8.self)
        guard let decoded = prefixed?.removingPercentEncoding else { return nil }
        return String(decoding: decoded.utf8.dropFirst(), as: UTF8.self)
    }

    /// Says why some bytes could not be decoded.
    private static func explainFault(in bytes: [UInt8]) -> String {
        let brokenOrNullEscape = /%(?![0-9A-Fa-f]{2})|%00/.matchingSemantics(.unicodeScalar)
        if String(decoding: bytes, as: UTF8.self).contains(brokenOrNullEscape) {
            return "the address has a broken or null % escape"
        }
        return "the address is not UTF-8"
    }
}
