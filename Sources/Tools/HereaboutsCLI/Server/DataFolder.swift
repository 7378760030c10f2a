import Foundation
import HereaboutsStore

/// The folder that holds a server's database.
struct DataFolder {
    static let option = Option(
        "--data", "DIR", variable: "HEREABOUTS_DATA", summary: "The data folder. The default is \(defaultPath).")
    private static let defaultPath = "hereabouts-data"

    let path: String

    init(_ arguments: Arguments) {
        path = arguments[Self.option] ?? Self.defaultPath
    }

    /// The database and its journal, which no output may replace.
    var files: [String] { ["", "-wal", "-shm"].map { "\(path)/\(Database.fileName)\($0)" } }
    /// What to add to a suggested command for it to use this folder.
    var flag: String { path == Self.defaultPath ? "" : " --data \(path.contains(" ") ? "'\(path)'" : path)" }

    /// For a dry run, which must not make the folder.
    func withExistingOrScratch<Value>(_ body: (Database) throws -> Value) throws -> Value {
        guard !FileManager.default.fileExists(atPath: files[0]) else { return try body(open(creating: false)) }
        let scratch = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-\(UUID())")
        defer { try? FileManager.default.removeItem(at: scratch) }
        return try body(Database(folder: scratch.path))
    }

    func open(creating: Bool) throws -> Database { try Database(folder: path, creating: creating) }
}
