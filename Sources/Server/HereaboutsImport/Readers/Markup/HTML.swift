import CLibXML
import Foundation
import HereaboutsText

/// Turns the HTML in feeds and maps into the plain text that an alert can show, with libxml2.
enum HTML {
    /// These break no word.
    private static let inline: Set = [
        "a", "b", "i", "u", "em", "strong", "span", "sup", "sub", "abbr", "code", "font", "small", "mark", "cite",
    ]
    private static let hidden: Set = ["script", "style", "figcaption", "head", "noscript", "iframe", "template"]
    /// A cell with one of these, or with a link, is markup. Any other "<" in it may be what its writer meant.
    private static let formatting: Set = [
        "p", "br", "div", "span", "b", "i", "em", "strong", "ul", "li", "h1", "h2", "h3", "h4", "table", "font",
        "sub", "sup", "cite", "u", "code", "abbr", "small", "mark", "!--",
    ]
    /// A blurb is from the start of a post, so the rest need not be parsed.
    private static let longestParsedBytes = 200_000
    private static let longestEntityName = 9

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
        var decoded: [UInt8] = []
        var rest = Array(text.utf8)[...]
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

    /// Without tags, comments, scripts or runs of space, and cut at a word if it is longer than `limit`.
    static func text(of html: String, limit: Int = 300) -> String { shortened(allText(of: html), to: limit) }

    /// Without tags, comments or scripts.
    static func allText(of html: String) -> String {
        let start = String(decoding: html.utf8.prefix(longestParsedBytes), as: UTF8.self)
        guard start.utf8.contains(UInt8(ascii: "<")) else { return decodingEntities(start) }
        LibXML.prepare()
        let page = "<body>" + start
        let options = HTML_PARSE_RECOVER.rawValue | HTML_PARSE_NONET.rawValue | HTML_PARSE_IGNORE_ENC.rawValue
        guard let document = htmlReadMemory(page, Int32(page.utf8.count), nil, "UTF-8", Int32(options)) else {
            return ""
        }
        defer { xmlFreeDoc(document) }
        var text = ""
        appendText(from: document.pointee.children, to: &text)
        return text
    }

    /// Whether a spreadsheet's cell is HTML.
    static func isMarkup(_ cell: String) -> Bool {
        guard cell.utf8.contains(UInt8(ascii: "<")) else { return false }
        return cell.split(separator: "<", omittingEmptySubsequences: false).dropFirst().contains { rest in
            guard let end = rest.firstIndex(of: ">") else { return false }
            let name = rest.prefix { !" />".contains($0) }.lowercased()
            return formatting.contains(name) || name == "a" && rest[..<end].contains("http")
        }
    }

    static func shortened(_ text: String, to limit: Int) -> String {
        let line = text.split(whereSeparator: \.isWhitespace).joined(separator: " ")
        guard line.unicodeScalars.count > limit else { return line }
        let start = Substring(line.unicodeScalars.prefix(limit - 1))
        return (start.lastIndex(of: " ").map { start[..<$0] } ?? start) + "…"
    }

    /// Of a node and those after it. The library stops at a depth of 256.
    private static func appendText(from first: xmlNodePtr?, to text: inout String) {
        var next = first
        while let node = next?.pointee {
            next = node.next
            if node.type == XML_TEXT_NODE, let content = node.content { text += String(cString: content) }
            guard node.type == XML_ELEMENT_NODE, let name = node.name.map({ String(cString: $0) }) else { continue }
            let gap = inline.contains(name) ? "" : "\n"
            text += gap
            if !hidden.contains(name), !isHiddenByAttribute(node) { appendText(from: node.children, to: &text) }
            text += gap
        }
    }

    private static func isHiddenByAttribute(_ node: xmlNode) -> Bool {
        guard let first = node.properties else { return false }
        return sequence(first: first) { $0.pointee.next }.contains { attribute in
            let name = attribute.pointee.name.map { String(cString: $0) }
            let value = attribute.pointee.children?.pointee.content.map { String(cString: $0) } ?? ""
            return name == "hidden" || name == "style" && value.fieldName.contains("displaynone")
        }
    }

    private static func namedEntity(in bytes: ArraySlice<UInt8>) -> (scalar: UnicodeScalar, length: Int)? {
        guard let end = bytes.prefix(longestEntityName).firstIndex(of: UInt8(ascii: ";")),
            let entity = htmlEntityLookup(Array(bytes[..<end]) + [0]), let scalar = UnicodeScalar(entity.pointee.value)
        else { return nil }
        return (scalar, end - bytes.startIndex + 1)
    }
}
