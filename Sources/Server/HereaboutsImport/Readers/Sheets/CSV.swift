import HereaboutsFormats
import HereaboutsText

/// Reads text whose cells are separated by commas, semicolons, tabs or bars. The separator is found by trying each.
enum CSV {
    /// How well a separator splits the first rows of a file. The properties are compared in the order written.
    private struct Fit: Comparable {
        /// How many of a story's fields, such as its title and latitude, are named by the row that looks most like a
        /// header.
        let recognizedFieldCount: Int
        /// How many rows have the commonest number of cells. It is 0 if that number is 1, since the separator then
        /// splits nothing.
        let regularRowCount: Int
        /// 1 if the separator splits the rows and is not a comma, or else 0. Commas lose a tie, because they also
        /// stand in text and in numbers.
        let tieBreak: Int

        static func < (left: Fit, right: Fit) -> Bool {
            (left.recognizedFieldCount, left.regularRowCount, left.tieBreak)
                < (right.recognizedFieldCount, right.regularRowCount, right.tieBreak)
        }
    }

    static func records(in file: TextFile, options: ImportOptions) throws(InputError) -> Records {
        let bytes = Array(file.text.utf8)
        let separator = bestSeparator(for: bytes, in: file)
        var reader = RowReader(bytes: bytes, separator: separator, file: file)
        var rows: [TableRow] = []
        var blankRows: [TableRow] = []
        while let row = try reader.nextEvenIfBlank() {
            if !row.cells.allSatisfy(\.isEmpty) {
                rows.append(row)
            } else if options.keepsEverything {
                blankRows.append(row)
            }
        }
        let format: FileFormat = separator == UInt8(ascii: "\t") ? .tsv : .csv
        var records = try Spreadsheet.records(from: rows, file: file.name, format: format)
        if let firstLine = rows.first?.line { insert(blankRows, after: firstLine, into: &records) }
        return records
    }

    /// Puts blank rows back in their places. An empty line counts as a row only in a table of one column.
    private static func insert(_ blankRows: [TableRow], after firstLine: Int, into records: inout Records) {
        let isOneColumn = records.columns.count == 1
        let wanted = blankRows.filter { $0.line > firstLine && (isOneColumn || $0.cells.count > 1) }
        guard !wanted.isEmpty else { return }
        records.rows += wanted.map { Records.Row(cells: $0) }
        records.rows.sort { $0.line < $1.line }
    }

    /// The separator that fits best, or, of those that fit equally well, the earliest in `RowReader.separators`.
    private static func bestSeparator(for bytes: [UInt8], in file: TextFile) -> UInt8 {
        // A separator that is absent from the text reads the file as one column, which may be the right reading. All
        // absent separators give the same rows, so only the first of them is tried.
        let firstAbsent = RowReader.separators.first { !bytes.contains($0) }
        let candidates = RowReader.separators.filter { $0 == firstAbsent || bytes.contains($0) }

        let fits = candidates.map { fit(of: $0, to: bytes, in: file) }
        var best = 0
        for index in fits.indices where fits[index] > fits[best] {
            best = index
        }
        return candidates[best]
    }

    private static func fit(of separator: UInt8, to bytes: [UInt8], in file: TextFile) -> Fit {
        var reader = RowReader(bytes: bytes, separator: separator, file: file)
        var rows: [TableRow] = []
        // A wrong separator can make a row unreadable. The sample then ends there, and the error is not reported.
        while rows.count < Spreadsheet.sampledRowCount, let row = try? reader.next() {
            rows.append(row)
        }
        let width = Spreadsheet.usualWidth(of: rows)
        let splitsRows = width > 1
        let isComma = separator == UInt8(ascii: ",")
        let oneIfSplit = min(width - 1, 1)
        return Fit(
            recognizedFieldCount: Spreadsheet.recognizedHeader(in: rows)?.fieldCount ?? 0,
            regularRowCount: splitsRows ? rows.count { $0.cells.count == width } : 0,
            tieBreak: isComma ? 0 : oneIfSplit)
    }
}
