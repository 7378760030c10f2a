import Foundation
import HereaboutsMotion
import HereaboutsText

struct Motion: Command {
    static let help = Help(
        name: "motion", synopsis: "FILE... [OPTIONS]",
        summary: "Find the activities and steps in accelerometer recordings",
        details: """
            Reads CSV with a time and x, y and z, and the exports of phyphox and Sensor Logger, at 15 to 200 Hz. Gravity must be in
            it. Times are seconds from the first sample, and a gap is unknown.
            """,
        options: [.json], examples: ["hereabouts motion walk.csv", "hereabouts motion *.csv --json"])

    private let arguments: Arguments

    init(_ arguments: Arguments) throws(UsageError) {
        guard !arguments.operands.isEmpty else { throw UsageError("motion needs at least one file.") }
        self.arguments = arguments
    }

    func run() throws {
        let recordings = try arguments.operands.map { try Recording(path: $0) }
        guard arguments.has(.json) else {
            return try Console.print(lines: Array(recordings.map(lines).joined(separator: [""])))
        }
        try Console.print(
            json: [
                "recordings": recordings.map { recording -> JSONValue in
                    let segments = recording.segments.map { activity, end -> JSONValue in
                        [
                            "start": recording.offset(of: activity.start), "end": recording.offset(of: end),
                            "activity": activity.name, "confidence": activity.confidence.rawValue,
                        ]
                    }
                    return [
                        "file": recording.path, "segments": segments, "steps": recording.steps.rounded(),
                        "distance_meters": (recording.meters * 10).rounded() / 10,
                    ]
                }
            ])
    }

    private func lines(of recording: Recording) -> [String] {
        [
            "\(recording.path): \(Int(recording.steps.rounded()).counting("step")) and \(recording.meters.length) on foot in \(recording.offset(of: recording.end).clock)"
        ]
            + recording.segments.map { activity, end in
                "  "
                    + "\(recording.offset(of: activity.start).clock) to \(recording.offset(of: end).clock)".padded(
                        to: 20) + activity.name.padded(to: 12) + "\(activity.confidence) confidence"
            }
    }
}
