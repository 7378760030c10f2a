import Foundation
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsKit
import HereaboutsSimulator
import HereaboutsTesting

/// What `make bench` runs. `docs/benchmarks.md` gives the method. It exits 1 if a target is missed.
@main
enum Bench {
    static func main() {
        do {
            let environment = ProcessInfo.processInfo.environment
            let (folder, recordings) = (
                environment["DAYS"].flatMap { $0.isEmpty ? nil : $0 },
                environment["RECORDINGS"].flatMap { $0.isEmpty ? nil : $0 }
            )
            let isWanted = { (part: String) in CommandLine.arguments.count == 1 || CommandLine.arguments.contains(part)
            }
            var targets: [Target] = []
            if isWanted("engine") {
                print(folder.map { "Recorded days from \($0)." } ?? "Invented days. Set DAYS to use recorded ones.")
                let days = try Days(folder: folder)
                printPasses()
                try printCoverage(of: days.read())
                targets += try Speed(days).targets()
            }
            if isWanted("motion") {
                if recordings == nil { print("Set RECORDINGS to score activities and steps.") }
                targets += try (recordings.map { try MotionBench(folder: $0).targets() } ?? []) + MotionBench.speed()
            }
            if isWanted("journal"), let folder, FileManager.default.fileExists(atPath: folder + "/legs") {
                targets += try JournalBench.targets(folder: folder)
            }
            if isWanted("guess") { targets += try GuessBench.targets() }
            table(
                ["Figure", "Measured", "Target", ""],
                targets.map { [$0.name, $0.measured, $0.limit, $0.isMet ? "met" : "MISSED"] })
            exit(targets.allSatisfy(\.isMet) ? 0 : 1)
        } catch {
            try? FileHandle.standardError.write(contentsOf: Data("bench: \(error)\n".utf8))
            exit(1)
        }
    }

    private static func printPasses() {
        var wide = PhoneProfile.typical
        (wide.name, wide.leastRadiusMeters) = ("typical, least radius 150 m", 150)
        let trials = [
            (PhoneProfile.typical, 1.4), (.typical, 5), (.typical, 14), (.harsh, 1.4), (.harsh, 14), (wide, 1.4),
        ]
        table(
            ["Phone", "m/s", "Entries delivered", "Entry at", "Still inside", "Exit at"],
            trials.concurrentMap { profile, speed in
                let trial = PassTrial(profile: profile, speed: speed, passes: 3000)
                return [
                    profile.name, "\(speed)", percent(trial.deliveredShare),
                    String(format: "%+.0f m", trial.entryMeters),
                    percent(trial.insideShare), String(format: "%.0f m", trial.exitMeters),
                ]
            })
    }

    private static func printCoverage(of days: [Day]) {
        var wide = PhoneProfile.typical
        wide.leastRadiusMeters = 150
        let plain = Simulation(library: Library([]), settings: Settings(policy: .unlimited))
        func variant(_ change: (inout Simulation) -> Void) -> Simulation {
            var simulation = plain
            change(&simulation)
            return simulation
        }
        let cases: [(String, Strategy, Simulation)] =
            Strategy.allCases.map { ("`\($0)`", $0, plain) } + [
                ("`hereabouts`, default policy", .hereabouts, variant { $0.settings = Settings() }),
                ("`hereabouts`, motion denied", .hereabouts, variant { $0.hasMotion = false }),
                ("`hereabouts`, least radius 150 m", .hereabouts, variant { $0.profile = wide }),
                ("`hereabouts`, harsh phone", .hereabouts, variant { $0.profile = .harsh }),
                ("`here`, harsh phone", .here, variant { $0.profile = .harsh }),
            ]
        let (layout, layoutCounts) = (Layout(round: days.map(\.trace)), [(5.0, 24), (40, 6), (200, 2)])
        let columns = layoutCounts.map { density, count in
            (1...UInt64(count)).reduce(into: cases.map { _ in Score() }) { scores, seed in
                let library = Library(layout.stories(perSquareKilometer: density, seed: seed))
                let truths = days.concurrentMap { Truth(trace: $0.trace, catalog: library.catalog) }
                for (index, (_, strategy, base)) in cases.enumerated() {
                    var simulation = base
                    (simulation.library, simulation.seed) = (library, seed)
                    let runs = days.concurrentMap { [simulation] in simulation.run(strategy, on: $0) }
                    for (run, truth) in zip(runs, truths) { scores[index].add(run, against: truth) }
                }
            }
        }
        print("\nRecall / precision / alerts in a vehicle / energy an hour:")
        table(
            ["Strategy"] + layoutCounts.map { "\(Int($0.0)) places/km²" },
            cases.indices.map { index in
                [cases[index].0]
                    + columns.map(\.[index]).map { score in
                        let shares = [score.recall, score.precision, score.inVehicleShare].map { percent($0 ?? .nan) }
                        return (shares + [String(format: "%.0f", score.energyPerHour ?? .nan)]).joined(separator: " / ")
                    }
            })
    }

    private static func percent(_ share: Double) -> String { String(format: "%.0f%%", 100 * share) }

    /// In Markdown, as the docs have it.
    static func table(_ header: [String], _ rows: [[String]]) {
        let lines = ([header, header.map { _ in "---" }] + rows).map { "| " + $0.joined(separator: " | ") + " |" }
        print("\n" + lines.joined(separator: "\n"))
        fflush(nil)
    }
}
