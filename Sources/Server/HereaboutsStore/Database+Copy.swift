import Foundation

extension Database {
    /// Writes a consistent copy, as a SQLite file, while others go on reading and writing. The copy appears only once it is whole.
    package func backUp(to target: String) throws {
        let partial = "\(target).\(UUID()).partial"
        defer { for suffix in ["", "-wal", "-shm"] { try? FileManager.default.removeItem(atPath: partial + suffix) } }
        // It holds drafts and the hashes of keys.
        guard FileManager.default.createFile(atPath: partial, contents: nil, attributes: [.posixPermissions: 0o600])
        else {
            throw StoreError(.other, "\(target): it cannot be written")
        }
        if leases == nil {
            try executeAlone("VACUUM INTO ?", partial)
        } else {
            let copy = try Database(file: partial)
            _ = try read(copy.fill)
            // The file must be whole without its journal.
            try copy.executeAlone("PRAGMA wal_checkpoint(TRUNCATE)")
        }
        let file = try FileHandle(forUpdating: URL(fileURLWithPath: partial))
        try file.synchronize()
        guard rename(partial, target) == 0 else {
            throw StoreError(.other, "\(target): \(String(cString: strerror(errno)))")
        }
    }

    /// Copies every row into a database that has not been used, and returns how many. Nothing can write to this one meanwhile.
    package func copy(to target: Database) throws -> Int { try write(target.fill) }

    /// Makes the folder refuse to open, since a backup of it would go on succeeding with old data.
    package static func retire(folder: String, for target: Database) throws {
        try Data(target.name.utf8).write(to: URL(fileURLWithPath: "\(folder)/\(movedName)"))
    }

    private func fill(from source: Connection) throws -> Int {
        try write { target in
            // A server that has been started on it has made a link for its first admin, and nothing else.
            let used = try Schema.tables.filter { $0 != "site" && $0 != "invitations" }.first {
                try target.number("SELECT 1 FROM \($0) LIMIT 1") > 0
            }
            guard used == nil else {
                throw StoreError(
                    .other, "\(name): it is in use already, and nothing was copied. Give an empty database")
            }
            var total = 0
            for table in Schema.tables {
                try target.execute("DELETE FROM \(table)")
                try source.forEach("SELECT * FROM \(table)") { row in
                    let cells = row.cells
                    total += try target.execute(
                        "INSERT INTO \(table) VALUES (\(cells.map { _ in "?" }.joined(separator: ", ")))", values: cells
                    )
                }
            }
            return total
        }
    }
}
