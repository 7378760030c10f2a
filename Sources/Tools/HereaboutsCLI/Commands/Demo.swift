import Foundation
import HereaboutsAssets
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsKit
import HereaboutsSimulator
import HereaboutsText
import HereaboutsWire

struct Demo: Command {
    private static let defaultReport = "hereabouts-demo.html"

    static let help = Help(
        name: "demo", synopsis: "[OPTIONS]", summary: "Take a walk, a cab and another walk through Philadelphia",
        details: """
            Prints what a reader would be told and what is held back, compares that with the HERE app, and writes a
            report, to \(defaultReport) unless --report says otherwise. The landmarks and the trip are built in.
            """,
        options: [Simulate.report, Simulate.seed],
        examples: ["hereabouts demo", "hereabouts demo --seed 2 --report philly.html"])

    private let reportPath: String
    private let seed: UInt64

    init(_ arguments: Arguments) throws(UsageError) {
        try arguments.allowOperands(upTo: 0)
        (reportPath, seed) = (arguments[Simulate.report] ?? Self.defaultReport, try Simulate.seed(in: arguments))
    }

    func run() throws {
        let report = try OutputFile(reportPath)
        let places = try builtIn("places.csv", hereabouts_demo_places())
        let stories = try PlaceList(places).stories
        let trip = try LoadedTrace(builtIn("Philadelphia", hereabouts_demo_trip()))
        var simulation = Simulation(library: Library(stories), settings: Settings(policy: .unlimited), seed: seed)
        let comparison = try serving(places) { url in
            simulation.source = url.map(Source.tiles)
            return Comparison(Strategy.allCases, on: [trip.day], in: simulation)
        }
        let requests = comparison.runs(of: .hereabouts)[0].downloads.count
        let origin =
            simulation.source == nil
            ? "The app has \(stories.count) landmarks built in."
            : "\(stories.count) landmarks are imported into a local server. The phone fetches tiles in \(requests) requests, and sends no position."
        try report.write(Report(comparison, mapping: .hereabouts).html)
        let summary = Summary(comparison: comparison, traces: [trip], chosen: .hereabouts, shown: [.hereabouts, .here])
        try Console.print(
            lines: [
                "A reader walks through Old City, takes a cab up Arch Street and the Parkway, and walks on to Boathouse Row.",
                origin, "Its caps are off: with the defaults it would tell 4 a day at most.",
                "",
            ] + summary.lines(isVerbose: true) + [""] + MainActor.assumeIsolated { try tellDeal() } + [
                "Open \(reportPath) for the map."
            ])
    }

    #if !SERVER
        private func serving<Value>(_ places: TextFile, _ body: (URL?) throws -> Value) throws -> Value {
            try body(nil)
        }

        private func tellDeal() throws -> [String] { [] }
    #endif

    private func builtIn(_ name: String, _ text: UnsafePointer<CChar>) throws(InputError) -> TextFile {
        try TextFile(name: name, data: Data(String(cString: text).utf8))
    }
}
