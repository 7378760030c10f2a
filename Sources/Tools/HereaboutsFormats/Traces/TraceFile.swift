import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// A trace read from a file, with what had to be assumed or repaired on the way.
package struct TraceFile: Sendable {
    package struct Options: Sendable {
        /// The zone of times that name none. Without it they are read as UTC, with a warning.
        package var zone: TimeZone?
        package var encoding: String?
        /// The devices whose points are wanted. Empty means all.
        package var devices: [String] = []
        /// A journal takes years of history, with gaps of any length, and needs no modes.
        package var isForJournal = false

        package init(zone: TimeZone? = nil) {
            self.zone = zone
        }
    }

    /// Longer is nearly always one wrong date, and would take minutes to simulate.
    private static let longestGapSeconds = 31 * 86_400.0
    private static let longestSeconds = 400 * 86_400.0
    /// That of a phone outdoors, for a file that gives none.
    private static let assumedAccuracyMeters = 10.0

    package let trace: Trace
    /// How many of the file's points were used.
    package let pointCount: Int
    /// Seconds ahead of UTC in the first time, unless the file is in UTC.
    package let offset: Int?
    /// False if the modes were guessed from speed.
    package let hasModes: Bool
    package let warnings: [InputError]
    /// One for each of the trace's points, or none.
    private let accuracies: [Float?]

    /// The file may be gzipped.
    package init(path: String, _ options: Options) throws(InputError) {
        try self.init(
            RecordedPoints(path: path, encoding: options.encoding, readsModes: !options.isForJournal), options)
    }

    package init(_ file: TextFile, zone: TimeZone? = nil) throws(InputError) {
        try self.init(file, Options(zone: zone))
    }

    package init(_ file: TextFile, _ options: Options) throws(InputError) {
        try self.init(RecordedPoints(file, readsModes: !options.isForJournal), options)
    }

    private init(_ recorded: consuming RecordedPoints, _ options: Options) throws(InputError) {
        var repair = TraceRepair(file: recorded.file)
        let timed = try repair.points(of: recorded, options)
        if !options.isForJournal {
            repair.warnings += try Self.checkGaps(timed, in: repair.file, isDrawn: repair.isDrawn)
        }

        let firstMode = timed.lazy.compactMap(\.mode).first
        var mode = firstMode ?? .still
        let points = timed.map { point in
            mode = point.mode ?? mode
            return Trace.Point(time: point.time, coordinate: point.coordinate, mode: mode)
        }
        hasModes = firstMode != nil
        guard let trace = Trace(hasModes || options.isForJournal ? points : ModeGuess.label(points)) else {
            throw InputError(file: repair.file, "its times lie outside the years 1 to 9999")
        }
        self.trace = repair.isDrawn ? trace.filledIn(everySeconds: 30) : trace
        accuracies = repair.isDrawn ? [] : timed.map(\.accuracyMeters)
        pointCount = points.count
        offset = repair.offset
        warnings = repair.warnings
    }

    package var fixes: [Fix] {
        trace.points.enumerated().map { index, point in
            let accuracy = accuracies.isEmpty ? nil : accuracies[index].map(Double.init)
            return Fix(
                time: point.time, coordinate: point.coordinate, accuracyMeters: accuracy ?? Self.assumedAccuracyMeters)
        }
    }

    private static func checkGaps(_ points: [TraceRepair.Point], in file: String, isDrawn: Bool) throws(InputError)
        -> [InputError]
    {
        var jumps: [Int] = []
        for (before, after) in zip(points, points.dropFirst()) {
            let seconds = after.time.since(before.time)
            guard seconds <= longestGapSeconds else {
                throw InputError(
                    file: file, row: after.line,
                    "it is more than 31 days after row \(before.line). Correct the date, or split the file")
            }
            guard after.time.since(points[0].time) <= longestSeconds else {
                throw InputError(
                    file: file, row: after.line, "the trace passes the limit of 400 days here. Split the file")
            }
            if !isDrawn, seconds > 900, after.coordinate.distance(to: before.coordinate) > 2000 {
                jumps.append(after.line)
            }
        }
        return InputError.summarizing(
            rows: jumps, of: file, "it follows a gap of over 15 minutes and 2 km, crossed in a straight line")
    }
}
