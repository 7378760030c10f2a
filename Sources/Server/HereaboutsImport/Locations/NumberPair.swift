import Foundation

/// The two plain numbers of a cell such as `[2.36, 48.86]`, in the order written.
///
/// It says nothing of which is the latitude. ``ColumnRecognizer`` decides that for a whole column.
struct NumberPair {
    /// A longer cell is never read as a pair.
    private static let longestCellBytes = 80
    /// A third number is a height, and is ignored.
    private static let allowedNumberCounts = 2...3
    /// How a list starts: "[" in JSON and Python, and "c(" or "list(" in R.
    private static let listPrefixes = ["[", "c(", "list("]

    let first: Double
    let second: Double

    /// Nil unless the cell is such a pair.
    init?(_ cell: String) {
        guard cell.utf8.count <= Self.longestCellBytes else { return nil }
        // Unless it is one of R's lists, a cell that starts with a letter is an address, or a shape in the format WKT,
        // such as "POINT (2.36 48.86)".
        if cell.first?.isLetter == true, !Self.isListLiteral(cell) { return nil }

        // Quotation marks count as separators, so that numbers written as strings are read too.
        let parts = Self.withoutBrackets(cell).split(whereSeparator: ", ;|'\"".contains)
        guard Self.allowedNumberCounts.contains(parts.count) else { return nil }
        guard let first = Double(parts[0]), let second = Double(parts[1]) else { return nil }
        self.first = first
        self.second = second
    }

    /// Whether a cell is a list as JSON, Python or R writes it.
    static func isListLiteral(_ cell: String) -> Bool {
        listPrefixes.contains(where: cell.hasPrefix)
    }

    /// The part of a cell that holds the numbers.
    static func withoutBrackets(_ cell: String) -> String {
        // The open-data platform Socrata puts the numbers in round brackets after an address, and the language R writes
        // c(…).
        if cell.hasSuffix(")"), let opening = cell.lastIndex(of: "(") {
            return String(cell[opening...].dropFirst().dropLast())
        }
        return cell.trimmingCharacters(in: CharacterSet(charactersIn: "[]{} "))
    }
}
