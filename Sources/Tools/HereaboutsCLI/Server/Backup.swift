import Foundation
import HereaboutsStore
import HereaboutsText

struct Backup: Command {
    static let help = Help(
        name: "backup", synopsis: "FILE [OPTIONS]", summary: "Copy the database, even while it is being served",
        details:
            "The copy is a SQLite file, which `hereabouts restore` puts back into either kind of database. It holds drafts, push tokens and trackers' secrets, so only you can read it.",
        options: Storage.options,
        examples: ["hereabouts backup monday.sqlite"])

    /// How every SQLite file starts.
    private static let signature = Data("SQLite format 3".utf8)

    private let storage: Storage
    private let path: String

    init(_ arguments: Arguments) throws(UsageError) {
        (storage, path) = (try Storage(arguments), try arguments.onlyOperand(or: "backup needs a file to write."))
    }

    func run() throws {
        let target = try OutputFile(path, sparing: storage.files).path
        let start = try FileHandle(forReadingAtPath: target)?.read(upToCount: Self.signature.count) ?? Data()
        guard start.isEmpty || start == Self.signature else {
            throw InputError(file: path, "it is there already, and is no backup. Choose another name")
        }
        try storage.openWithoutUpgrading().backUp(to: target)
        Console.note("Wrote \(path).")
    }
}
