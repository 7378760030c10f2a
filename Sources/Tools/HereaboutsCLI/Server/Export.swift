import HereaboutsTransfer

struct Export: Command {
    static let help = Help(
        name: "export", synopsis: "[FILE] [OPTIONS]",
        summary: "Write everything as JSON lines, which import reads back",
        details:
            "It holds drafts, push tokens, trackers' secrets and the hashes of passwords and keys, so only you can read it. Without FILE it goes to standard output. The server may be running.",
        options: Storage.options, examples: ["hereabouts export everything.jsonl"])

    private let storage: Storage
    private let path: String?

    init(_ arguments: Arguments) throws(UsageError) {
        try arguments.allowOperands(upTo: 1)
        (storage, path) = (try Storage(arguments), arguments.operands.first)
    }

    func run() throws {
        let (database, file) = (
            try storage.open(creating: false),
            try path.flatMap { $0 == "-" ? nil : try OutputFile($0, sparing: storage.files) }
        )
        guard let file else {
            OutputFile.makeRedirectedOutputPrivate()
            return try Archive.write(database) { try Console.print(json: $0) }
        }
        try file.write { append in try Archive.write(database) { try append($0.bytes + [10]) } }
        Console.note("Wrote \(file.path).")
    }
}
