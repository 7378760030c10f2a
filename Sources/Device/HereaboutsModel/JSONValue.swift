import Foundation

/// Any JSON, for documents whose shape is not known in advance.
enum JSONValue: Decodable, Equatable {
    case null
    case bool(Bool)
    case number(Double)
    case string(String)
    case array([JSONValue])
    case object([String: JSONValue])

    init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        if container.decodeNil() {
            self = .null
        } else if let number = try? container.decode(Double.self) {
            self = .number(number)
        } else if let string = try? container.decode(String.self) {
            self = .string(string)
        } else if let bool = try? container.decode(Bool.self) {
            self = .bool(bool)
        } else if (try? decoder.unkeyedContainer()) != nil {
            self = .array(try container.decode([JSONValue].self))
        } else {
            self = .object(try container.decode([String: JSONValue].self))
        }
    }

    /// The member of an object, in any letter case. Null counts as absent.
    subscript(key: String) -> JSONValue? {
        guard case .object(let members) = self else { return nil }
        let value = members[key] ?? members.filter { $0.key.lowercased() == key }.min { $0.key < $1.key }?.value
        return value == .null ? nil : value
    }

    var elements: [JSONValue]? {
        if case .array(let elements) = self { elements } else { nil }
    }

    /// The value as a spreadsheet's cell would hold it.
    var text: String? {
        switch self {
        case .null, .object: nil
        case .bool(let bool): String(bool)
        case .number(let number): Int(exactly: number).map(String.init) ?? String(number)
        case .string(let string): string.trimmed
        case .array(let elements): elements.compactMap(\.text).joined(separator: ";")
        }
    }
}

/// What a decoder does not tell about a JSON text: how deep it goes, and on which lines its records start.
package struct JSONOutline {
    package static let deepestNesting = 32

    /// The line of each element of the top-level array, or of the top-level object's `features`.
    private(set) var recordLines: [Int] = []

    /// Throws if the nesting passes the limit, before a decoder can recurse into it.
    package init(_ text: String, file: String) throws(InputError) {
        var (line, depth, isInString, isEscaped, startsRecord) = (1, 0, false, false, false)
        var (key, recordDepth) = ([UInt8](), Int?.none)
        for byte in text.utf8 {
            if byte == 10 { line += 1 }
            if isInString {
                isInString = isEscaped || byte != UInt8(ascii: "\"")
                isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
                if isInString, depth == 1 { key.append(byte | 32) }
                continue
            }
            guard byte > 32 else { continue }
            if startsRecord { recordLines.append(line) }
            startsRecord = false
            switch UnicodeScalar(byte) {
            case "\"": (isInString, key) = (true, [])
            case ",": startsRecord = depth == recordDepth
            case "[", "{":
                depth += 1
                guard depth <= Self.deepestNesting else {
                    throw InputError(file: file, row: line, "the JSON is nested more than \(Self.deepestNesting) deep")
                }
                if byte == UInt8(ascii: "["), depth == 1 || depth == 2 && key.elementsEqual("features".utf8) {
                    (recordDepth, startsRecord) = (depth, true)
                }
            case "]", "}":
                if depth == recordDepth { recordDepth = nil }
                depth -= 1
            default: break
            }
        }
    }
}
