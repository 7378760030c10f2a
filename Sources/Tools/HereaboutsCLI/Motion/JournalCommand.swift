import Foundation
import HereaboutsFormats
import HereaboutsJournal
import HereaboutsModel
import HereaboutsText

struct JournalCommand: Command {
    private static let motion = Option(
        "--motion", "FILE", summary: "Core Motion's activities, or a folder that has them under the trace's name.")
    private static let zone = Option(
        "--time-zone", "NAME",
        summary: "Whose days and hours to use. The default is the trace's offset, or its longitude's.")
    private static let goal = Option("--goal", "STEPS", summary: "For each day. The default is 10000.")
    private static let geoJSON = Option("--geojson", "FILE", summary: "Write visits as points and legs as lines.")
    private static let report = Option(
        "--report", "FILE.html", summary: "Write a page with a map, the week's totals and each day.")

    static let help = Help(
        name: "journal", synopsis: "TRACE [OPTIONS]", summary: "Tell a trace as visits and the trips between them",
        details:
            "Reads GPX, TCX, KML, GeoJSON, CSV, Google's Timeline and OwnTracks, gzipped or not. Modes are worked out from speed and any activities, and a mode column is ignored. Steps are estimated.",
        options: [motion, zone, LoadedTrace.deviceOption, LoadedTrace.encodingOption, goal, geoJSON, report, .json],
        examples: [
            "hereabouts journal week.gpx --report week.html",
            "hereabouts journal day.csv --motion motion.csv --time-zone America/New_York",
        ])

    private let arguments: Arguments
    private let path: String
    private let zone: TimeZone?
    private let goal: Int

    init(_ arguments: Arguments) throws(UsageError) {
        (self.arguments, path) = (arguments, try arguments.onlyOperand(or: "journal needs a trace."))
        zone = try arguments.value(Self.zone, "a zone such as America/New_York", parse: TimeZone.init(name:))
        goal =
            try arguments.value(Self.goal, "a whole number from 1 to 1000000") {
                Int($0).flatMap { (1...1_000_000).contains($0) ? $0 : nil }
            } ?? 10_000
    }

    func run() throws {
        OutputFile.makeRedirectedOutputPrivate()
        let inputs = [path, arguments[Self.motion]].compactMap { $0 }
        let (page, features) = (
            try arguments[Self.report].map { try OutputFile($0, sparing: inputs) },
            try arguments[Self.geoJSON].map {
                try OutputFile($0, sparing: inputs + [arguments[Self.report]].compactMap { $0 })
            }
        )
        var options = TraceFile.Options(arguments, zone: zone)
        options.isForJournal = true
        let trace = try LoadedTrace(path: path, motion: arguments[Self.motion], options)
        Console.warn(trace.warnings)
        var journal = Journal()
        journal.add(trace.file.fixes)
        journal.add(trace.day.activities ?? [])
        let (entries, timeline) = (
            journal.entries(),
            Timeline(days: journal.days(in: trace.day.timeZone, stepGoal: goal), zone: trace.day.timeZone, goal: goal)
        )
        try page?.write(JournalPage(timeline).html)
        try features?.write(
            (["type": "FeatureCollection", "features": entries.map(Self.feature)] as JSONValue).line + "\n")
        guard !arguments.has(.json) else {
            let days = timeline.days.map {
                ["date": WallClock($0.start, in: timeline.zone).dayName, "steps": $0.steps, "goal": goal] as JSONValue
            }
            return try Console.print(json: [
                "entries": entries.map(Self.json), "days": days, "time_zone": timeline.zone.identifier,
                "time_zone_source": trace.zoneSource.rawValue,
            ])
        }
        let source = trace.zoneSource == .longitude ? ", going by the longitude" : ""
        try Console.print(
            lines: timeline.lines + ["Times are in \(timeline.zone.identifier)\(source). Steps are estimated."])
    }

    private static func json(of entry: JournalEntry) -> JSONValue {
        let own: JSONValue =
            entry.mode.map { ["kind": "trip", "mode": $0.rawValue, "distance_meters": entry.distanceMeters.rounded()] }
            ?? ["kind": "visit", "lat": rounded(entry.path[0].latitude), "lon": rounded(entry.path[0].longitude)]
        return own + ["start": entry.start, "end": entry.end, "steps": entry.steps]
    }

    private static func feature(of entry: JournalEntry) -> JSONValue {
        let points = entry.path.map { [rounded($0.longitude), rounded($0.latitude)] }
        let geometry: JSONValue =
            entry.isVisit
            ? ["type": "Point", "coordinates": points[0]] : ["type": "LineString", "coordinates": points]
        return ["type": "Feature", "geometry": geometry, "properties": json(of: entry)]
    }

    private static func rounded(_ degrees: Double) -> Double { (degrees * 1e6).rounded() / 1e6 }
}
