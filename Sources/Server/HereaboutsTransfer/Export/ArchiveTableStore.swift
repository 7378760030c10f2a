import Foundation
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// Reads and writes the rows of any ``ArchiveTable`` as JSON objects, whose members are named for the columns.
struct ArchiveTableStore {
    let connection: Connection

    func forEachRow(of table: ArchiveTable, _ body: (JSONValue) throws -> Void) throws {
        // The rows are sorted by their first two columns, so that the same data always gives the same export.
        try connection.forEach("SELECT \(table.columnList) FROM \(table.name) ORDER BY 1, 2") { row in
            var members: [String: JSONValue] = [:]
            for (column, cell) in zip(table.columns, row.cells) { members[column.name] = Self.json(of: cell) }
            try body(.object(members))
        }
    }

    /// Returns false, and leaves the stored row alone, if one with the same key is there already.
    @discardableResult
    func insert(_ row: JSONFields, into table: ArchiveTable) throws -> Bool {
        let values = try table.columns.map { try Self.cell(of: $0, in: row) }
        let placeholders = repeatElement("?", count: values.count).joined(separator: ", ")
        let statement =
            "INSERT INTO \(table.name) (\(table.columnList)) VALUES (\(placeholders)) ON CONFLICT DO NOTHING"
        return try connection.execute(statement, values: values) > 0
    }

    private static func json(of cell: Cell?) -> JSONValue {
        switch cell {
        case .integer(let number): number.json
        case .real(let number): number.json
        case .text(let text): text.json
        case .bytes(let bytes): Data(bytes).base64EncodedString().json
        case nil: .null
        }
    }

    private static func cell(of column: ArchiveTable.Column, in row: JSONFields) throws -> Cell? {
        switch column.kind {
        case .text:
            return try row.optional(column.name, .string).map(Cell.text)
        case .number:
            guard let number = try row.optional(column.name, .number) else { return nil }
            // JSON has one kind of number. A whole one is stored as an integer, which suits a column of either type.
            return Int(exactly: number).map(Cell.integer) ?? .real(number)
        case .laterCount:
            return .integer(try row.optional(column.name, .integer(in: 0...Int.largestInJSON)) ?? 0)
        case .bytes:
            // A column of bytes holds an upload, and cannot be null, so the member is required. If it cannot be
            // decoded, the error says that "base 64" was expected.
            return .bytes(try row.required(column.name, .text("base 64") { Data(base64Encoded: $0).map(Array.init) }))
        }
    }
}

extension Connection {
    var archiveTables: ArchiveTableStore { ArchiveTableStore(connection: self) }
}

extension ArchiveTable {
    fileprivate var columnList: String { columns.map(\.name).joined(separator: ", ") }
}
