/// What is wrong with one value, such as a cell of a table or a member of a JSON object.
///
/// Parsers throw this error because they do not know where their text came from. Code that reads a file turns it into
/// an ``InputError``, which adds the file's name and the row, and the server turns it into a reply that names the
/// field.
package struct FieldError: Error, Equatable, CustomStringConvertible {
    /// The cause in plain words, for the user.
    package let description: String
    /// The member or parameter at fault, such as `places[0].lat`. Nil if the thrower does not know it.
    package let field: String?

    package init(_ description: String, field: String? = nil) {
        self.description = description
        self.field = field
    }

    /// The same error, seen from the object that holds `member`.
    ///
    /// An error in the field `lat`, inside `places[0]`, becomes an error in the field `places[0].lat`. Its
    /// description gains the prefix "places[0]: ".
    package func inside(_ member: String) -> FieldError {
        let message = "\(member): \(description)"
        guard let field else { return FieldError(message, field: member) }
        return FieldError(message, field: "\(member).\(field)")
    }
}
