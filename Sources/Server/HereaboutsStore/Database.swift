import Foundation

/// SQLite in a data folder, or PostgreSQL. Readers never wait for the writer, and other programs may have it open too.
package final class Database: @unchecked Sendable {
    package static let fileName = "hereabouts.sqlite"
    /// Left in a folder whose data has been moved, with where to.
    static let movedName = "moved"
    private static let mostIdleReaders = 12

    /// For messages. It has no password.
    package let name: String
    /// Nil for SQLite.
    let leases: PostgresLeases?
    private let connect: (_ isWriter: Bool) throws -> any Driver
    private var writer: Connection?
    private let writerLock = NSLock()
    private var readers: [Connection] = []
    private let readersLock = NSLock()

    /// Opens the database, and brings its schema up to date.
    ///
    /// - Parameter creating: Whether to make it if it is not there.
    package convenience init(folder: String, creating: Bool = true) throws {
        let path = URL(fileURLWithPath: folder).appendingPathComponent(Self.fileName).relativePath
        if let target = try? String(contentsOfFile: "\(folder)/\(Self.movedName)", encoding: .utf8) {
            throw StoreError(
                .other,
                "\(folder): its data was moved to \(target). Set HEREABOUTS_DATABASE_URL and give no --data, or delete \(folder)/\(Self.movedName) to use this old copy"
            )
        }
        guard creating || FileManager.default.fileExists(atPath: path) else {
            throw StoreError(.missing, "\(folder): there is no database here. Is --data right?")
        }
        do {
            try FileManager.default.createDirectory(
                atPath: folder, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
        } catch {
            throw StoreError(.other, "\(folder): the folder cannot be made: \(error.localizedDescription)")
        }
        try self.init(file: path)
    }

    convenience init(file path: String) throws {
        try self.init(name: path, leases: nil) { try SQLiteDriver(path: path, isWriter: $0) }
    }

    /// Opens a PostgreSQL database, and makes its tables or brings them up to date.
    package convenience init(url: String, creating: Bool = true) throws {
        guard let name = Self.name(of: url) else { throw StoreError.malformedURL }
        guard
            try creating
                || Connection(PostgresDriver(url: url, name: name)).number(
                    "SELECT 1 WHERE to_regclass('migrations') IS NOT NULL") > 0
        else {
            throw StoreError(.missing, "\(name): it has none of our tables. Is the URL right?")
        }
        try self.init(name: name, leases: PostgresLeases(url: url, name: name)) { _ in
            try PostgresDriver(url: url, name: name)
        }
    }

    private init(name: String, leases: PostgresLeases?, connect: @escaping (Bool) throws -> any Driver) throws {
        (self.name, self.leases, self.connect) = (name, leases, connect)
        writer = Connection(try connect(true))
        try Schema.migrate(self)
    }

    /// A URL without its user, password and settings. Nil if it is malformed, when any part might be the password.
    package static func name(of url: String) -> String? {
        url.wholeMatch(
            of:
                /postgres(?:ql)?:\/\/(?:[^@\/?]*@)?((?:[^@\/?:,\[]*|\[[^@\/?\]]*\])(?::\d+)?(?:,[^@\/?]*)?)(?:(\/[^@?]*)(?:\?.*)?|\?[^@]*)?/
        ).map { "postgres://\($0.1)\($0.2 ?? "")" }
    }

    /// Reads one consistent view.
    package func read<Value>(_ body: (Connection) throws -> Value) throws -> Value {
        var reader = readersLock.withLock { readers.popLast() }
        defer {
            readersLock.withLock { if let reader, readers.count < Self.mostIdleReaders { readers.append(reader) } }
        }
        return try transaction(on: &reader, writing: false, body)
    }

    /// Makes all of the changes or none.
    package func write<Value>(_ body: (Connection) throws -> Value) throws -> Value {
        // An import may hold it for a minute, and waiting that long would use up the workers.
        guard writerLock.lock(before: Date() + 10) else {
            throw StoreError(.busy, "\(name): a long write is under way. Try again")
        }
        defer { writerLock.unlock() }
        return try transaction(on: &writer, writing: true, body)
    }

    /// Whether this node is the one to do a job. With SQLite there is only one.
    package func holdsLease(on job: String) throws -> Bool { try leases?.holds(job) ?? true }

    /// Outside any transaction, on a connection of its own.
    func executeAlone(_ sql: String, _ values: (any SQLValue)?...) throws {
        try Connection(connect(false)).execute(sql, values: values)
    }

    private func transaction<Value>(on slot: inout Connection?, writing: Bool, _ body: (Connection) throws -> Value)
        throws -> Value
    {
        let connection = try slot ?? Connection(connect(writing))
        let wasIdle = slot != nil
        do {
            try connection.driver.begin(writing: writing)
        } catch {
            connection.driver.rollBack()
            guard !connection.driver.isUsable else { throw error }
            // One that has lain idle may have been cut, and nothing has been done on it yet.
            slot = nil
            guard wasIdle else { throw error }
            return try transaction(on: &slot, writing: writing, body)
        }
        defer {
            connection.driver.rollBack()
            slot = connection.driver.isUsable ? connection : nil
        }
        let value = try body(connection)
        try connection.driver.commit()
        return value
    }
}
