import HereaboutsText

/// One row of a CSV file or a spreadsheet, as ``RowReader`` and the server's importers give it.
package struct TableRow: Sendable {
    /// The line on which the row starts, counted from 1.
    package let line: Int
    package var cells: [String]

    package init(line: Int, cells: [String]) {
        self.line = line
        self.cells = cells
    }

    /// A cell's text. It is nil if the cell is blank, or the table has no such column.
    package subscript(column: Int?) -> String? {
        guard let column, column < cells.count, !cells[column].isEmpty else { return nil }
        return cells[column]
    }

    /// Whether the row is neither a comment nor the header again. Files that were joined end to end repeat their header.
    package func isData(under header: TableRow) -> Bool {
        cells != header.cells && !isComment(under: header)
    }

    /// Throws if the row has text beyond the header's `count` columns.
    package func checkLength(upTo count: Int) throws(FieldError) {
        guard !cells.dropFirst(count).allSatisfy(\.isEmpty) else { return }
        throw FieldError(
            "it has \(cells.count) cells, and the header has \(count). Put quotes round a cell that holds the separator"
        )
    }

    /// A comment starts with "#" and has no other text in its row.
    private func isComment(under header: TableRow) -> Bool {
        guard cells[0].hasPrefix("#"), cells.dropFirst().allSatisfy(\.isEmpty) else { return false }
        // "#12 Pine St" in a row of full width is data.
        return cells[0].hasPrefix("# ") || cells.count < header.cells.count
    }
}
