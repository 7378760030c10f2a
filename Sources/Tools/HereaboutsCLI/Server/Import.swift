import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsService

struct Import: Command {
    private static let publish = Option(
        "--publish", summary: "Publish the stories. Without it new ones are drafts, and the others keep their status.")
    private static let dryRun = Option("--dry-run", summary: "Say what the files hold, and touch no database.")
    private static let strict = Option("--strict", summary: "If any row has a problem, import nothing and exit 1.")
    private static let json = Option("--json", summary: "Print one JSON document.")
    private static let mostProblemsListed = 50

    static let help = Help(
        name: "import", synopsis: "FILE... [OPTIONS]", summary: "Add places from CSV, GeoJSON or an export",
        details: """
            A story replaces the one with its id, so a second run changes nothing. A bad row is listed and the rest are
            imported, all together or not at all. A running server shows them within a second.
            """,
        options: [DataFolder.option, publish, dryRun, strict, json],
        examples: ["hereabouts import places.csv --publish", "hereabouts import parks.geojson --dry-run"])

    private let arguments: Arguments

    init(_ arguments: Arguments) throws(UsageError) {
        guard !arguments.operands.isEmpty else { throw UsageError("import needs at least one file.") }
        self.arguments = arguments
    }

    func run() throws {
        // The files are read before the database is locked, or even made.
        var batch = ImportBatch(publishing: arguments.has(Self.publish))
        for path in arguments.operands { try read(path, into: &batch) }
        let isRefused = arguments.has(Self.strict) && !batch.problems.isEmpty
        let isWritten = !arguments.has(Self.dryRun) && !isRefused
        if isWritten {
            let progress = Progress("Importing")
            defer { progress.finish() }
            try batch.write(to: DataFolder(arguments).open(creating: true), at: Date(), progress: progress.advance)
        }
        if arguments.has(Self.json) {
            try Console.print(json: json(of: batch))
        } else {
            Console.warn(Array(batch.problems.prefix(Self.mostProblemsListed)))
            if batch.problems.count > Self.mostProblemsListed {
                Console.note("There are more problems, and --json lists them all.")
            }
            if !isRefused { try Console.print(summary(of: batch, isWritten: isWritten)) }
        }
        if isRefused {
            throw InputError(
                file: batch.problems[0].file,
                "\(batch.problems.count.counting("problem")) under --strict, so nothing was imported")
        }
    }

    private func read(_ path: String, into batch: inout ImportBatch) throws {
        // Peeking would use up a pipe, so only a plain file can be an export.
        let isPlain =
            (try? URL(fileURLWithPath: path).resolvingSymlinksInPath().resourceValues(forKeys: [.isRegularFileKey]))?
            .isRegularFile == true
        let start = isPlain ? try? FileHandle(forReadingAtPath: path)?.read(upToCount: 64) : nil
        guard Archive.recognizes(String(decoding: start ?? Data(), as: UTF8.self)) else {
            return batch.add(
                try PlaceList(TextFile(path: path), isImport: true, check: { try $0.checkLimits(namingPlaces: false) }),
                from: path)
        }
        var lines = try LineReader(path: path, longestLineBytes: Archive.longestLineBytes)
        try Archive.read(file: path, nextLine: { try lines.next() }, each: { try batch.add($0, from: path, row: $1) })
    }

    private func json(of batch: ImportBatch) -> JSONValue {
        let problems = batch.problems.map { ["file": $0.file, "row": $0.row ?? 0, "message": $0.message] as JSONValue }
        guard arguments.has(Self.dryRun) else {
            return [
                "created": batch.created, "changed": batch.changed, "unchanged": batch.unchanged, "problems": problems,
            ]
        }
        let places = batch.stories.flatMap { story in
            story.places.map { $0.circleJSON + ["id": $0.id, "story": story.id, "title": $0.title ?? story.title] }
        }
        return ["places": places, "problems": problems]
    }

    private func summary(of batch: ImportBatch, isWritten: Bool) -> String {
        let problems = batch.problems.isEmpty ? "" : " \(batch.problems.count.counting("problem"))."
        guard isWritten else {
            return
                "Found \(batch.stories.reduce(0) { $0 + $1.places.count }.counting("place")).\(problems) Nothing was written."
        }
        return "Stories: \(batch.created) new, \(batch.changed) changed, \(batch.unchanged) unchanged.\(problems)"
            + (batch.created > 0 && batch.makesDrafts
                ? " The new ones are drafts: run this again with --publish to publish them." : "")
    }
}
