/// Something wrong with a user's file: which file, where in it, and why.
///
/// All code that reads a user's file throws this error, and the command line and the server's web editor show its
/// ``description`` as it is. Code that sees only one value throws a ``FieldError`` instead, and its caller adds the
/// file and the row.
package struct InputError: Error, Equatable, CustomStringConvertible {
    /// The file, as the user named it.
    package let file: String
    /// The line or row that the user's text editor or spreadsheet shows, counted from 1. Nil if no single row is at
    /// fault.
    package let row: Int?
    /// The cause, and the remedy where one is known.
    package let message: String

    package init(file: String, row: Int? = nil, _ message: String) {
        self.file = file
        self.row = row
        self.message = message
    }

    /// The whole error on one line, such as `places.csv, row 14: latitude 139.95 is outside -90...90`.
    package var description: String {
        guard let row else { return "\(file): \(message)" }
        return "\(file), row \(row): \(message)"
    }
}
