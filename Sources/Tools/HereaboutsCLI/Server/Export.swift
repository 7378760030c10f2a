import HereaboutsStore
import HereaboutsTransfer

/// `hereabouts export`: writes all of a site's data as text, with one JSON object on each line. `Archive` writes that
/// format, and ``Import`` reads it back.
struct Export: Command {
    static let help = Help(
        name: "export",
        synopsis: "[FILE] [OPTIONS]",
        summary: "Write everything as JSON lines, which import reads back",
        details: """
            It holds drafts, push tokens, trackers' secrets and the hashes of passwords and keys, so only you can \
            read it. Without FILE it goes to standard output. The server may be running.
            """,
        options: DatabaseLocation.options,
        examples: ["hereabouts export everything.jsonl"])

    private let location: DatabaseLocation
    /// Nil or "-" means standard output.
    private let outputPath: String?

    init(_ arguments: Arguments) throws(UsageError) {
        try arguments.allowOperands(upTo: 1)
        location = try DatabaseLocation(arguments)
        outputPath = arguments.operands.first
    }

    func run() throws {
        let database = try location.open(creating: false)
        if let outputPath, outputPath != "-" {
            // `sparing` refuses a path that would overwrite the database or its journal.
            try write(database, to: OutputFile(outputPath, sparing: location.sqliteFiles))
        } else {
            // The export holds secrets, so if the shell has sent it to a file, only that file's owner may read it.
            OutputFile.makeRedirectedOutputPrivate()
            try Archive.write(database) { line in try Console.print(json: line) }
        }
    }

    private func write(_ database: Database, to file: OutputFile) throws {
        let newline = UInt8(ascii: "\n")
        try file.write { appendToFile in
            try Archive.write(database) { line in try appendToFile(line.bytes + [newline]) }
        }
        Console.note("Wrote \(file.path).")
    }
}
