import Foundation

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
