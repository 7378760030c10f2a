import HereaboutsText

/// Something that an import's report tells the editor about a row, or about a whole file.
package struct RowProblem: Sendable, JSONConvertible {
    package enum Kind: String, Sendable {
        /// The row is not imported.
        case rejected
        /// The row's place is in doubt, and waits in the review queue for a person, or for its address to be looked up.
        case review
        /// Nothing is lost, but something was passed over or guessed.
        case note
    }

    package let kind: Kind
    /// The file, the row and the message. Every kind has these, even a note, which is not a failure.
    package let error: InputError

    package init(_ kind: Kind, _ error: InputError) {
        self.kind = kind
        self.error = error
    }

    /// In JSON, a problem with a whole file has the row 0.
    package var json: JSONValue {
        ["kind": kind.rawValue, "file": error.file, "row": error.row ?? 0, "message": error.message]
    }
}
