import CPostgres
import CSQLite
import Foundation

/// One row of a result. It is good only until the next.
package struct Row {
    /// SQLite's statement, or PostgreSQL's result.
    let source: OpaquePointer
    /// Its number in that result. Nil for SQLite.
    var index: Int32?

    package func int(_ column: Int32) -> Int {
        index.map { strtol(PQgetvalue(source, $0, column), nil, 10) } ?? Int(sqlite3_column_int64(source, column))
    }

    package func double(_ column: Int32) -> Double? {
        isNull(column)
            ? nil : index.map { strtod(PQgetvalue(source, $0, column), nil) } ?? sqlite3_column_double(source, column)
    }

    package func text(_ column: Int32) -> String { String(decoding: buffer(column), as: UTF8.self) }
    package func optionalText(_ column: Int32) -> String? { isNull(column) ? nil : text(column) }

    package func bytes(_ column: Int32) -> [UInt8] {
        guard let index, PQftype(source, column) == PostgresType.bytes else { return Array(buffer(column)) }
        var count = 0
        let raw = PQgetvalue(source, index, column).withMemoryRebound(to: UInt8.self, capacity: 1) {
            PQunescapeBytea($0, &count)
        }
        defer { PQfreemem(raw) }
        return Array(UnsafeBufferPointer(start: raw, count: count))
    }

    /// Every column, as it is stored.
    package var cells: [Cell?] {
        (0..<(index == nil ? sqlite3_column_count(source) : PQnfields(source))).map { column in
            let (lite, postgres) =
                index == nil ? (sqlite3_column_type(source, column), 0) : (0, PQftype(source, column))
            if isNull(column) { return nil }
            if lite == SQLITE_INTEGER || postgres == PostgresType.integer || postgres == PostgresType.smallInteger {
                return .integer(int(column))
            }
            if lite == SQLITE_FLOAT || postgres == PostgresType.real { return double(column).map(Cell.real) }
            return lite == SQLITE_BLOB || postgres == PostgresType.bytes ? .bytes(bytes(column)) : .text(text(column))
        }
    }

    private func isNull(_ column: Int32) -> Bool {
        index.map { PQgetisnull(source, $0, column) == 1 } ?? (sqlite3_column_type(source, column) == SQLITE_NULL)
    }

    private func buffer(_ column: Int32) -> UnsafeRawBufferPointer {
        index.map {
            UnsafeRawBufferPointer(start: PQgetvalue(source, $0, column), count: Int(PQgetlength(source, $0, column)))
        }
            ?? UnsafeRawBufferPointer(
                start: sqlite3_column_blob(source, column), count: Int(sqlite3_column_bytes(source, column)))
    }
}
