import Foundation
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsKit
import HereaboutsSimulator
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire

struct Simulate: Command {
    static let report = Option("--report", "FILE", summary: "Write an HTML report that works offline.")
    static let seed = Option("--seed", "N", summary: "Seeds the phone's errors and delays. The default is 1.")
    private static let motion = Option(
        "--motion", "PATH",
        summary: "Recorded Core Motion: a CSV file, or a folder of them named as the traces are. Without it, readings "
            + "are modelled from each trace's modes or speed.")
    private static let server = Option(
        "--server", "URL",
        summary:
            "Fetch the places as a phone would, in place of --places: from a server, a folder of tiles, or a GeoJSON file."
    )
    private static let noMotion = Option("--no-motion", summary: "Play a reader who has denied Motion & Fitness.")
    private static let strategy = Option(
        "--strategy", "NAME", summary: "hereabouts (the default), or a baseline: here, bubble, polling or gps.")
    private static let compare = Option("--compare", summary: "Run every strategy, and print them side by side.")
    private static let phone = Option("--phone", "NAME", summary: "ideal, typical (the default) or harsh.")
    private static let timeZone = Option(
        "--time-zone", "NAME",
        summary: "The phone's zone, such as America/New_York. Without it, the offset in the trace's times, or else the "
            + "one that its longitude suggests.")
    private static let kills = Option(
        "--kills", "CHANCE", summary: "Kill the app after any event with this chance, 0 to 1.")
    private static let record = Option("--record", "FILE", summary: "Write one trace's events and effects, for replay.")
    private static let verbose = Option("--verbose", summary: "List every place passed, on every trace.")

    static let help = Help(
        name: "simulate", synopsis: "TRACE... --places FILE [OPTIONS]",
        summary: "Carry a simulated iPhone along recorded traces",
        details: """
            A trace is GPX, or CSV with the columns time, lat, lon and, if known, mode. Each is a fresh install, opened
            at its first point. Places are GeoJSON, or CSV with lat and lon and, if wanted, id, title and radius.
            """,
        options: [
            EngineOptions.places, server, motion, noMotion, strategy, compare, phone, EngineOptions.policy,
            EngineOptions.settings, timeZone, LoadedTrace.deviceOption, LoadedTrace.encodingOption, seed, kills, report,
            record, verbose, .json,
        ],
        examples: [
            "hereabouts simulate walk.gpx --places places.csv --report walk.html",
            "hereabouts simulate days/*.csv --motion core-motion --places places.geojson --policy none --compare",
            "hereabouts simulate walk.gpx --places places.csv --phone harsh --seed 7 --json",
        ])

    private let arguments: Arguments
    private let options: EngineOptions
    private let chosen: Strategy
    private let zone: TimeZone?
    private var simulation = Simulation(library: Library([]))

    init(_ arguments: Arguments) throws(UsageError) {
        guard !arguments.operands.isEmpty else { throw UsageError("simulate needs at least one trace.") }
        (self.arguments, options) = (arguments, try EngineOptions(arguments, needsPlaces: !arguments.has(Self.server)))
        simulation.source = try arguments.value(Self.server, "an http or https address, or a file or folder") { text in
            if FileManager.default.fileExists(atPath: text) { return Source(URL(fileURLWithPath: text)) }
            return URL(string: text).flatMap {
                ["http", "https"].contains($0.scheme) && $0.host != nil ? Source($0) : nil
            }
        }
        if arguments.has(Self.server), arguments.has(EngineOptions.places) {
            throw UsageError("Give --places or --server, not both.")
        }
        chosen = try arguments.choice(Self.strategy, among: Strategy.allCases.map { ($0.rawValue, $0) }) ?? .hereabouts
        zone = try arguments.value(Self.timeZone, "a zone such as America/New_York", parse: TimeZone.init(name:))
        simulation.profile = try arguments.choice(Self.phone, among: PhoneProfile.all.map { ($0.name, $0) }) ?? .typical
        simulation.seed = try Self.seed(in: arguments)
        simulation.hasMotion = !arguments.has(Self.noMotion)
        simulation.killRate =
            try arguments.value(Self.kills, "a number from 0 to 1") {
                Double($0).flatMap { (0...1).contains($0) ? $0 : nil }
            } ?? 0
        if arguments.has(Self.motion), !simulation.hasMotion {
            throw UsageError("Give --motion or --no-motion, not both.")
        }
        if arguments.has(Self.record), arguments.operands.count > 1 || chosen != .hereabouts {
            throw UsageError("--record takes one trace, and the strategy hereabouts.")
        }
    }

    static func seed(in arguments: Arguments) throws(UsageError) -> UInt64 {
        try arguments.value(seed, "a whole number") { UInt64($0) ?? Int64($0).map(UInt64.init(bitPattern:)) } ?? 1
    }

    func run() throws {
        OutputFile.makeRedirectedOutputPrivate()
        let inputs = arguments.operands + options.paths + [arguments[Self.motion]].compactMap { $0 }
        let report = try arguments[Self.report].map { try OutputFile($0, sparing: inputs) }
        let record = try arguments[Self.record].map {
            try OutputFile($0, sparing: inputs + [report?.path].compactMap { $0 })
        }
        var simulation = simulation
        (simulation.settings, simulation.library) = (
            try options.readSettings(), try options.readLibrary(zone: zone ?? .gmt)
        )
        let traces = try readTraces()
        if let source = simulation.source {
            simulation.library = Library(try source.survey(along: traces.map(\.day.trace), zone: zone ?? .gmt))
        }

        let shown = arguments.has(Self.compare) ? Strategy.allCases : [chosen]
        let progress = Progress("Simulating")
        let comparison = Comparison(
            report == nil ? shown : Strategy.allCases, on: traces.map(\.day), in: simulation, progress: progress.advance
        )
        progress.finish()

        try report?.write(Report(comparison, mapping: chosen).html)
        try record?.write(comparison.runs(of: chosen)[0].log.map { $0.json.line + "\n" }.joined())
        let summary = Summary(comparison: comparison, traces: traces, chosen: chosen, shown: shown)
        if arguments.has(.json) {
            try Console.print(json: summary.json)
        } else {
            try Console.print(lines: summary.lines(isVerbose: arguments.has(Self.verbose)))
        }
        if let report { Console.note("Wrote \(report.path).") }
    }

    private func readTraces() throws(InputError) -> [LoadedTrace] {
        let traceOptions = TraceFile.Options(arguments, zone: zone)
        let motion = arguments[Self.motion]
        let results = arguments.operands.concurrentMap { path in
            Result { () throws(InputError) in try LoadedTrace(path: path, motion: motion, traceOptions) }
        }
        return try results.map { result throws(InputError) in
            let trace = try result.get()
            Console.warn(trace.warnings)
            return trace
        }
    }
}
