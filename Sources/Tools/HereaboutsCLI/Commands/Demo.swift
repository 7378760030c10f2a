import Foundation
import HereaboutsAssets
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsKit
import HereaboutsModel
import HereaboutsSimulator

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
        let stories = try PlaceList(builtIn("places.csv", hereabouts_demo_places())).stories
        let trip = try LoadedTrace(builtIn("Philadelphia", hereabouts_demo_trip()))
        let simulation = Simulation(library: Library(stories), settings: Settings(policy: .unlimited), seed: seed)
        let comparison = Comparison(Strategy.allCases, on: [trip.day], in: simulation)
        try report.write(Report(comparison, mapping: .hereabouts).html)
        let summary = Summary(comparison: comparison, traces: [trip], chosen: .hereabouts, shown: [.hereabouts, .here])
        try Console.print(
            lines: [
                "A reader walks through Old City, takes a cab up Arch Street and the Parkway, and walks on to Boathouse Row.",
                "The app knows \(stories.count) landmarks. Its caps are off: with the defaults it would tell 4 a day at most.",
                "",
            ] + summary.lines(isVerbose: true) + ["", "Open \(reportPath) for the map."])
    }

    private func builtIn(_ name: String, _ text: UnsafePointer<CChar>) throws(InputError) -> TextFile {
        try TextFile(name: name, data: Data(String(cString: text).utf8))
    }
}
