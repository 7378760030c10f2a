import Foundation
import HereaboutsGeo
import HereaboutsModel

/// A trace read from GPX or CSV, with what had to be assumed or repaired on the way.
package struct TraceFile: Sendable {
    /// A point as the file gave it.
    struct Row {
        var line: Int
        var time: String?
        var coordinate: Coordinate?
        var mode: Trace.Mode?
    }

    /// Longer is nearly always one wrong date, and would take minutes to simulate.
    static let longestGapSeconds = 31 * 86_400.0
    static let longestSeconds = 400 * 86_400.0
    static let untimedSpeed = 1.4
    /// Noon UTC on a Saturday, moved by the longitude so that an untimed walk is in daylight.
    private static let untimedStart = Date(timeIntervalSince1970: 1_778_932_800)

    package let trace: Trace
    /// How many of the file's points were used.
    package let pointCount: Int
    /// Seconds ahead of UTC in the first time, unless the file is in UTC.
    package let offset: Int?
    /// False if the modes were guessed from speed.
    package let hasModes: Bool
    package private(set) var warnings: [InputError] = []

    /// - Parameter zone: The zone of times that name none. Without it they are read as UTC, with a warning.
    package init(_ file: TextFile, zone: TimeZone? = nil) throws(InputError) {
        guard file.firstMark != "{" else { throw file.error("this is JSON. A trace is read from GPX or CSV") }
        let all = file.firstMark == "<" ? try GPX.rows(in: file) : try Self.rows(inTable: file)
        let located = all.filter { $0.coordinate != nil }
        guard !located.isEmpty else { throw file.error("it has no points with a position") }
        warnings += file.warning(
            rows: all.filter { $0.coordinate == nil }.map(\.line), "its position is blank or NaN, so it was skipped")

        var timed: [(row: Row, time: Date)]
        let isDrawn = located.allSatisfy { $0.time == nil }
        if isDrawn {
            (timed, offset) = (Self.walk(located), nil)
            warnings.append(file.error("it has no times, so its points are walked at \(Self.untimedSpeed) m/s"))
        } else {
            let parser = TimestampParser(samples: located.lazy.compactMap(\.time))
            var stamps: [(row: Row, stamp: Timestamp)] = []
            for row in located {
                guard let text = row.time else { continue }
                stamps.append((row, try file.reading(row: row.line) { try parser.instant(text) }))
            }
            timed = stamps.map { ($0.row, $0.stamp.date(in: zone ?? .gmt)) }
            offset = stamps.first?.stamp.offset.flatMap { $0 == 0 ? nil : $0 }
            warnings += file.warning(
                rows: located.filter { $0.time == nil }.map(\.line), "it has no time, so it was skipped")
            if zone == nil, let bare = stamps.first(where: { $0.stamp.offset == nil }) {
                warnings.append(
                    file.error(row: bare.row.line, "times name no zone, so they are read as UTC. See --time-zone"))
            }
            warnings += Self.putInOrder(&timed, file)
        }
        let gaps = try Self.checkGaps(timed, file)
        if !isDrawn { warnings += gaps }

        let given = timed.lazy.compactMap(\.row.mode).first
        var mode = given ?? .still
        let points = timed.compactMap { row, time in
            mode = row.mode ?? mode
            return row.coordinate.map { Trace.Point(time: time, coordinate: $0, mode: mode) }
        }
        hasModes = given != nil
        guard let trace = Trace(hasModes ? points : ModeGuess.label(points)) else {
            throw file.error("its times lie outside the years 1 to 9999")
        }
        (self.trace, pointCount) = isDrawn ? (trace.filledIn(everySeconds: 30), located.count) : (trace, points.count)
    }

    private static func rows(inTable file: TextFile) throws(InputError) -> [Row] {
        let table = try Table(file, requiring: [.time, .latitude, .longitude])
        let (latitude, longitude) = (table.position(of: .latitude), table.position(of: .longitude))
        let mode = table.position(of: Table.Column(names: ["mode", "travelmode"]))
        return try table.rows.map { [time = table.timeReader] row throws(InputError) in
            try file.reading(row: row.line) {
                let text = time(row)
                guard text != nil || row[latitude] == nil else { throw FieldError("it has no time") }
                return Row(
                    line: row.line, time: text,
                    coordinate: try Coordinate(latitudeText: row[latitude], longitudeText: row[longitude]),
                    mode: try row[mode].map { name in
                        guard let mode = Trace.Mode(name: name) else {
                            let known = Trace.Mode.allCases.map(\.rawValue).joined(separator: ", ")
                            throw FieldError("mode \(name.quoted) is not one of \(known)")
                        }
                        return mode
                    })
            }
        }
    }

    private static func walk(_ rows: [Row]) -> [(row: Row, time: Date)] {
        var time = untimedStart - ((rows[0].coordinate?.longitude ?? 0) / 15).rounded() * 3600
        var last: Coordinate?
        return rows.compactMap { row in
            guard let coordinate = row.coordinate, last?.distance(to: coordinate) ?? 1 > 0.01 else { return nil }
            time += (last?.distance(to: coordinate) ?? 0) / untimedSpeed
            last = coordinate
            return (Row(line: row.line, coordinate: coordinate, mode: .walk), time)
        }
    }

    /// Sorts by time, and keeps the first of the rows that share one.
    private static func putInOrder(_ rows: inout [(row: Row, time: Date)], _ file: TextFile) -> [InputError] {
        let early = zip(rows, rows.dropFirst()).filter { $1.time < $0.time }.map(\.1.row.line)
        if !early.isEmpty { rows.sort { $0.time < $1.time } }
        let repeated = zip(rows, rows.dropFirst()).filter { $1.time == $0.time }.map(\.1.row.line)
        let skipped = Set(repeated)
        if !skipped.isEmpty {
            rows = rows.indices.filter { $0 == 0 || rows[$0].time != rows[$0 - 1].time }.map { rows[$0] }
        }
        return file.warning(rows: early, "its time is earlier than the row before, so the rows were sorted by time")
            + file.warning(rows: repeated.sorted(), "it repeats the time of an earlier row, so it was skipped")
    }

    private static func checkGaps(_ rows: [(row: Row, time: Date)], _ file: TextFile) throws(InputError) -> [InputError]
    {
        var jumps: [Int] = []
        for (before, after) in zip(rows, rows.dropFirst()) {
            let seconds = after.time.since(before.time)
            guard seconds <= longestGapSeconds else {
                throw file.error(
                    row: after.row.line,
                    "it is more than 31 days after row \(before.row.line). Correct the date, or split the file")
            }
            guard after.time.since(rows[0].time) <= longestSeconds else {
                throw file.error(row: after.row.line, "the trace passes the limit of 400 days here. Split the file")
            }
            if seconds > 900, let from = before.row.coordinate, after.row.coordinate?.distance(to: from) ?? 0 > 2000 {
                jumps.append(after.row.line)
            }
        }
        return file.warning(rows: jumps, "it follows a gap of over 15 minutes and 2 km, crossed in a straight line")
    }
}

