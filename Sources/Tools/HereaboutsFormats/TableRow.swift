import HereaboutsText

/// One row of a spreadsheet.
package struct TableRow: Sendable {
    /// The line on which the row starts.
    package let line: Int
    package var cells: [String]

    package init(line: Int, cells: [String]) {
        (self.line, self.cells) = (line, cells)
    }

    /// Nil if the cell is blank, or the table has no such column.
    package subscript(column: Int?) -> String? {
        column.flatMap { $0 < cells.count && !cells[$0].isEmpty ? cells[$0] : nil }
    }

    /// Files joined end to end repeat their header. A row with a second cell is data, even after a "#".
    package func isData(under header: TableRow) -> Bool {
        // "#12 Pine St" is no comment.
        let isMarked = cells[0].hasPrefix("# ") || cells[0].hasPrefix("#") && cells.count < header.cells.count
        return cells != header.cells && !(isMarked && cells.dropFirst().allSatisfy(\.isEmpty))
    }

    package func checkLength(upTo count: Int) throws(FieldError) {
        guard !cells.dropFirst(count).allSatisfy(\.isEmpty) else { return }
        throw FieldError(
            "it has \(cells.count) cells, and the header has \(count). Put quotes round a cell that holds the separator"
        )
    }
}
