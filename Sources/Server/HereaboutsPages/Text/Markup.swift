import HereaboutsText

/// Some HTML or XML. Text that is interpolated into it is escaped, so users' text cannot become markup.
///
///     let heading: Markup = "<h1>\(story.title)</h1>"
///
/// Put every attribute's value in double quotes.
struct Markup: ExpressibleByStringInterpolation, Sendable {
    struct StringInterpolation: StringInterpolationProtocol {
        fileprivate var bytes: [UInt8] = []

        init(literalCapacity: Int, interpolationCount: Int) {
            bytes.reserveCapacity(literalCapacity)
        }

        mutating func appendLiteral(_ literal: StaticString) {
            literal.withUTF8Buffer { bytes += $0 }
        }

        mutating func appendInterpolation(_ text: String) {
            for scalar in text.unicodeScalars {
                switch scalar {
                case "&": bytes += "&amp;".utf8
                case "<": bytes += "&lt;".utf8
                case ">": bytes += "&gt;".utf8
                case "\"": bytes += "&quot;".utf8
                case "'": bytes += "&#39;".utf8
                case "\n", "\t": bytes += scalar.utf8
                // XML allows none of these, even escaped.
                case "\0"..<" ", "\u{FFFE}", "\u{FFFF}": bytes += " ".utf8
                default: bytes += scalar.utf8
                }
            }
        }

        mutating func appendInterpolation(_ number: Int) {
            bytes += String(number).utf8
        }

        /// Nil adds nothing.
        mutating func appendInterpolation(_ markup: Markup?) {
            bytes += markup?.bytes ?? []
        }

        mutating func appendInterpolation(_ parts: [Markup]) {
            for part in parts { bytes += part.bytes }
        }

        /// For the inside of a `<script type="application/json">`, where entities are not read and "</script" would end
        /// the element.
        mutating func appendInterpolation(script json: JSONValue) {
            for byte in json.bytes {
                if byte == UInt8(ascii: "<") { bytes += #"\u003c"#.utf8 } else { bytes.append(byte) }
            }
        }
    }

    let bytes: [UInt8]

    /// Only text that is written in the program can be taken as markup.
    init(stringLiteral literal: StaticString) {
        bytes = literal.withUTF8Buffer { Array($0) }
    }

    init(stringInterpolation interpolation: StringInterpolation) {
        bytes = interpolation.bytes
    }

    var text: String { String(decoding: bytes, as: UTF8.self) }
}
