import Foundation
import HereaboutsModel

/// Turns the HTML in feeds and maps into the plain text that an alert can show.
enum HTML {
    private static let entities: [String: UnicodeScalar] = {
        // These are U+00A0 to U+00FF, in order.
        let latin = """
            nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute \
            micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig \
            Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash \
            Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
            ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc \
            uuml yacute thorn yuml
            """
        let others: [String: UnicodeScalar] = [
            "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'", "lsquo": "‘", "rsquo": "’", "ldquo": "“",
            "rdquo": "”",
            "sbquo": "‚", "bdquo": "„", "ndash": "–", "mdash": "—", "hellip": "…", "bull": "•", "euro": "€",
            "trade": "™",
            "prime": "′", "Prime": "″", "oelig": "œ", "OElig": "Œ", "scaron": "š", "Scaron": "Š", "ensp": " ",
            "emsp": " ", "thinsp": " ",
        ]
        return others.merging(
            zip(latin.split(separator: " ").map(String.init), (UInt8(160)...255).map(UnicodeScalar.init))
        ) { $1 }
    }()
    private static let inline: Set<Substring> = [
        "a", "b", "i", "u", "em", "strong", "span", "sup", "sub", "abbr", "code",
    ]

    /// What stands after an "&", if it is like `#8217;` or `#x2019;`.
    static func numericEntity(in bytes: ArraySlice<UInt8>) -> (scalar: UnicodeScalar, length: Int)? {
        guard bytes.first == UInt8(ascii: "#"), let end = bytes.prefix(10).firstIndex(of: UInt8(ascii: ";")) else {
            return nil
        }
        let isHex = bytes.dropFirst().first == UInt8(ascii: "x")
        let digits = bytes[..<end].dropFirst(isHex ? 2 : 1)
        guard digits.first ?? 0 >= 48,
            let value = UInt32(String(decoding: digits, as: UTF8.self), radix: isHex ? 16 : 10),
            value > 0, value != 0xFFFE, value != 0xFFFF, let scalar = UnicodeScalar(value)
        else { return nil }
        return (scalar, end - bytes.startIndex + 1)
    }

    /// Leaves alone all that is not an entity, markup too.
    static func decodingEntities(_ text: String) -> String {
        guard text.utf8.contains(UInt8(ascii: "&")) else { return text }
        var (decoded, rest) = ([UInt8](), Array(text.utf8)[...])
        while let byte = rest.popFirst() {
            guard byte == UInt8(ascii: "&"), let entity = numericEntity(in: rest) ?? namedEntity(in: rest) else {
                decoded.append(byte)
                continue
            }
            decoded += String(entity.scalar).utf8
            rest = rest.dropFirst(entity.length)
        }
        return String(decoding: decoded, as: UTF8.self)
    }

    /// Without tags, scripts or runs of space, and cut at a word if it is longer than `limit`.
    static func text(of html: String, limit: Int = 300) -> String {
        var (plain, rest) = ([UInt8](), Array(html.utf8.prefix(200_000))[...])
        var hiddenUntil: Substring?
        while let byte = rest.popFirst(), plain.count < 20 * limit {
            // "a < b" has no tag in it.
            guard byte == UInt8(ascii: "<"), let next = rest.first,
                next | 32 >= 97 && next | 32 <= 122 || next == 47 || next == 33
            else {
                if hiddenUntil == nil { plain.append(byte) }
                continue
            }
            let end = rest.firstIndex(of: UInt8(ascii: ">")) ?? rest.endIndex
            let tag = String(decoding: rest[..<end].prefix(12), as: UTF8.self).lowercased()
            let name = tag.drop { $0 == "/" }.prefix(while: \.isLetter)
            if ["script", "style", "figcaption"].contains(name), hiddenUntil == nil || hiddenUntil == name {
                hiddenUntil = next == 47 ? nil : name
            }
            if !inline.contains(name) { plain.append(32) }
            rest = rest[end...].dropFirst()
        }
        return shortened(decodingEntities(String(decoding: plain, as: UTF8.self)), to: limit)
    }

    static func shortened(_ text: String, to limit: Int) -> String {
        let line = text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
        guard line.unicodeScalars.count > limit else { return line }
        let start = Substring(line.unicodeScalars.prefix(limit - 1))
        return (start.lastIndex(of: " ").map { start[..<$0] } ?? start) + "…"
    }

    private static func namedEntity(in bytes: ArraySlice<UInt8>) -> (scalar: UnicodeScalar, length: Int)? {
        guard let end = bytes.prefix(8).firstIndex(of: UInt8(ascii: ";")) else { return nil }
        return entities[String(decoding: bytes[..<end], as: UTF8.self)].map { ($0, end - bytes.startIndex + 1) }
    }
}
