import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import HereaboutsWire

/// Reads a trace in CSV, as loggers and trackers write it.
enum TableTrace {
    private static let modeColumn = Table.Column(names: ["mode", "travelmode"])
    private static let latitudeColumn = Table.Column(
        names: PlaceField.latitude.names + ["latitudens", "locationlat", "locationlatitudewgs84", "gpslatitude"])
    private static let longitudeColumn = Table.Column(
        names: PlaceField.longitude.names + ["longitudeew", "locationlong", "locationlongitudewgs84", "gpslongitude"])
    private static let deviceColumn = Table.Column(names: [
        "deviceid", "device", "devicename", "imei", "trackerid", "tid", "user", "userid", "username",
        "individuallocalidentifier",
    ])
    /// Traccar repeats the last position, marked so, while it has no fix.
    private static let validColumn = Table.Column(names: ["valid"])
    /// A smaller number is no Unix time. It is three years.
    private static let mostElapsedSeconds = 1e8

    static func points(in file: TextFile, readsModes: Bool) throws(InputError) -> RecordedPoints {
        let table = try Table(file, requiring: [.time, latitudeColumn, longitudeColumn])
        let latitude = table.position(of: latitudeColumn)
        let longitude = table.position(of: longitudeColumn)
        let mode = readsModes ? table.position(of: modeColumn) : nil
        let accuracy = table.position(where: Accuracy.isNamed)
        let dilution = table.position(of: Table.Column(names: ["hdop"]))
        let device = table.position(of: deviceColumn)
        let valid = table.position(of: validColumn)
        let timeText = table.timeReader
        // Some loggers give the hemisphere in the next column.
        let degrees = { (row: Table.Row, column: Int?, sides: [String]) -> String? in
            guard let text = row[column], let side = row[column.map { $0 + 1 }], sides.contains(side.uppercased())
            else { return row[column] }
            return text.first == "-" ? text : "\(text) \(side)"
        }
        let elapsed = { (row: Table.Row) in
            timeText(row).flatMap(Numeral.parse).flatMap { (0..<mostElapsedSeconds).contains($0) ? $0 : nil }
        }
        // Only a header can tell elapsed seconds from a date that has lost its format.
        let isElapsed =
            table.position(of: .elapsedSeconds).map { $0 == table.position(of: .time) } == true
            && table.rows.first.flatMap(elapsed) != nil

        var recorded = RecordedPoints(file: file.name)
        recorded.timestamps = TimestampParser(samples: table.rows.lazy.compactMap(timeText))
        for row in table.rows {
            let (coordinate, rowMode) = try file.reading(row: row.line) {
                guard timeText(row) != nil || row[latitude] == nil else { throw FieldError("it has no time") }
                return (
                    try Coordinate(
                        latitudeText: degrees(row, latitude, ["N", "S"]),
                        longitudeText: degrees(row, longitude, ["E", "W"])),
                    try row[mode].map(Self.mode)
                )
            }
            let hasFix = coordinate != nil && !["false", "no fix"].contains(row[valid]?.lowercased())
            let time =
                isElapsed
                ? elapsed(row).map(RecordedPoints.Time.elapsed) ?? .absent
                : recorded.time(hasFix ? timeText(row) : nil, line: row.line)
            try recorded.add(
                line: row.line, time: time, at: hasFix ? coordinate : nil, mode: rowMode,
                accuracyMeters: Accuracy.meters(row[accuracy], dilution: row[dilution]), device: row[device])
        }
        return recorded
    }

    private static func mode(named name: String) throws -> Trace.Mode {
        guard let mode = Trace.Mode(name: name) else {
            throw FieldError(
                "mode \(name.quoted) is not one of \(Trace.Mode.allCases.map(\.rawValue).joined(separator: ", "))")
        }
        return mode
    }
}

extension Table {
    /// Reads a row's time, which some files split into a date column and a time column.
    var timeReader: (Row) -> String? {
        let time = position(of: .time)
        let isLocal = time == position(of: Column(names: ["localtime"]))
        let date = position(of: Column(names: [isLocal ? "localdate" : "utcdate", "date"]))
        let isUTC = time == position(of: Column(names: ["utctime"]))
        return { row in
            guard date != time, let day = row[date], let clock = row[time] else { return row[time] }
            // Columbus's loggers write 260516 and 143000.
            let isCompact = [day, clock].allSatisfy { $0.utf8.count == 6 && $0.utf8.allSatisfy(\.isDigit) }
            if isCompact { return "20\(day)T\(clock)" }
            guard clock.prefix(3).contains(":") else { return clock }
            return day + " " + clock + (isUTC && clock.last?.isNumber == true ? "Z" : "")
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
