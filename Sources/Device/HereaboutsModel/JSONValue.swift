import Foundation

/// Any JSON, for documents whose shape is not known in advance.
package enum JSONValue: Codable, Equatable, Sendable {
    case null
    case bool(Bool)
    case number(Double)
    case string(String)
    case array([JSONValue])
    case object([String: JSONValue])

    package init(from decoder: any Decoder) throws {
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

    /// JSON has no NaN or infinity, so they become null.
    package func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        switch self {
        case .bool(let bool): try container.encode(bool)
        case .number(let number) where number.isFinite: try container.encode(number)
        case .null, .number: try container.encodeNil()
        case .string(let string): try container.encode(string)
        case .array(let elements): try container.encode(elements)
        case .object(let members): try container.encode(members)
        }
    }

    /// Reads a document, refusing one that is nested too deeply.
    package init(parsing text: String, file: String) throws(InputError) {
        _ = try JSONOutline(text, file: file)
        do {
            self = try JSONDecoder().decode(JSONValue.self, from: Data(text.utf8))
        } catch {
            throw JSONFault.find(in: text, file: file)
                ?? InputError(file: file, FieldError(explaining: error).description)
        }
    }

    /// The document on one line, with its keys in order.
    package var line: String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        // Encoding fails only on a number that is not finite, and none reaches the encoder.
        return String(decoding: (try? encoder.encode(self)) ?? Data(), as: UTF8.self)
    }

    /// The member of an object, in any letter case. Null counts as absent.
    package subscript(key: String) -> JSONValue? {
        guard case .object(let members) = self else { return nil }
        let value = members[key] ?? members.filter { $0.key.lowercased() == key }.min { $0.key < $1.key }?.value
        return value == .null ? nil : value
    }

    package var elements: [JSONValue]? {
        if case .array(let elements) = self { elements } else { nil }
    }

    /// The value as a spreadsheet's cell would hold it.
    package var text: String? {
        switch self {
        case .null, .object: nil
        case .bool(let bool): String(bool)
        case .number(let number): Int(exactly: number).map(String.init) ?? String(number)
        case .string(let string): string.trimmed
        case .array(let elements): elements.compactMap(\.text).joined(separator: ";")
        }
    }
}

/// A value with a JSON form, so that documents can be written as literals.
package protocol JSONConvertible {
    var json: JSONValue { get }
}

extension JSONValue: JSONConvertible, ExpressibleByDictionaryLiteral {
    package var json: JSONValue { self }

    /// Nil members are left out.
    package init(dictionaryLiteral members: (String, (any JSONConvertible)?)...) {
        self = .object(Dictionary(members.compactMap { key, value in value.map { (key, $0.json) } }) { $1 })
    }

    /// The members of two objects together.
    package static func + (a: JSONValue, b: JSONValue) -> JSONValue {
        guard case .object(let first) = a, case .object(let second) = b else { return a }
        return .object(first.merging(second) { $1 })
    }
}

extension String: JSONConvertible { package var json: JSONValue { .string(self) } }
extension Bool: JSONConvertible { package var json: JSONValue { .bool(self) } }
extension Int: JSONConvertible { package var json: JSONValue { .number(Double(self)) } }
extension Double: JSONConvertible { package var json: JSONValue { .number(self) } }
extension Date: JSONConvertible { package var json: JSONValue { .string(iso8601) } }
extension Array: JSONConvertible where Element: JSONConvertible {
    package var json: JSONValue { .array(map(\.json)) }
}
