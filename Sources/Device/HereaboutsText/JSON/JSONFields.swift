import Foundation

/// Reads the members of one JSON object by type, with errors that name the member.
package struct JSONFields {
    private let members: [String: JSONValue]

    package init(_ value: JSONValue) throws(FieldError) {
        guard case .object(let members) = value else { throw FieldError("expected a JSON object") }
        self.members = members
    }

    /// Whether the member is there, even as null.
    package func has(_ key: String) -> Bool { members[key] != nil }

    /// Refuses any other member, since a mistyped setting would otherwise do nothing in silence.
    package func allowOnly(_ keys: [String]) throws(FieldError) {
        guard let unknown = members.keys.filter({ !keys.contains($0) }).min() else { return }
        throw FieldError("\(unknown.quoted) is not known. \(unknown.suggestion(among: keys))", field: unknown)
    }

    /// Nil if the member is absent or null.
    package func optional<Value>(_ key: String, _ kind: Kind<Value>) throws(FieldError) -> Value? {
        guard let member = members[key], member != .null else { return nil }
        guard let value = try kind.read(member) else {
            throw FieldError("\(key.quoted) must be \(kind.name)", field: key)
        }
        return value
    }

    package func required<Value>(_ key: String, _ kind: Kind<Value>) throws(FieldError) -> Value {
        guard let value = try optional(key, kind) else { throw FieldError("\(key.quoted) is missing", field: key) }
        return value
    }

    /// Leaves `value` alone if the member is absent or null.
    package func update<Value>(_ value: inout Value, _ key: String, _ kind: Kind<Value>) throws(FieldError) {
        value = try optional(key, kind) ?? value
    }

    /// Reads each object of an array, with its position. An absent array is an empty one.
    package func each<Value>(_ key: String, _ read: (Int, JSONFields) throws(FieldError) -> Value) throws(FieldError)
        -> [Value]
    {
        try (optional(key, .list(of: .object)) ?? []).enumerated().map { element throws(FieldError) in
            do throws(FieldError) {
                return try read(element.offset, element.element)
            } catch {
                throw error.inside("\(key)[\(element.offset)]")
            }
        }
    }

    /// A type of member, with its name for errors.
    package struct Kind<Value> {
        let name: String
        /// A stored function with a typed error would need iOS 18's runtime.
        private let parse: (JSONValue) -> Result<Value?, FieldError>

        package init(_ name: String, read: @escaping (JSONValue) throws(FieldError) -> Value?) {
            self.name = name
            parse = { value in Result { () throws(FieldError) in try read(value) } }
        }

        func read(_ value: JSONValue) throws(FieldError) -> Value? { try parse(value).get() }
    }
}

extension JSONFields {
    /// Throws if the member `version` is that of a later release's format.
    package func checkVersion(upTo newest: Int, isRequired: Bool = false) throws(FieldError) {
        guard isRequired || has("version"), case let version = try required("version", .integer(in: 1...1_000_000)),
            version > newest
        else { return }
        throw FieldError("it has format \(version), and this release reads up to \(newest). Upgrade it")
    }
}

extension JSONFields.Kind {
    package static var bool: JSONFields.Kind<Bool> {
        .init("true or false") { if case .bool(let bool) = $0 { bool } else { nil } }
    }

    package static var string: JSONFields.Kind<String> {
        .init("a string") { if case .string(let string) = $0 { string } else { nil } }
    }

    package static var number: JSONFields.Kind<Double> {
        .init("a number") { if case .number(let number) = $0 { number } else { nil } }
    }

    package static var seconds: JSONFields.Kind<Duration> {
        .init("a number of seconds, not negative") {
            if case .number(let number) = $0 { Duration(checkingSeconds: number) } else { nil }
        }
    }

    package static var time: JSONFields.Kind<Date> {
        .init("a time such as 2026-05-16T14:30:00Z") { value in
            let stamp = value.text.flatMap { try? TimestampParser().parse($0) }
            return stamp?.offset == nil ? nil : stamp?.date(in: .gmt)
        }
    }

    package static var timeZone: JSONFields.Kind<TimeZone> {
        .text("a zone such as America/New_York", TimeZone.init(name:))
    }

    package static var webAddress: JSONFields.Kind<URL> {
        .text("an http or https address of up to 2000 bytes") {
            $0.utf8.count <= 2000 ? URL(webAddress: $0.trimmed) : nil
        }
    }

    package static var object: JSONFields.Kind<JSONFields> { .init("an object") { try? JSONFields($0) } }

    package static func number(in range: ClosedRange<Double>) -> JSONFields.Kind<Double> {
        .init("a number from \(range.lowerBound.json.line) to \(range.upperBound.json.line)") {
            if case .number(let number) = $0, range.contains(number) { number } else { nil }
        }
    }

    package static func integer(in range: ClosedRange<Int>) -> JSONFields.Kind<Int> {
        .init("a whole number from \(range.lowerBound) to \(range.upperBound)") { value in
            guard case .number(let number) = value, let integer = Int(exactly: number) else { return nil }
            return range.contains(integer) ? integer : nil
        }
    }

    package static func text(_ name: String, _ parse: @escaping (String) -> Value?) -> Self {
        .init(name) { if case .string(let string) = $0 { parse(string) } else { nil } }
    }

    package static func list<Element>(of kind: JSONFields.Kind<Element>) -> Self where Value == [Element] {
        .init("an array, each element \(kind.name)") { value throws(FieldError) in
            guard let elements = value.elements else { return nil }
            let values = try elements.map(kind.read).compactMap { $0 }
            return values.count == elements.count ? values : nil
        }
    }
}

extension JSONFields.Kind where Value: RawRepresentable<String> & CaseIterable {
    package static var choice: Self {
        .text("one of " + Value.allCases.map(\.rawValue).joined(separator: ", "), Value.init)
    }
}
