import Foundation

/// A value that has a JSON form. Such values can be put straight into a literal of ``JSONValue``:
///
/// ```swift
/// let json: JSONValue = ["title": story.title, "published": story.published, "places": story.places]
/// ```
package protocol JSONConvertible {
    /// The value as JSON.
    var json: JSONValue { get }
}

extension JSONValue: ExpressibleByDictionaryLiteral {
    /// The most members for which a literal reserves room, although its object may grow past this. In a long literal,
    /// most members are usually nil and are left out, so room for them all would be wasted.
    private static let maxReservedMembers = 6

    /// Creates an object from a dictionary literal. A member whose value is nil is left out.
    package init(dictionaryLiteral members: (String, (any JSONConvertible)?)...) {
        var object = [String: JSONValue](minimumCapacity: min(members.count, Self.maxReservedMembers))
        for (name, value) in members {
            if let value { object[name] = value.json }
        }
        self = .object(object)
    }

    /// Merges two objects. Where both have a member, that of `additions` wins.
    ///
    /// If either value is not an object, the result is `base`.
    package static func + (base: JSONValue, additions: JSONValue) -> JSONValue {
        guard case .object(let baseMembers) = base, case .object(let addedMembers) = additions else { return base }
        return .object(baseMembers.merging(addedMembers) { _, added in added })
    }
}

extension JSONValue: JSONConvertible {
    package var json: JSONValue { self }
}

extension String: JSONConvertible {
    package var json: JSONValue { .string(self) }
}

extension Bool: JSONConvertible {
    package var json: JSONValue { .bool(self) }
}

extension Int: JSONConvertible {
    package var json: JSONValue { .number(Double(self)) }
}

extension Double: JSONConvertible {
    package var json: JSONValue { .number(self) }
}

extension Date: JSONConvertible {
    /// A string such as `2026-05-16T14:30:00Z`.
    package var json: JSONValue { .string(iso8601) }
}

extension Array: JSONConvertible where Element: JSONConvertible {
    package var json: JSONValue { .array(map(\.json)) }
}
