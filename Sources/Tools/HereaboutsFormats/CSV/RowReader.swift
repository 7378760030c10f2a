import HereaboutsText

/// Splits CSV into rows of cells. Every reader of tables, in the tools and in the server, goes through it.
///
/// It follows RFC 4180, but is lenient about stray quotes and about spaces round a cell. Lines must end in a line feed
/// alone, as those of a `TextFile`'s text do.
package struct RowReader {
    /// The separators that files use, in the order to try them.
    package static let separators = Array(",;\t|".utf8)
    /// The most rows and cells in one file. An empty row or cell takes only one byte of the file but many bytes of
    /// memory, so a limit on the file's size would not be enough. The limit on rows is checked against lines, so blank
    /// lines and line breaks inside a cell count towards it.
    package static let mostRows = 5_000_000
    package static let mostCells = 30_000_000
    /// Excel's own limit.
    private static let mostCellsPerRow = 16_384
    private static let largestCellMegabytes = 8

    private static let unclosedQuoteMessage = "a quote opens here and is never closed"

    private let bytes: [UInt8]
    private let separator: UInt8
    private let file: TextFile
    /// The index in `bytes` of the next byte to read.
    private var position = 0
    private var line = 1
    private var cellCount = 0

    /// - Parameters:
    ///   - bytes: The file's text, in UTF-8. The caller converts it, so that one copy serves for every separator that
    ///     it tries.
    ///   - separator: What comes between two cells.
    ///   - file: The file to name in errors.
    package init(bytes: [UInt8], separator: UInt8, file: TextFile) {
        self.bytes = bytes
        self.separator = separator
        self.file = file
    }

    /// Whether the file has too many rows or cells. If so, every further call to ``next()`` would fail.
    var isOverLimit: Bool { line > Self.mostRows || cellCount > Self.mostCells }

    /// Whether an error from ``next()`` is about a quote that swallowed the lines after it.
    static func isUnclosedQuote(_ error: InputError) -> Bool {
        error.message == unclosedQuoteMessage
    }

    /// The next row that is not blank, or nil at the end of the file.
    package mutating func next() throws(InputError) -> TableRow? {
        while position < bytes.count {
            let row = try readRow()
            if !row.cells.allSatisfy(\.isEmpty) { return row }
        }
        return nil
    }

    /// The next row, or nil at the end of the file.
    package mutating func nextEvenIfBlank() throws(InputError) -> TableRow? {
        position < bytes.count ? try readRow() : nil
    }

    private mutating func readRow() throws(InputError) -> TableRow {
        guard line <= Self.mostRows else { throw file.error("it has more than \(Self.mostRows) lines") }
        let firstLine = line

        var cells = [try readCell()]
        while position < bytes.count, bytes[position] == separator {
            position += 1
            guard cells.count < Self.mostCellsPerRow else {
                throw file.error(row: firstLine, "it has more than \(Self.mostCellsPerRow) cells")
            }
            cells.append(try readCell())
        }

        cellCount += cells.count
        guard cellCount <= Self.mostCells else {
            throw file.error(row: firstLine, "the sheet has more than \(Self.mostCells) cells")
        }

        // Step over the line feed.
        position += 1
        line += 1
        return TableRow(line: firstLine, cells: cells)
    }

    private mutating func readCell() throws(InputError) -> String {
        let firstLine = line
        guard let cell = CellBounds(in: bytes, from: position, upTo: bytes.count, separator: separator) else {
            // The rest of the file is inside the quote, so a caller that carries on gets no more rows.
            position = bytes.count
            throw file.error(row: firstLine, Self.unclosedQuoteMessage)
        }

        if !cell.insideQuotes.isEmpty { line += bytes[cell.insideQuotes].count { $0 == ASCII.lineFeed } }
        // A real closing quote is followed by a separator or the end of the line. If the quote that was found is on a
        // later line and text follows it, it is really the opening quote of another cell, and this cell's quote was
        // never closed.
        if line > firstLine, bytes[cell.outsideQuotes].contains(where: { $0 != ASCII.space }) {
            // A caller that carries on resumes just after the quote that was found.
            position = cell.outsideQuotes.lowerBound
            throw file.error(row: firstLine, Self.unclosedQuoteMessage)
        }

        position = cell.end
        let content = cell.content(in: bytes)
        let bytesPerMegabyte = 1 << 20
        guard content.count <= Self.largestCellMegabytes * bytesPerMegabyte else {
            throw file.error(row: line, "a cell is larger than \(Self.largestCellMegabytes) MB")
        }
        return String(decoding: content, as: UTF8.self).trimmed
    }
}
