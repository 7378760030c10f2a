import Foundation
import HereaboutsService
import HereaboutsStore
import HereaboutsText
import HereaboutsTransfer

struct RestoreCommand: Command {
    private static let exact = Option(
        "--exact",
        summary: "Bring back everything as the backup has it, even what has been withdrawn, deleted or revoked since.")
    private static let keep = Option(
        "--keep", "FILE",
        summary:
            "Where to save the data that is replaced. The default is a dated file in the data folder, or here for PostgreSQL."
    )

    static let help = Help(
        name: "restore", synopsis: "FILE [OPTIONS]", summary: "Put a backup back, and keep what it replaces",
        details: """
            FILE is what `hereabouts backup` wrote, from either kind of database and any release. All is restored or nothing,
            and servers may be running. What has been taken down since the backup stays down: stories, words and places
            that were removed, people's access, and the switch that stops alerts.
            """,
        options: Storage.options + [exact, keep], examples: ["hereabouts restore monday.sqlite"])

    private let storage: Storage
    private let path: String
    private let chosenKeepPath: String?
    private let isExact: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        storage = try Storage(arguments)
        path = try arguments.onlyOperand(or: "restore needs the file that backup wrote.")
        chosenKeepPath = arguments[Self.keep]
        isExact = arguments.has(Self.exact)
    }

    func run() throws {
        try checkBackup()
        let scratch = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-restore-\(UUID())")
        defer { try? FileManager.default.removeItem(at: scratch) }
        // The backup is read before the site is touched.
        let restore = try Restore(backup: path, scratchFolder: scratch.path, observers: .all, at: Date())
        let keepPath = try keepPath()
        let report = try restore.run(
            into: openSite(settingDamageAsideAs: keepPath), savingReplacedTo: keepPath, isExact: isExact)

        var lines = ["Restored \(report.storyCount) \(report.storyCount == 1 ? "story" : "stories") from \(path)."]
        if report.keptDownCount > 0 {
            lines.append(
                "Stories that were taken down or cut since the backup, and are not published: \(report.keptDownCount).")
        }
        if report.removalCount > 0 {
            lines.append(
                "Accounts, keys and other things that were removed since, and stay removed: \(report.removalCount).")
        }
        if report.keptDownCount + report.removalCount > 0 {
            lines.append("To bring those back too, run this again with --exact.")
        }
        if report.didKeepReplaced {
            lines.append(
                "What it replaced is in \(keepPath). To go back: hereabouts restore --exact \(keepPath)\(storage.flag)")
        }
        try Console.print(lines: lines)
    }

    private func checkBackup() throws {
        guard !FileManager.default.isFolder(path), let file = FileHandle(forReadingAtPath: path) else {
            throw InputError(file: path, "there is no such file, or it cannot be read")
        }
        let start = String(decoding: try file.read(upToCount: 64) ?? Data(), as: UTF8.self)
        guard !Archive.recognizes(start) else {
            throw InputError(file: path, "this is an export, and not a backup. Read it with hereabouts import")
        }
        guard start.hasPrefix("SQLite format 3") else { throw InputError(file: path, "this is not a backup") }
        _ = try OutputFile(path, sparing: storage.url == nil ? storage.files : [])
    }

    /// A file that is not there yet, since an earlier one may be somebody's only copy.
    private func keepPath() throws -> String {
        if let chosenKeepPath {
            guard !FileManager.default.fileExists(atPath: chosenKeepPath) else {
                throw InputError(file: chosenKeepPath, "it is there already. Choose another name")
            }
            return try OutputFile(chosenKeepPath).path
        }
        let time = Date().iso8601.replacing(":", with: "")
        return (storage.url == nil ? storage.path + "/" : "") + "before-restore-\(time).sqlite"
    }

    /// A damaged SQLite database cannot be copied row by row, so its files are renamed and a new one is made.
    private func openSite(settingDamageAsideAs keepPath: String) throws -> Database {
        do {
            let database = try storage.open(creating: true)
            try database.checkIntegrity()
            return database
        } catch let error as StoreError where error.kind == .damaged {
            try DataFolder(path: storage.path).setDatabaseAside(as: keepPath)
            Console.note("The database was damaged, and is now \(keepPath).")
            Console.note(
                "What was taken down after the backup could not be read from it. Check that before you serve the site.")
            return try storage.open(creating: true) { _ in }
        }
    }
}
