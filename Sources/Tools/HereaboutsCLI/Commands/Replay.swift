import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsStorage
import HereaboutsText

struct Replay: Command {
    private static let state = Option(
        "--state", "FILE", summary: "Start from this state if the file exists, and save to it after each event.")

    static let help = Help(
        name: "replay", synopsis: "[EVENTS] --places FILE [OPTIONS]", summary: "Feed events to the bare engine",
        details: """
            Reads one JSON event a line, from EVENTS or standard input, and answers each at once with one line of
            effects. A recording from simulate --record has the same form, and one from an app carries its own
            places and state. docs/replay.md lists the events and effects.
            """,
        options: [EngineOptions.places, EngineOptions.policy, EngineOptions.settings, state],
        examples: [
            "hereabouts replay day.jsonl --places places.csv", "hereabouts replay recording.jsonl",
            #"echo '{"time":"2026-05-16T14:00:00Z","event":"launched"}' | hereabouts replay --places places.csv"#,
        ])

    private let options: EngineOptions
    private let eventsPath: String?
    private let statePath: String?
    private let hasPlaces: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        try arguments.allowOperands(upTo: 1)
        (eventsPath, statePath, hasPlaces) = (
            arguments.operands.first, arguments[Self.state], arguments.has(EngineOptions.places)
        )
        options = try EngineOptions(arguments, needsPlaces: hasPlaces || eventsPath == nil)
    }

    func run() throws {
        OutputFile.makeRedirectedOutputPrivate()
        let storage = statePath.map { FileStorage(file: URL(fileURLWithPath: $0)) }
        var saved = try withStateFile { () throws(StorageError) in try storage?.load() } ?? SavedState()
        var engine = Engine(
            catalog: try options.readLibrary().catalog, settings: try options.readSettings(), state: saved.engine)
        var lines = try LineReader(path: eventsPath, longestLineBytes: 32 << 20)
        var knowsPlaces = hasPlaces
        while let line = try lines.next() {
            guard !line.allSatisfy(\.isWhitespace) else { continue }
            let (step, context) = try read(line, of: lines)
            knowsPlaces = knowsPlaces || context?.library != nil
            guard knowsPlaces else {
                throw UsageError("--places FILE is required, since \(lines.name) has no places of its own.")
            }
            engine = Engine(
                catalog: (hasPlaces ? nil : context?.library?.catalog) ?? engine.catalog,
                settings: context?.settings ?? engine.settings, state: context?.state ?? engine.state)
            let effects = engine.handle(step.event, at: step.time)
            saved.engine = engine.state
            try withStateFile { [saved] () throws(StorageError) in try storage?.save(saved) }
            try Console.print(json: ["time": step.time, "effects": effects])
        }
    }

    private func read(_ line: String, of lines: LineReader) throws(InputError) -> (Step, RecordingContext?) {
        do {
            let json = try JSONValue(parsing: line, file: lines.name)
            return (try Step(json: json), try json["context"].map(RecordingContext.init(json:)))
        } catch {
            throw InputError(file: lines.name, row: lines.row, (error as? InputError)?.message ?? "\(error)")
        }
    }

    private func withStateFile<Value>(_ body: () throws(StorageError) -> Value) throws(InputError) -> Value {
        do {
            return try body()
        } catch {
            throw InputError(file: statePath ?? "", "\(error). The file was left as it is")
        }
    }
}
