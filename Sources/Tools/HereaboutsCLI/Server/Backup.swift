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
        try arguments.allowOperands(upTo: 1)
        guard let path = arguments.operands.first else { throw UsageError("backup needs a file to write.") }
        (folder, self.path) = (DataFolder(arguments), path)
    }

    func run() throws {
        try folder.open(creating: false).backUp(to: OutputFile(path, sparing: folder.files).path)
        Console.note("Wrote \(path).")
    }
}
