import Foundation
import HereaboutsService
import HereaboutsStore
import HereaboutsTransfer

/// Where a server's database is: in a folder, or at a URL.
struct Storage {
    private static let folder = Option(
        "--data", "DIR", variable: "HEREABOUTS_DATA", summary: "The data folder. The default is \(defaultPath).")
    private static let database = Option(
        "--database", "URL", variable: "HEREABOUTS_DATABASE_URL",
        summary: "PostgreSQL in place of the folder, as postgres://USER:PASSWORD@HOST/NAME.")
    private static let defaultPath = "hereabouts-data"

    static let options = [folder, database]

    let path: String
    let url: String?

    /// A flag outranks a variable, so that a trial in a folder never writes to the live database.
    ///
    /// - Parameter takesBoth: For a command that goes from the one to the other.
    init(_ arguments: Arguments, takesBoth: Bool = false) throws(UsageError) {
        let isFolder = arguments.isTyped(Self.folder) && !takesBoth
        guard !isFolder || !arguments.isTyped(Self.database) else {
            throw UsageError("Give --data or --database, not both.")
        }
        (path, url) = (arguments[Self.folder] ?? Self.defaultPath, isFolder ? nil : arguments[Self.database])
    }

    /// For messages.
    var name: String { url.flatMap(Database.name) ?? path }
    /// The database and its journal, which no output may replace.
    var files: [String] { DataFolder.fileSuffixes.map { "\(path)/\(DataFolder.databaseName)\($0)" } }
    /// What to add to a suggested command for it to use this database.
    var flag: String {
        guard url == nil else {
            return ProcessInfo.processInfo.environment["HEREABOUTS_DATABASE_URL"] == url ? "" : " --database URL"
        }
        return path == Self.defaultPath ? "" : " --data \(path.contains(" ") ? "'\(path)'" : path)"
    }

    /// For a dry run, which must neither make the folder nor upgrade it.
    func withExistingOrScratch<Value>(_ body: (Database) throws -> Value) throws -> Value {
        let scratch = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-\(UUID())")
        defer { try? FileManager.default.removeItem(at: scratch) }
        do {
            let existing = try openWithoutUpgrading()
            guard !existing.hasCurrentSchema else { return try body(open(creating: false)) }
            _ = try DataFolder(path: scratch.path)
            try existing.backUp(to: scratch.appendingPathComponent(DataFolder.databaseName).path)
        } catch let error as StoreError where error.kind == .missing {}
        let database = try Database(folder: scratch.path)
        try database.finishUpgrade(at: Date(), observers: .all)
        return try body(database)
    }

    /// Leaves a folder of an earlier release as that release can read it. PostgreSQL is upgraded all the same.
    func openWithoutUpgrading() throws -> Database {
        try url == nil ? Database(folder: path, creating: false, migrating: false) : open(creating: false)
    }

    /// Opens the database, and says so if that made it or upgraded it.
    ///
    /// - Parameter tell: Is given each such sentence.
    func open(creating: Bool, tell: (String) -> Void = Console.note) throws -> Database {
        let database = try url.map { try Self.open($0, creating: creating) } ?? openFolder(creating: creating)
        if database.isNew {
            let place = url == nil ? URL(fileURLWithPath: path).standardizedFileURL.path : name
            tell("Made a new database in \(place). If you meant to use another, give its --data or --database.")
        }
        try database.finishUpgrade(at: Date(), observers: .all).forEach(tell)
        return database
    }

    func openFolder(creating: Bool) throws -> Database { try Database(folder: path, creating: creating) }

    static func open(_ url: String, creating: Bool = true) throws -> Database {
        guard url.hasPrefix("postgres://") || url.hasPrefix("postgresql://") else {
            throw UsageError("A database's URL starts with postgres://.")
        }
        return try Database(url: url, creating: creating)
    }
}
