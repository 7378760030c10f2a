import Foundation

/// The SQLite database in a data folder. Readers never wait for the writer, and other programs may have it open too.
package final class Database: @unchecked Sendable {
    package static let fileName = "hereabouts.sqlite"

    private let path: String
    private let writer: Connection
    private let writerLock = NSLock()
    private var readers: [Connection] = []
    private let readersLock = NSLock()

    /// Opens the database, and brings its schema up to date.
    ///
    /// - Parameter creating: Whether to make it if it is not there.
    package init(folder: String, creating: Bool = true) throws {
        path = URL(fileURLWithPath: folder).appendingPathComponent(Self.fileName).relativePath
        guard creating || FileManager.default.fileExists(atPath: path) else {
            throw StoreError(.other, "\(folder): there is no database here. Is --data right?")
        }
        do {
            try FileManager.default.createDirectory(
                atPath: folder, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
        } catch {
            throw StoreError(.other, "\(folder): the folder cannot be made: \(error.localizedDescription)")
        }
        writer = try Connection(path: path)
        // With FULL, a commit is on the disk before it is acknowledged.
        for setting in [
            "page_size = 16384", "journal_mode = WAL", "synchronous = FULL", "cache_size = -16000",
            "journal_size_limit = 67108864",
        ] {
            try writer.execute("PRAGMA \(setting)")
        }
        try Schema.migrate(self, named: path)
    }

    /// Reads one consistent view.
    package func read<Value>(_ body: (Connection) throws -> Value) throws -> Value {
        try withReader { try $0.transaction("BEGIN", body) }
    }

    /// Makes all of the changes or none.
    package func write<Value>(_ body: (Connection) throws -> Value) throws -> Value {
        // An import may hold it for a minute, and waiting that long would use up the workers.
        guard writerLock.lock(before: Date() + 10) else {
            throw StoreError(.busy, "\(path): a long write is under way. Try again")
        }
        defer { writerLock.unlock() }
        return try writer.transaction("BEGIN IMMEDIATE", body)
    }

    /// Writes a consistent copy while others go on reading and writing. The copy appears only once it is whole.
    package func backUp(to target: String) throws {
        let partial = "\(target).\(UUID()).partial"
        defer { try? FileManager.default.removeItem(atPath: partial) }
        // It holds drafts and the hashes of keys.
        guard FileManager.default.createFile(atPath: partial, contents: nil, attributes: [.posixPermissions: 0o600])
        else {
            throw StoreError(.other, "\(target): it cannot be written")
        }
        _ = try withReader { try $0.execute("VACUUM INTO ?", partial) }
        let file = try FileHandle(forUpdating: URL(fileURLWithPath: partial))
        try file.synchronize()
        guard rename(partial, target) == 0 else {
            throw StoreError(.other, "\(target): \(String(cString: strerror(errno)))")
        }
    }

    private func withReader<Value>(_ body: (Connection) throws -> Value) throws -> Value {
        let reader = try readersLock.withLock { readers.popLast() } ?? Connection(path: path)
        defer { readersLock.withLock { readers.append(reader) } }
        return try body(reader)
    }
}
