import Foundation

/// Something wrong with a file: which file, where in it, and why.
public struct InputError: Error, Equatable, CustomStringConvertible {
    /// The file, as the user named it.
    public let file: String
    /// The line or row that the user's own editor shows, counted from 1.
    public let row: Int?
    /// The cause, and the remedy where one is known.
    public let message: String

    package init(file: String, row: Int? = nil, _ message: String) {
        (self.file, self.row, self.message) = (file, row, message)
    }

    /// For example `places.csv, row 14: latitude 139.95 is outside -90...90`.
    public var description: String { "\(file)\(row.map { ", row \($0)" } ?? ""): \(message)" }
}

/// What is wrong with one value, before the file and row are known.
package struct FieldError: Error, Equatable, CustomStringConvertible {
    package let description: String
    /// The member or parameter at fault, such as `places[0].lat`.
    package private(set) var field: String?

    package init(_ description: String, field: String? = nil) {
        (self.description, self.field) = (description, field)
    }

    /// The same error, seen from the object that holds `member`.
    package func inside(_ member: String) -> FieldError {
        FieldError("\(member): \(description)", field: field.map { "\(member).\($0)" } ?? member)
    }

    /// Puts Foundation's decoding errors into plain words that name the field.
    package init(explaining error: any Error) {
        func path(_ keys: [any CodingKey]) -> String {
            keys.map { $0.intValue.map(String.init) ?? $0.stringValue }.joined(separator: ".").quoted
        }
        switch error as? DecodingError {
        case .keyNotFound(let key, let context): description = "\(path(context.codingPath + [key])) is missing"
        case .valueNotFound(_, let context) where !context.codingPath.isEmpty:
            description = "\(path(context.codingPath)) must not be null"
        case .typeMismatch(let type, let context) where !context.codingPath.isEmpty:
            description = "\(path(context.codingPath)) must be \(Self.name(of: type))"
        case .typeMismatch, .valueNotFound: description = "expected a JSON object"
        case .dataCorrupted(let context) where !context.codingPath.isEmpty:
            description = "\(path(context.codingPath)): \(context.debugDescription)"
        case .dataCorrupted(let context):
            let detail = (context.underlyingError as NSError?)?.userInfo[NSDebugDescriptionErrorKey] as? String
            description = "not valid JSON" + (detail.map { ": \($0.printable)" } ?? "")
        default: description = String(describing: error)
        }
    }

    private static func name(of type: Any.Type) -> String {
        switch type {
        case is Bool.Type: "true or false"
        case is String.Type: "a string"
        case is Int.Type: "a whole number"
        case is Double.Type: "a number"
        default: String(describing: type).hasPrefix("Array") ? "an array" : "an object"
        }
    }
}

extension StringProtocol {
    /// A user's text with nothing in it that a terminal would obey.
    package var printable: String {
        String(String.UnicodeScalarView(unicodeScalars.map { $0.properties.generalCategory == .control ? " " : $0 }))
    }

    /// A user's text, short and in quotes, for a message.
    package var quoted: String { "\"\(prefix(60).printable)\(dropFirst(60).isEmpty ? "" : "…")\"" }

    /// Without case or accents.
    package var searchable: String {
        utf8.allSatisfy { $0 < 128 } ? lowercased() : folding(options: .diacriticInsensitive, locale: nil).lowercased()
    }

    /// Without the white space at either end.
    package var trimmed: String {
        // Most cells have none, and Foundation's trimming is slow.
        let text = String(self)
        if let first = text.utf8.first, let last = text.utf8.last, (33...126).contains(first), (33...126).contains(last)
        {
            return text
        }
        return isEmpty ? "" : trimmingCharacters(in: .whitespacesAndNewlines)
    }
}
