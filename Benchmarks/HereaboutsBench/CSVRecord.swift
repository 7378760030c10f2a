import HereaboutsFormats
import HereaboutsText

/// One row of a CSV file of benchmark data, whose cells are read by the names of their columns.
struct CSVRecord {
    private let table: Table
    private let row: TableRow

    /// Reads every row of a file, which must have the given columns.
    static func readAll(path: String, requiring columnNames: [String]) throws -> [CSVRecord] {
        let table = try Table(TextFile(path: path), requiring: columnNames.map { Table.Column(names: [$0]) })
        return table.rows.map { CSVRecord(table: table, row: $0) }
    }

    /// Empty if the cell or its column is missing.
    subscript(columnName: String) -> String {
        row[table.position(of: Table.Column(names: [columnName]))] ?? ""
    }
}
