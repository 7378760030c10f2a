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

    func open(creating: Bool) throws -> Database { try Database(folder: path, creating: creating) }
}
