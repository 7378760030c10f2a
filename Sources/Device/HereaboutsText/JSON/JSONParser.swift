import Foundation

/// Reads JSON (RFC 8259), and allows a comma after a last element.
///
/// Foundation's decoder does not say on which line a fault or a record lies, and recurses as deep as the text asks.
package struct JSONParser {
    package static let deepestNesting = 32
    /// A value takes two bytes of a file, and many more of memory.
    private static let (mostValues, mostElements) = (16_000_000, 2_000_000)

    /// The line of each element of the arrays in the top-level object, by lower-case name. A top-level array's is "".
    package private(set) var recordLines: [String: [Int]] = [:]
    /// After a failure, the path of the member that was being read, such as `places[0].lat`.
    package private(set) var memberAtFault: String?
    private let bytes: [UInt8]
    private var position = 0
    private var line = 1
    private var valueCount = 0

    package init(_ bytes: some Sequence<UInt8>) {
        self.bytes = Array(bytes)
    }

    package mutating func document(file: String) throws(InputError) -> JSONValue {
        do {
            let value = try value(depth: 0, records: "")
            guard peek() == nil else { throw expected("the end") }
            return value
        } catch {
            throw InputError(file: file, row: line, "not valid JSON: \(error)")
        }
    }

    /// Reads values that follow one another with only space between, as in JSON Lines. Their lines are under "".
    package mutating func sequence(file: String) throws(InputError) -> [JSONValue] {
        var values: [JSONValue] = []
        do {
            while peek() != nil {
                recordLines["", default: []].append(line)
                values.append(try value(depth: 1))
            }
        } catch {
            throw InputError(file: file, row: line, "not valid JSON: \(error)")
        }
        return values
    }

    private mutating func value(depth: Int, records: String? = nil) throws(FieldError) -> JSONValue {
        valueCount += 1
        guard valueCount <= Self.mostValues else { throw FieldError("it has more than \(Self.mostValues) values") }
        if take("\"") { return .string(try string()) }
        guard peek() == UInt8(ascii: "[") || peek() == UInt8(ascii: "{") else { return try word() }
        guard depth < Self.deepestNesting else {
            throw FieldError("it is nested more than \(Self.deepestNesting) deep")
        }
        position += 1
        let isArray = bytes[position - 1] == UInt8(ascii: "[")
        let closer: UnicodeScalar = isArray ? "]" : "}"
        var (elements, members) = ([JSONValue](), [String: JSONValue]())
        while !take(closer) {
            guard elements.count + members.count < Self.mostElements else {
                throw FieldError("an array or object has more than \(Self.mostElements) values")
            }
            if isArray {
                if let records { recordLines[records, default: []].append(line) }
                elements.append(try member("[\(elements.count)]", depth: depth + 1))
            } else {
                guard take("\"") else { throw expected("a name in double quotes") }
                let key = try string()
                guard take(":") else { throw expected("a colon") }
                members[key] = try member(
                    key, depth: depth + 1, records: depth == 0 ? key.lowercased() : nil)
            }
            guard take(",") || peek() == UInt8(ascii: closer) else { throw expected("a comma or \(closer)") }
        }
        return isArray ? .array(elements) : .object(members)
    }

    private mutating func member(_ name: @autoclosure () -> String, depth: Int, records: String? = nil)
        throws(FieldError) -> JSONValue
    {
        do {
            return try value(depth: depth, records: records)
        } catch {
            memberAtFault = name().prefix(60) + (memberAtFault.map { $0.hasPrefix("[") ? $0 : "." + $0 } ?? "")
            throw error
        }
    }

    private mutating func word() throws(FieldError) -> JSONValue {
        // Letters, digits, and the marks of a number.
        let word = bytes[position...].prefix {
            $0.isDigit || (97...122).contains($0 | 32) || $0 == 43 || $0 == 45 || $0 == 46
        }
        let text = String(decoding: word, as: UTF8.self)
        let digits = word.dropFirst(word.first == 45 ? 1 : 0)
        let value: JSONValue
        if digits.first?.isDigit == true, digits.first != 48 || digits.dropFirst().first?.isDigit != true,
            let number = Numeral.parse(text), number.isFinite
        {
            // An id too long for a Double keeps its digits.
            let isLongID =
                digits.count > 15 && digits.allSatisfy(\.isDigit) && Int(exactly: number).map(String.init) != text
            value = isLongID ? .string(text) : .number(number)
        } else if text == "true" || text == "false" || text == "null" {
            value = text == "null" ? .null : .bool(text == "true")
        } else {
            throw expected("a value")
        }
        position += word.count
        return value
    }

    private mutating func string() throws(FieldError) -> String {
        var text = ""
        while true {
            let plain = bytes[position...].prefix { $0 >= 32 && $0 != UInt8(ascii: "\"") && $0 != UInt8(ascii: "\\") }
            text += String(decoding: plain, as: UTF8.self)
            position += plain.count + 1
            guard position <= bytes.count, bytes[position - 1] >= 32 else {
                throw FieldError("a string is not closed, or holds a tab or line break")
            }
            if bytes[position - 1] == UInt8(ascii: "\"") { return text }
            text += try escape()
        }
    }

    /// Half a surrogate pair becomes the replacement character.
    private mutating func escape() throws(FieldError) -> String {
        if let index = bytes[position...].first.flatMap(Array(#""\/bfnrt"#.utf8).firstIndex) {
            position += 1
            return ["\"", "\\", "/", "\u{8}", "\u{C}", "\n", "\r", "\t"][index]
        }
        var units: [UInt16] = []
        repeat {
            position += units.isEmpty ? 0 : 1
            let digits = bytes[position...].dropFirst().prefix(4)
            guard bytes[position...].first == UInt8(ascii: "u"), digits.count == 4, digits.allSatisfy({ $0 >= 48 }),
                let unit = UInt16(String(decoding: digits, as: UTF8.self), radix: 16)
            else { throw FieldError("a backslash in a string must be doubled") }
            units.append(unit)
            position += 5
        } while bytes[position...].starts(with: #"\u"#.utf8)
        return String(decoding: units, as: UTF16.self)
    }

    private mutating func peek() -> UInt8? {
        while position < bytes.count, bytes[position] == 32 || (9...13).contains(bytes[position]) {
            line += bytes[position] == 10 ? 1 : 0
            position += 1
        }
        return position < bytes.count ? bytes[position] : nil
    }

    private mutating func take(_ mark: UnicodeScalar) -> Bool {
        guard peek() == UInt8(ascii: mark) else { return false }
        position += 1
        return true
    }

    private func expected(_ what: String) -> FieldError {
        let rest = String(decoding: bytes[position...].prefix(24).prefix { $0 != 10 }, as: UTF8.self)
        return FieldError("expected \(what), but \(rest.isEmpty ? "the text ends" : "found \(rest.quoted)")")
    }
}

extension JSONValue {
    package init(parsing text: String, file: String) throws(InputError) {
        var parser = JSONParser(text.utf8)
        self = try parser.document(file: file)
    }
}

extension JSONValue {
    package init(_ data: Data) throws(InputError) {
        var parser = JSONParser(data)
        self = try parser.document(file: "the reply")
    }
}
