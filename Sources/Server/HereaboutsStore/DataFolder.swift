import Foundation

/// The folder that holds a SQLite ``Database``, and the lock by which programs share it.
///
/// Every program that has the database open holds a shared lock on the folder, for as long as this object lives. A
/// command that must be alone with the files, such as `restore`, calls ``lockExclusively()``.
package final class DataFolder: Sendable {
    package static let databaseName = "hereabouts.sqlite"
    /// What follows the database's path in the names of its three files: itself, its write-ahead log and the log's
    /// index.
    package static let fileSuffixes = ["", "-wal", "-shm"]
    /// The name of a file that is left in a folder whose data has been moved. It holds the new database's path or
    /// URL, with no password.
    private static let movedMarkerName = "moved"

    package let path: String
    /// The open folder, on which the lock is held.
    private let descriptor: Int32

    /// Opens the folder, and makes it if it is missing.
    ///
    /// It throws if another program has locked the folder exclusively, or if its data has been moved.
    package init(path: String) throws {
        try Self.createIfMissing(path)
        self.path = path
        descriptor = open(path, O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { throw StoreError.lastSystemError(at: path) }

        try lock(LOCK_SH, messageIfBusy: "another program is moving or restoring it. Try again when that has finished")
        try requireNotMoved()
    }

    deinit { close(descriptor) }

    /// Whether the folder at a path has a database in it. It makes and locks nothing.
    package static func holdsDatabase(atPath path: String) -> Bool {
        FileManager.default.fileExists(atPath: "\(path)/\(databaseName)")
    }

    var databasePath: String { pathOfFile(named: Self.databaseName) }

    func pathOfFile(named name: String) -> String {
        // Unlike a URL's `path`, its `relativePath` stays relative if the folder's path is.
        URL(fileURLWithPath: path).appendingPathComponent(name).relativePath
    }

    /// Throws if another program has the folder open. Otherwise no other program can open the folder while this
    /// object lives.
    package func lockExclusively() throws {
        try lock(LOCK_EX, messageIfBusy: "a server or another command is using it. Stop that first")
    }

    /// Makes the folder refuse to open from now on. It is called once the data has been moved to another database.
    /// Otherwise a nightly backup of the folder would keep succeeding with old data.
    package func markMoved(to target: Database) throws {
        try Data(target.name.utf8).write(to: URL(fileURLWithPath: movedMarkerPath))
    }

    /// Renames the database's files, so that a new database can be made in their place.
    package func setDatabaseAside(as newPath: String) throws {
        try lockExclusively()
        for suffix in Self.fileSuffixes where FileManager.default.fileExists(atPath: databasePath + suffix) {
            try FileManager.default.moveItem(atPath: databasePath + suffix, toPath: newPath + suffix)
        }
    }

    /// Keeps the machine's other users out of the database's files. Call it before SQLite opens them.
    func makeDatabasePrivate() {
        // SQLite gives a new log the permissions of the database's file, so making that file first covers all three.
        if !FileManager.default.fileExists(atPath: databasePath) {
            let emptyFile = open(databasePath, O_WRONLY | O_CREAT | O_CLOEXEC, FileMode.privateFile)
            close(emptyFile)
        }
        for suffix in Self.fileSuffixes {
            var status = stat()
            guard stat(databasePath + suffix, &status) == 0 else { continue }
            // A file that is open only to its owner and its group is left alone, since the operator chose that.
            let isOpenToEveryone = status.st_mode & S_IRWXO != 0
            if isOpenToEveryone {
                chmod(databasePath + suffix, FileMode.privateFile)
            }
        }
    }

    private var movedMarkerPath: String { pathOfFile(named: Self.movedMarkerName) }

    private static func createIfMissing(_ path: String) throws {
        do {
            try FileManager.default.createDirectory(
                atPath: path, withIntermediateDirectories: true,
                attributes: [.posixPermissions: Int(FileMode.privateFolder)])
        } catch {
            throw StoreError(.other, "\(path): the folder cannot be made: \(error.localizedDescription)")
        }
    }

    private func requireNotMoved() throws {
        guard let target = try? String(contentsOfFile: movedMarkerPath, encoding: .utf8) else { return }
        throw StoreError(
            .other,
            "\(path): its data was moved to \(target). Set HEREABOUTS_DATABASE_URL and give no --data, "
                + "or delete \(movedMarkerPath) to use this old copy")
    }

    /// Takes a shared or an exclusive lock, without waiting.
    private func lock(_ kind: Int32, messageIfBusy message: String) throws {
        let isLocked = flock(descriptor, kind | LOCK_NB) == 0
        // Any other failure means that the file system has no locks, and the folder is then used without one.
        if !isLocked, errno == EWOULDBLOCK {
            throw StoreError(.busy, "\(path): \(message)")
        }
    }
}
