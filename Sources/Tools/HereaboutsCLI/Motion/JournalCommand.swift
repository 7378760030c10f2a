import Foundation
import HereaboutsFormats
import HereaboutsJournal
import HereaboutsModel
import HereaboutsText

/// `hereabouts journal`: turns a record of where someone went into a diary of visits and the trips between them.
///
/// The record is called a *trace*. A *visit* is time spent at one spot, and a *leg* is a part of a trip in one mode of
/// travel, such as walking. *Activities* are an iPhone's own readings of how it was moving, from Apple's Core Motion.
struct JournalCommand: Command {
    private static let motionOption = Option(
        "--motion", "FILE", summary: "Core Motion's activities, or a folder that has them under the trace's name.")
    private static let timeZoneOption = Option(
        "--time-zone", "NAME",
        summary: "Whose days and hours to use. The default is the trace's offset, or its longitude's.")
    private static let goalOption = Option(
        "--goal", "STEPS", summary: "For each day. The default is \(defaultStepGoal).")
    private static let geoJSONOption = Option("--geojson", "FILE", summary: "Write visits as points and legs as lines.")
    private static let reportOption = Option(
        "--report", "FILE.html", summary: "Write a page with a map, the week's totals and each day.")

    static let help = Help(
        name: "journal",
        synopsis: "TRACE [OPTIONS]",
        summary: "Tell a trace as visits and the trips between them",
        details: """
            Reads GPX, TCX, KML, GeoJSON, CSV, Google's Timeline and OwnTracks, gzipped or not. Modes are worked out
            from speed and any activities, and a mode column is ignored. Steps are estimated.
            """,
        options: [
            motionOption, timeZoneOption, LoadedTrace.deviceOption, LoadedTrace.encodingOption, goalOption,
            geoJSONOption, reportOption, ReportStreets.option, .json,
        ],
        examples: [
            "hereabouts journal week.gpx --report week.html",
            "hereabouts journal day.csv --motion motion.csv --time-zone America/New_York",
        ])

    private static let defaultStepGoal = 10_000
    private static let largestStepGoal = 1_000_000
    /// Six decimal places of a degree are about 10 cm.
    private static let coordinateDecimalPlaces = 6

    private let arguments: Arguments
    private let tracePath: String
    /// The zone from `--time-zone`. If it is nil, the zone comes from the UTC offset in the trace's times, or else is
    /// guessed from its longitude.
    private let timeZone: TimeZone?
    private let stepGoal: Int

    init(_ arguments: Arguments) throws(UsageError) {
        self.arguments = arguments
        tracePath = try arguments.onlyOperand(or: "journal needs a trace.")
        timeZone = try arguments.timeZone(Self.timeZoneOption)
        let chosenGoal = try arguments.value(
            Self.goalOption, "a whole number from 1 to \(Self.largestStepGoal)", parse: Self.parseStepGoal)
        stepGoal = chosenGoal ?? Self.defaultStepGoal
    }

    func run() throws {
        // A journal shows where someone went, so a file made with `> out.txt` is left readable by its owner alone.
        OutputFile.makeRedirectedOutputPrivate()
        let reportFile = try outputFile(for: Self.reportOption)
        let geoJSONFile = try outputFile(for: Self.geoJSONOption, distinctFrom: reportFile)
        let streets = try ReportStreets(arguments, reportOption: Self.reportOption)

        let trace = try readTrace()
        var journal = Journal()
        journal.add(trace.file.fixes)
        journal.add(trace.journey.activities ?? [])
        let entries = journal.entries()
        let zone = trace.journey.timeZone
        let text = JournalText(days: journal.days(in: zone, stepGoal: stepGoal), zone: zone, stepGoal: stepGoal)

        try reportFile?.write(JournalPage(text, streets: streets.images(along: entries.map(\.path))).html)
        try geoJSONFile?.write(Self.featureCollection(of: entries).serialized + "\n")
        if arguments.has(.json) {
            try Console.print(json: json(entries: entries, days: text.days, trace: trace))
        } else {
            let zoneNote = trace.zoneSource == .longitude ? ", going by the longitude" : ""
            try Console.print(lines: text.lines + ["Times are in \(zone.identifier)\(zoneNote). Steps are estimated."])
        }
    }

    private static func parseStepGoal(_ text: String) -> Int? {
        guard let steps = Int(text), (1...largestStepGoal).contains(steps) else { return nil }
        return steps
    }

    /// The file that an option names, which must be none of the command's other files. Nil if the option is not given.
    private func outputFile(for option: Option, distinctFrom otherOutput: OutputFile? = nil) throws -> OutputFile? {
        guard let path = arguments[option] else { return nil }
        let otherPaths = [tracePath, arguments[Self.motionOption], otherOutput?.path].compactMap { $0 }
        return try OutputFile(path, sparing: otherPaths)
    }

    private func readTrace() throws -> LoadedTrace {
        var options = TraceFile.Options(arguments, zone: timeZone)
        // Unlike a trace for the simulator, this one may have gaps of any length, and any modes in its file are
        // ignored.
        options.isForJournal = true
        let trace = try LoadedTrace(path: tracePath, motionPath: arguments[Self.motionOption], options: options)
        Console.warn(trace.warnings)
        return trace
    }

    // MARK: JSON and GeoJSON

    private func json(entries: [JournalEntry], days: [JournalDay], trace: LoadedTrace) -> JSONValue {
        let zone = trace.journey.timeZone
        let dayTotals = days.map { day -> JSONValue in
            ["date": WallClock(day.start, in: zone).isoDate, "steps": day.steps, "goal": stepGoal]
        }
        return [
            "entries": entries.map(Self.json(of:)),
            "days": dayTotals,
            "time_zone": zone.identifier,
            "time_zone_source": trace.zoneSource.rawValue,
        ]
    }

    private static func json(of entry: JournalEntry) -> JSONValue {
        let common: JSONValue = ["start": entry.start, "end": entry.end, "steps": entry.steps]
        // An entry with a mode is a leg, which the JSON calls a "trip". Any other entry is a visit, whose path is its
        // one point.
        if let mode = entry.mode {
            return common + ["kind": "trip", "mode": mode.rawValue, "distance_meters": entry.distanceMeters.rounded()]
        }
        let position = entry.path[0]
        return common + ["kind": "visit", "lat": rounded(position.latitude), "lon": rounded(position.longitude)]
    }

    private static func featureCollection(of entries: [JournalEntry]) -> JSONValue {
        ["type": "FeatureCollection", "features": entries.map(feature(for:))]
    }

    private static func feature(for entry: JournalEntry) -> JSONValue {
        let positions = entry.path.map { [rounded($0.longitude), rounded($0.latitude)] }
        let geometry: JSONValue =
            if entry.isVisit {
                ["type": "Point", "coordinates": positions[0]]
            } else {
                ["type": "LineString", "coordinates": positions]
            }
        return ["type": "Feature", "geometry": geometry, "properties": json(of: entry)]
    }

    private static func rounded(_ degrees: Double) -> Double {
        degrees.rounded(decimalPlaces: coordinateDecimalPlaces)
    }
}