extension Table {
    /// Reads a row's time, which some files split into a date column and a time column.
    var timeReader: (Row) -> String? {
        let (time, date) = (position(of: .time), position(of: Column(names: ["date"])))
        return { row in
            guard date != time, let day = row[date], let clock = row[time], clock.utf8.prefix(3).contains(58) else {
                return row[time]
            }
            return day + " " + clock
        }
    }
}

extension TimestampParser {
    /// Refuses a bare date, which would put a whole day's rows at midnight.
    func instant(_ text: String) throws(FieldError) -> Timestamp {
        let stamp = try parse(text)
        guard stamp.hasTime else { throw FieldError("\(text.quoted) has no time of day") }
        return stamp
    }
}

extension Trace.Mode {
    private static let otherNames: [String: Trace.Mode] = [
        "stationary": .still, "stopped": .still, "walking": .walk, "foot": .walk, "onfoot": .walk, "hiking": .walk,
        "running": .run, "cycling": .bike, "bicycle": .bike, "biking": .bike, "scooter": .escooter, "driving": .car,
        "drive": .car, "automotive": .car, "cab": .taxi, "rail": .train, "lightrail": .tram, "metro": .subway,
    ]

    init?(name: String) {
        guard let mode = Self(rawValue: name) ?? Self(rawValue: name.fieldName) ?? Self.otherNames[name.fieldName]
        else { return nil }
        self = mode
    }
}
