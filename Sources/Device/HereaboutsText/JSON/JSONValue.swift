import Foundation

/// Any JSON, for documents whose shape is not known in advance.
package enum JSONValue: Equatable, Sendable {
    case null
    case bool(Bool)
    case number(Double)
    case string(String)
    case array([JSONValue])
    case object([String: JSONValue])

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
        var object = [String: JSONValue](minimumCapacity: min(members.count, 6))
        for index in members.indices { if let value = members[index].1?.json { object[members[index].0] = value } }
        self = .object(object)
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
