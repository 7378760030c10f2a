import Foundation

/// The program that `make bench` runs: the benchmarks of all that runs on a phone. `docs/benchmarks.md` gives the
/// method.
///
/// Its arguments name the parts to run, and with none it runs them all. The variables `DAYS` and `RECORDINGS` name
/// folders of recorded data. It prints its targets last, and exits with 1 if one is missed.
@main
enum Bench {
    private enum Part: String, CaseIterable {
        case engine, motion, journal, guess
    }

    static func main() {
        do {
            let targets = try chosenParts().flatMap(run)
            // A run that measured nothing must not look like one that met every target.
            guard !targets.isEmpty else { throw BenchError("nothing was measured") }
            Markdown.printTable(header: Target.tableHeader, rows: targets.map(\.tableRow))
            exit(targets.allSatisfy(\.isMet) ? 0 : 1)
        } catch {
            try? FileHandle.standardError.write(contentsOf: Data("bench: \(error)\n".utf8))
            exit(1)
        }
    }

    private static func chosenParts() throws(BenchError) -> [Part] {
        let names = CommandLine.arguments.dropFirst()
        if let unknown = names.first(where: { Part(rawValue: $0) == nil }) {
            throw BenchError("\(unknown) is not a part. Say engine, motion, journal or guess")
        }
        return Part.allCases.filter { names.isEmpty || names.contains($0.rawValue) }
    }

    /// Runs one part, which prints its own tables, and returns its targets.
    private static func run(_ part: Part) throws -> [Target] {
        switch part {
        case .engine: try runEngine()
        case .motion: try runMotion()
        case .journal: try runJournal()
        case .guess: try GuessBench.run()
        }
    }

    private static func runEngine() throws -> [Target] {
        let daysFolder = folder(inVariable: "DAYS")
        let files: DayFiles
        if let daysFolder {
            print("Recorded days from \(daysFolder).")
            files = try DayFiles(recordedIn: daysFolder)
        } else {
            print("Invented days. Set DAYS to use recorded ones, and to check coverage against its targets.")
            files = try DayFiles.invented()
        }

        RegionPassBench.run()
        let coverageTargets = try CoverageBench(days: files.parse()).run()
        let speedTargets = try EngineSpeedBench(files).run()
        // The targets for coverage were set for the recorded days, and say nothing of invented ones.
        return daysFolder == nil ? speedTargets : coverageTargets + speedTargets
    }

    private static func runMotion() throws -> [Target] {
        var targets: [Target] = []
        if let recordingsFolder = folder(inVariable: "RECORDINGS") {
            targets += try MotionBench(folder: recordingsFolder).run()
        } else {
            print("Set RECORDINGS to score activities and steps.")
        }
        targets += try MotionSpeedBench.run()
        return targets
    }

    private static func runJournal() throws -> [Target] {
        guard let daysFolder = folder(inVariable: "DAYS"), FileManager.default.fileExists(atPath: daysFolder + "/legs")
        else {
            print("Set DAYS to a folder that has legs/ to score the journal.")
            return []
        }
        return try JournalBench.run(folder: daysFolder)
    }

    /// Nil if the variable is unset or empty.
    private static func folder(inVariable name: String) -> String? {
        guard let path = ProcessInfo.processInfo.environment[name], !path.isEmpty else { return nil }
        return path
    }
}

/// Why a benchmark could not be run, or cannot be believed.
struct BenchError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}
