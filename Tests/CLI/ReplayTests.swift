import Foundation
import HereaboutsText
import Testing

@Suite struct ReplayTests {
    private static let launch = #"{"time":"2026-05-16T14:00:00Z","event":"launched"}"# + "\n"
    private let scratch: Scratch

    init() throws {
        scratch = try .withExample()
    }

    private func effects(_ text: some StringProtocol) throws -> [JSONValue?] {
        try text.split(separator: "\n").map { try JSONValue(parsing: String($0), file: "")["effects"] }
    }

    @Test func aRecordingReplaysToTheSameEffectsEvenInTwoHalves() throws {
        _ = try scratch.hereabouts(
            "simulate trip.csv --places places.csv --policy none --kills 0.05 --record day.jsonl")
        let recording = try scratch.read("day.jsonl")
        #expect(recording.contains("\"alerted\""))
        #expect(try effects(scratch.hereabouts("replay day.jsonl --places places.csv").output) == effects(recording))
        let lines = recording.split(separator: "\n")
        let halves = try [lines.prefix(41), lines.dropFirst(41)].map {
            try scratch.hereabouts(
                "replay --places places.csv --policy none --state state.json", input: $0.joined(separator: "\r\n\n")
            ).output
        }
        #expect(try effects(halves.joined()) == effects(recording))
    }

    @Test(.timeLimit(.minutes(1))) func eachAnswerComesBeforeTheNextEvent() throws {
        let (process, input, output) = (Process(), Pipe(), Pipe())
        (process.executableURL, process.arguments) = (
            Scratch.binary, ["replay", "--places", scratch["places.csv"].path]
        )
        (process.standardInput, process.standardOutput) = (input, output)
        try process.run()
        defer { process.terminate() }
        try input.fileHandleForWriting.write(contentsOf: Data(Self.launch.utf8))
        #expect(String(decoding: output.fileHandleForReading.availableData, as: UTF8.self).contains("request_fix"))
    }

    @Test(arguments: [
        ("nonsense", "not valid JSON"), ("[]", "expected a JSON object"),
        (#"{"event":"woken"}"#, "\"time\" is missing"),
        (#"{"time":"2026-05-16T14:00:00Z","event":"enterd"}"#, "Did you mean entered?"),
        (#"{"time":"2026-05-16T14:00:00Z","event":"located","lat":"x"}"#, "\"lat\" must be a number"),
        (#"{"time":"2026-05-16T14:00:00Z","event":"launched","version":2}"#, "format 2"),
    ])
    func aBadLineIsNamed(line: String, cause: String) throws {
        let outcome = try scratch.hereabouts("replay --places places.csv", input: Self.launch + line)
        #expect(outcome.status == 1 && outcome.output.split(separator: "\n").count == 1)
        #expect(outcome.errors.contains("standard input, row 2: ") && outcome.errors.contains(cause))
    }

    @Test func anEndlessLineIsRefused() throws {
        #expect(try scratch.hereabouts("replay /dev/zero --places places.csv").errors.contains("limit of 32 MB"))
    }

    @Test(arguments: [("{\"version\":1,", "damaged"), ("", "damaged"), ("{\"version\":9}", "format 9")])
    func anUnreadableStateIsNoFirstRun(state: String, cause: String) throws {
        try scratch.write("state.json", state)
        let outcome = try scratch.hereabouts("replay --places places.csv --state state.json", input: Self.launch)
        #expect(outcome.status == 1 && outcome.errors.contains("state.json: ") && outcome.errors.contains(cause))
        #expect(try scratch.read("state.json") == state)
    }
}
