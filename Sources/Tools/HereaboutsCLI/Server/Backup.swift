import HereaboutsStore

struct Backup: Command {
    static let help = Help(
        name: "backup", synopsis: "FILE [OPTIONS]", summary: "Copy the database, even while it is being served",
        details: "To restore, put the copy in an empty data folder as \(Database.fileName).",
        options: [DataFolder.option],
        examples: ["hereabouts backup monday.sqlite"])

    private let folder: DataFolder
    private let path: String

    init(_ arguments: Arguments) throws(UsageError) {
        (folder, path) = (DataFolder(arguments), try arguments.onlyOperand(or: "backup needs a file to write."))
    }

    func run() throws {
        try folder.open(creating: false).backUp(to: OutputFile(path, sparing: folder.files).path)
        Console.note("Wrote \(path).")
    }
}
