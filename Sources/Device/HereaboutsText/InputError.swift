/// Something wrong with a file: which file, where in it, and why.
package struct InputError: Error, Equatable, CustomStringConvertible {
    /// The file, as the user named it.
    package let file: String
    /// The line or row that the user's own editor shows, counted from 1.
    package let row: Int?
    /// The cause, and the remedy where one is known.
    package let message: String

    package init(file: String, row: Int? = nil, _ message: String) {
        (self.file, self.row, self.message) = (file, row, message)
    }

    /// For example `places.csv, row 14: latitude 139.95 is outside -90...90`.
    package var description: String { "\(file)\(row.map { ", row \($0)" } ?? ""): \(message)" }
}
