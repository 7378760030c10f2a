import HereaboutsFormats
import HereaboutsText

/// Finds the separator of a CSV or TSV file, and the header of any sheet, with no column known in advance.
enum Spreadsheet {
    private static let mostRowsAboveHeader = 30

    static func records(in file: TextFile) throws(InputError) -> Records {
        let bytes = Array(file.text.utf8)
        let trials = RowReader.separators.map { separator in
            var (reader, rows) = (RowReader(bytes: bytes, separator: separator, file: file), [TableRow]())
            while rows.count < 60, let row = try? reader.next() { rows.append(row) }
            let width = usualWidth(of: rows)
            let regular = width > 1 ? rows.count { $0.cells.count == width } : 0
            return (
                separator: separator,
                score: (header(in: rows)?.names ?? 0, regular, separator == UInt8(ascii: ",") ? 0 : min(width - 1, 1))
            )
        }
        let best = trials.reduce(trials[0]) { $1.score > $0.score ? $1 : $0 }
        var (reader, rows) = (RowReader(bytes: bytes, separator: best.separator, file: file), [TableRow]())
        while let row = try reader.next() { rows.append(row) }
        return try records(from: rows, file: file.name, format: best.separator == 9 ? "TSV" : "CSV")
    }

    static func records(from rows: [TableRow], file: String, format: String) throws(InputError) -> Records {
        let width = usualWidth(of: Array(rows.prefix(60)))
        guard
            let first = header(in: rows)?.index ?? rows.firstIndex(where: { 2 * $0.cells.count { !$0.isEmpty } > width }
            ) ?? rows.indices.first
        else {
            throw InputError(file: file, "the file is empty")
        }
        let top = rows[first]
        guard top.cells.count <= Records.mostColumns else {
            throw InputError(file: file, row: top.line, "it has more than \(Records.mostColumns) columns")
        }
        var records = Records(file: file, format: format)
        let isHeader = !looksLikeData(top)
        for row in rows[..<first] where row.cells.count(where: { !$0.isEmpty }) > 1 && looksLikeData(row) {
            records.notes.append(InputError(file: file, row: row.line, "it is above the header, and was not read"))
        }
        if isHeader, !top.cells.contains(where: { ColumnNames.field(named: $0) != nil }) {
            records.notes.append(
                InputError(
                    file: file, row: top.line, "it was taken for the header. If it is a place, add a header above it"))
        }
        var seen: Set<String> = []
        records.columns = top.cells.enumerated().map { index, cell in
            let name = isHeader && !cell.isEmpty ? String(cell.prefix(100)) : "Column \(index + 1)"
            return seen.insert(name).inserted ? name : "\(name) (column \(index + 1))"
        }
        records.rows = rows[first...].compactMap { row in
            guard !isHeader || row.isData(under: top) else { return nil }
            do throws(FieldError) {
                if format != "Excel workbook" { try row.checkLength(upTo: top.cells.count) }
                return Records.Row(cells: row)
            } catch {
                return Records.Row(cells: row, geometry: .broken(error.description))
            }
        }
        return records
    }

    /// The row with the most names that we know. One name alone could be a title above the header, or a row's own text.
    private static func header(in rows: [TableRow]) -> (index: Int, names: Int)? {
        let width = usualWidth(of: Array(rows.prefix(60)))
        // Once a header has data under it, a later one is from a second file that was pasted on.
        let isNames = { (row: TableRow) in row.cells.prefix(50).count { ColumnNames.field(named: $0) != nil } >= 2 }
        let top = rows.prefix(mostRowsAboveHeader + 1)
        let end = top.drop { !isNames($0) }.dropFirst().firstIndex(where: looksLikeData) ?? top.endIndex
        let scored = top[..<end].enumerated().compactMap {
            index, row -> (index: Int, names: Int)? in
            guard row.cells.count <= Records.mostColumns + 1 || index == 0, !looksLikeData(row) else { return nil }
            let names = Set(row.cells.prefix(Records.mostColumns).compactMap { ColumnNames.field(named: $0)?.field })
                .count
            return names >= 2 || names == 1 && index == 0 && 2 * row.cells.count { !$0.isEmpty } > width
                ? (index, names) : nil
        }
        return scored.first { $0.names == scored.map(\.names).max() }
    }

    private static func looksLikeData(_ row: TableRow) -> Bool {
        row.cells.prefix(Records.mostColumns).contains { cell in
            cell.hasPrefix("http") || ColumnContent.isDegrees(cell) || ColumnContent.isPosition(cell)
                || ColumnContent.isStreet(cell)
        }
    }

    private static func usualWidth(of rows: [TableRow]) -> Int {
        Dictionary(grouping: rows, by: \.cells.count).max { ($0.value.count, $0.key) < ($1.value.count, $1.key) }?.key
            ?? 1
    }
}
