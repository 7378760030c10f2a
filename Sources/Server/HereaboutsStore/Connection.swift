/// What differs between SQLite and PostgreSQL.
protocol Driver: AnyObject {
    /// False once it has lost its server.
    var isUsable: Bool { get }

    /// Returns how many rows were changed.
    ///
    /// - Parameter isLong: Whether the result may be too large to hold.
    func run(_ sql: String, _ values: [(any SQLValue)?], isLong: Bool, _ body: (Row) throws -> Void) throws -> Int
    /// There is one writer at a time, of all the programs that share the database.
    func begin(writing: Bool) throws
    func commit() throws
    /// Does nothing outside a transaction.
    func rollBack()
    /// A statement of the schema, in its own dialect.
    func dialect(_ definition: String) -> String
}

/// A connection to the database, for one thread at a time. Statements are prepared once and kept.
package final class Connection {
    let driver: any Driver

    init(_ driver: any Driver) {
        self.driver = driver
    }

    /// Returns how many rows were changed.
    @discardableResult
    package func execute(_ sql: String, _ values: (any SQLValue)?...) throws -> Int { try execute(sql, values: values) }

    @discardableResult
    package func execute(_ sql: String, values: [(any SQLValue)?]) throws -> Int {
        try driver.run(sql, values, isLong: false) { _ in }
    }

    package func rows<Value>(_ sql: String, _ values: [(any SQLValue)?] = [], as make: (Row) throws -> Value) throws
        -> [Value]
    {
        var rows: [Value] = []
        _ = try driver.run(sql, values, isLong: false) { rows.append(try make($0)) }
        return rows
    }

    /// The first column of the first row, or zero.
    package func number(_ sql: String, _ values: [(any SQLValue)?] = []) throws -> Int {
        try rows(sql, values) { $0.int(0) }.first ?? 0
    }

    /// For a SELECT of any length. The body may run other statements.
    package func forEach(_ sql: String, _ values: [(any SQLValue)?] = [], _ body: (Row) throws -> Void) throws {
        _ = try driver.run(sql, values, isLong: true, body)
    }
}
