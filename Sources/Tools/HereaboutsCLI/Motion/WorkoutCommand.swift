import Foundation
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText

struct WorkoutCommand: Command {
    private static let miles = Option("--miles", summary: "Splits and paces by the mile, and not the kilometre.")
    private static let target = Option("--target", "M:SS", summary: "The pace to keep, for a kilometre or a mile.")

    static let help = Help(
        name: "workout", synopsis: "FILE [EARLIER_FILE...] [OPTIONS]",
        summary: "Follow a run in an accelerometer recording",
        details: """
            Prints the phases, splits and paces as an app would have had them. The summary is set against the runs in any earlier
            files: those of the past week if the files have dates, and otherwise all.
            """,
        options: [miles, target, .json],
        examples: ["hereabouts workout run.csv --target 5:30", "hereabouts workout today.csv monday.csv --miles"])

    private let arguments: Arguments
    private let unit: (meters: Double, name: String)
    private let targetPace: Double?

    init(_ arguments: Arguments) throws(UsageError) {
        guard !arguments.operands.isEmpty else { throw UsageError("workout needs a file.") }
        let unit = arguments.has(Self.miles) ? (meters: Workout.mile, name: "mile") : (meters: 1000, name: "km")
        (self.arguments, self.unit) = (arguments, unit)
        targetPace = try arguments.value(Self.target, "minutes and seconds, such as 5:30") { text in
            text.wholeMatch(of: /([1-9][0-9]?):([0-5][0-9])/).map {
                ((Double($0.1) ?? 0) * 60 + (Double($0.2) ?? 0)) / unit.meters
            }
        }
    }

    func run() throws {
        let (recording, events) = try follow(arguments.operands[0])
        let earlier = try arguments.operands.dropFirst().map { try follow($0) }.flatMap { other, events in
            let runs = events.compactMap { event -> Workout.Summary? in
                guard case .summary(let summary) = event.kind, summary.seconds >= Workout.leastRunSeconds else {
                    return nil
                }
                return other.hasDates && recording.hasDates ? summary : summary.moved(to: recording.start - 86_400)
            }.filter { (0...History.keptSeconds).contains(recording.start.since($0.start)) }
            if runs.isEmpty {
                Console.warn([InputError(file: other.path, "it has no run of a minute or more in the week before")])
            }
            return runs
        }
        guard !arguments.has(.json) else {
            return try Console.print(json: [
                "file": recording.path,
                "events": events.map { json(of: $0.kind, earlier) + ["time": recording.offset(of: $0.time)] },
            ])
        }
        // A pace is worth a line each minute, and when it has kept a new standing for a while.
        var (lines, said) = ([String](), (time: Date.distantPast, standing: Workout.Standing?.none))
        for event in events {
            if case .pace(_, let standing) = event.kind {
                guard event.time.since(said.time) >= (standing == said.standing ? 60 : 20) else { continue }
                said = (event.time, standing)
            }
            lines.append(recording.offset(of: event.time).clock.padded(to: 9) + words(for: event.kind, earlier))
        }
        try Console.print(
            lines: lines
                + (events.contains { $0.kind == .phase(.run) } ? [] : ["There is no run in \(recording.path)."]))
    }

    private func follow(_ path: String) throws -> (Recording, [Workout.Event]) {
        var (workout, events, meters) = (
            Workout(targetPace: targetPace, splitMeters: unit.meters), [Workout.Event](), 0.0
        )
        let recording = try Recording(path: path) { output in
            if case .live(let activity) = output { events += workout.update(activity) }
            guard case .stepped(let stride) = output else { return }
            events += workout.update(Steps(start: stride.start, end: stride.start, count: 0, distanceMeters: meters))
            meters += stride.meters
            events += workout.update(Steps(start: stride.start, end: stride.end, count: 0, distanceMeters: meters))
        }
        // The end of the file ends the workout.
        return (
            recording,
            events + workout.advance(to: recording.end + 3600).map { $0.moved(to: min($0.time, recording.end)) }
        )
    }

    private func pace(_ secondsPerMeter: Double) -> String { "\((secondsPerMeter * unit.meters).clock) a \(unit.name)" }

    private func words(for kind: Workout.Event.Kind, _ earlier: [Workout.Summary]) -> String {
        switch kind {
        case .phase(let phase): return [.warmUp: "Warm-up", .run: "Run", .coolDown: "Cool-down"][phase] ?? "Finish"
        case .pace(let value, let standing):
            return "  " + pace(value)
                + (standing.map {
                    [.ahead: ", ahead of the target", .behind: ", behind the target"][$0] ?? ", on pace"
                } ?? "")
        case .split(let number, let seconds):
            return "  \(unit.name == "km" ? "Kilometre" : "Mile") \(number) in \(seconds.clock)"
        case .summary(let summary):
            let change = { (ratio: Double, more: String, less: String) in
                String(format: "%.0f%% ", abs(ratio - 1) * 100) + (ratio >= 1 ? more : less)
            }
            let week = summary.compared(with: earlier).map {
                " That is \(change($0.distanceRatio, "further", "shorter")) and \(change($0.paceRatio, "slower", "faster")) than the mean of \($0.runs.counting("earlier run"))."
            }
            return String(format: "Ran %.2f ", summary.distanceMeters / unit.meters)
                + "\(unit.name == "km" ? "km" : "miles") in \(summary.seconds.clock), at \(pace(summary.pace))."
                + (week ?? "")
        }
    }

    private func json(of kind: Workout.Event.Kind, _ earlier: [Workout.Summary]) -> JSONValue {
        switch kind {
        case .phase(let phase): ["event": phase.rawValue]
        case .pace(let value, let standing):
            ["event": "pace", "seconds_per_meter": value, "standing": standing?.rawValue]
        case .split(let number, let seconds): ["event": "split", "number": number, "seconds": seconds]
        case .summary(let summary):
            [
                "event": "summary", "seconds": summary.seconds, "distance_meters": summary.distanceMeters,
                "splits": summary.splits,
                "past_week": summary.compared(with: earlier).map {
                    ["runs": $0.runs, "distance_ratio": $0.distanceRatio, "pace_ratio": $0.paceRatio] as JSONValue
                },
            ]
        }
    }
}
