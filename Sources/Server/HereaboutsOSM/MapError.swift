/// Why an extract could not become a map, or a map could not be read.
package struct MapError: Error, Equatable, CustomStringConvertible {
    package enum Kind: Sendable {
        /// The extract is damaged, or is not a map of streets. Another file is needed.
        case badExtract
        case tooLarge
        case cancelled
        /// A file could not be read or written, or memory ran out.
        case storage
    }

    package let kind: Kind
    package let description: String

    package init(_ kind: Kind, _ description: String) {
        self.kind = kind
        self.description = description
    }
}

extension MapError {
    static func cancelled(_ name: String) -> MapError {
        MapError(.cancelled, "The import of \(name) was cancelled")
    }

    static func tooLarge(_ name: String, _ cause: String) -> MapError {
        MapError(.tooLarge, "\(name) is too large: \(cause). Use an extract of a smaller region")
    }
}
