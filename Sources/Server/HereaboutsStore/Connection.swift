import CSQLite
import Foundation

/// Why the database could not do something. It never quotes a bound value.
package struct StoreError: Error, CustomStringConvertible {
    package enum Kind: Sendable {
        /// Another writer, such as an import, held on for too long.
        case busy
        /// The disk is full, or refused the write. Nothing was changed.
        case full
        case other
    }

    package let kind: Kind
    package let description: String

    package init(_ kind: Kind = .other, _ description: String) {
        (self.kind, self.description) = (kind, description)
    }
}

/// A value that can stand for a `?` in a statement.
package protocol SQLValue {
    func bind(to statement: OpaquePointer, at index: Int32) -> Int32
}

extension Int: SQLValue {
    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        sqlite3_bind_int64(statement, index, Int64(self))
    }
}

extension Double: SQLValue {
    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        sqlite3_bind_double(statement, index, self)
    }
}

extension String: SQLValue {
    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        // SQLITE_TRANSIENT, which Swift does not import.
        sqlite3_bind_text(
            statement, index, self, Int32(utf8.count), unsafeBitCast(-1, to: sqlite3_destructor_type.self))
    }
}

extension [UInt8]: SQLValue {
    package func bind(to statement: OpaquePointer, at index: Int32) -> Int32 {
        sqlite3_bind_blob(statement, index, self, Int32(count), unsafeBitCast(-1, to: sqlite3_destructor_type.self))
    }
}

/// One row of a result. It is good only until the next.
package struct Row {
    let statement: OpaquePointer

    package func int(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }

    package func double(_ column: Int32) -> Double? {
        sqlite3_column_type(statement, column) == SQLITE_NULL ? nil : sqlite3_column_double(statement, column)
    }

    package func text(_ column: Int32) -> String { String(decoding: buffer(column), as: UTF8.self) }
    package func optionalText(_ column: Int32) -> String? {
        sqlite3_column_type(statement, column) == SQLITE_NULL ? nil : text(column)
    }
    package func bytes(_ column: Int32) -> [UInt8] { Array(buffer(column)) }

    private func buffer(_ column: Int32) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(
            start: sqlite3_column_blob(statement, column), count: Int(sqlite3_column_bytes(statement, column)))
    }
}

/// A connection to SQLite, for one thread at a time. Statements are prepared once and kept.
package final class Connection {
    private let path: String
    private var handle: OpaquePointer?
    private var statements: [String: OpaquePointer] = [:]

    init(path: String) throws(StoreError) {
        self.path = path
        try check(sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nil))
        sqlite3_busy_timeout(handle, 5000)
    }

    deinit {
        for statement in statements.values { sqlite3_finalize(statement) }
        sqlite3_close(handle)
    }

    /// Returns how many rows were changed.
    @discardableResult
    package func execute(_ sql: String, _ values: (any SQLValue)?...) throws -> Int {
        try forEach(sql, values) { _ in }
        return Int(sqlite3_changes(handle))
    }

    package func rows<Value>(_ sql: String, _ values: [(any SQLValue)?] = [], as make: (Row) throws -> Value) throws
        -> [Value]
    {
        var rows: [Value] = []
        try forEach(sql, values) { rows.append(try make($0)) }
        return rows
    }

    /// The first column of the first row, or zero.
    package func number(_ sql: String, _ values: [(any SQLValue)?] = []) throws -> Int {
        try rows(sql, values) { $0.int(0) }.first ?? 0
    }

    package func forEach(_ sql: String, _ values: [(any SQLValue)?] = [], _ body: (Row) throws -> Void) throws {
        // A statement is out of the cache while it runs, so that `body` may run the same one.
        var prepared = statements.removeValue(forKey: sql)
        if prepared == nil { try check(sqlite3_prepare_v2(handle, sql, -1, &prepared, nil)) }
        guard let statement = prepared else { return }
        defer {
            sqlite3_reset(statement)
            sqlite3_finalize(statements.updateValue(statement, forKey: sql))
        }
        for (index, value) in zip(Int32(1)..., values) {
            try check(value?.bind(to: statement, at: index) ?? sqlite3_bind_null(statement, index))
        }
        while try check(sqlite3_step(statement)) == SQLITE_ROW { try body(Row(statement: statement)) }
    }

    func transaction<Value>(_ begin: String, _ body: (Connection) throws -> Value) throws -> Value {
        try execute(begin)
        // Some failures roll back by themselves.
        defer { if sqlite3_get_autocommit(handle) == 0 { sqlite3_exec(handle, "ROLLBACK", nil, nil, nil) } }
        let value = try body(self)
        try execute("COMMIT")
        return value
    }

    @discardableResult
    private func check(_ status: Int32) throws(StoreError) -> Int32 {
        switch status {
        case SQLITE_OK, SQLITE_ROW, SQLITE_DONE: status
        case SQLITE_BUSY: throw StoreError(.busy, "\(path): another program is writing to it. Try again")
        case SQLITE_FULL, SQLITE_IOERR:
            throw StoreError(.full, "\(path): the disk is full or refused the write. Nothing was changed")
        default: throw StoreError(.other, "\(path): \(String(cString: sqlite3_errmsg(handle)))")
        }
    }
}
