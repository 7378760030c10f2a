import CSQLite

/// One connection to a map's SQLite file, for one thread at a time.
final class MapConnection: @unchecked Sendable {
    enum Value {
        case integer(Int)
        case real(Double)
        case text(String)
        case blob(BlobWriter)
    }

    /// One row of a result. Its columns are numbered from 0.
    struct Row {
        fileprivate let statement: OpaquePointer?

        func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
        func real(_ column: Int32) -> Double { sqlite3_column_double(statement, column) }
        func text(_ column: Int32) -> String { String(decoding: buffer(column), as: UTF8.self) }
        func bytes(_ column: Int32) -> [UInt8] { Array(buffer(column)) }

        private func buffer(_ column: Int32) -> UnsafeRawBufferPointer {
            let start = sqlite3_column_blob(statement, column)
            return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
        }
    }

    private let path: String
    private var handle: OpaquePointer?
    private var statements: [String: OpaquePointer] = [:]

    init(path: String, isWriter: Bool) throws {
        self.path = path
        let access = isWriter ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY
        try check(sqlite3_open_v2(path, &handle, access | SQLITE_OPEN_NOMUTEX, nil))
    }

    deinit {
        for statement in statements.values {
            sqlite3_finalize(statement)
        }
        sqlite3_close(handle)
    }

    /// Runs statements that have no parameters.
    func runScript(_ sql: String) throws {
        try check(sqlite3_exec(handle, sql, nil, nil, nil))
    }

    func run(_ sql: String, _ values: [Value]) throws {
        _ = try rows(sql, values) { _ in }
    }

    func rows<Result>(_ sql: String, _ values: [Value] = [], _ read: (Row) throws -> Result) throws -> [Result] {
        let statement = try statement(for: sql)
        defer { sqlite3_reset(statement) }
        for (position, value) in zip(Int32(1)..., values) {
            try check(bind(value, to: statement, at: position))
        }
        var results: [Result] = []
        while try check(sqlite3_step(statement)) == SQLITE_ROW {
            results.append(try read(Row(statement: statement)))
        }
        return results
    }

    private func statement(for sql: String) throws -> OpaquePointer? {
        if let statement = statements[sql] { return statement }
        var statement: OpaquePointer?
        try check(sqlite3_prepare_v2(handle, sql, Int32(sql.utf8.count), &statement, nil))
        statements[sql] = statement
        return statement
    }

    private func bind(_ value: Value, to statement: OpaquePointer?, at position: Int32) -> Int32 {
        // SQLITE_TRANSIENT, which tells SQLite to take a copy.
        let copy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
        return switch value {
        case .integer(let number): sqlite3_bind_int64(statement, position, Int64(number))
        case .real(let number): sqlite3_bind_double(statement, position, number)
        case .text(let text): sqlite3_bind_text(statement, position, text, Int32(clamping: text.utf8.count), copy)
        case .blob(let blob): sqlite3_bind_blob64(statement, position, blob.bytes, UInt64(blob.bytes.count), copy)
        }
    }

    @discardableResult
    private func check(_ status: Int32) throws -> Int32 {
        guard status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE else {
            throw MapError(.storage, "The map at \(path) cannot be used: \(String(cString: sqlite3_errmsg(handle)))")
        }
        return status
    }
}
