import Foundation
import HereaboutsEngine
import HereaboutsKit
import HereaboutsModel
import HereaboutsSimulator
import HereaboutsTesting
import Testing

@Suite struct SimulationTests {
    private func compare(
        _ strategies: [Strategy] = [.hereabouts], _ stories: [Story], _ outing: Outing, policy: Policy = .unlimited,
        profile: PhoneProfile = .ideal, seed: UInt64 = 1
    ) -> Comparison {
        Comparison(
            strategies, on: [Day(name: "day", trace: outing.trace, timeZone: .gmt)],
            in: Simulation(library: Library(stories), settings: Settings(policy: policy), profile: profile, seed: seed))
    }

    private func verdicts(_ comparison: Comparison) -> [Verdict] {
        Verdict.all(of: comparison.runs[0], against: comparison.truths[0], in: comparison.simulation)
    }

    @Test(arguments: Strategy.allCases) func everyStrategyTellsAWalkerAndNotADriver(strategy: Strategy) {
        let outing = Outing.fromHome.go(.walk, east: 800).go(.car, east: 4000)
        let run = compare([strategy], [.at(500, id: "walked"), .at(3000, id: "driven")], outing).runs[0]
        #expect(run.alerts.map(\.alert.key.story) == ["walked"])
    }

    @Test func theBaselinesKeepTheirCharacter() {
        let comparison = compare(
            Strategy.allCases, Story.scattered(1500, within: 2500), .fromHome.go(.walk, east: 2400), profile: .typical)
        let usage = Dictionary(uniqueKeysWithValues: comparison.runs.map { ($0.strategy, $0.usage) })
        let seconds = Int(comparison.days[0].trace.seconds)
        #expect(usage[.here]?.mostRegions == 10 && usage[.here]?.gpsSeconds == 0 && usage[.here]?.requests ?? 0 >= 3)
        #expect(usage[.bubble]?.mostRegions == 20 && usage[.bubble]?.requests == 1)
        #expect(usage[.polling]?.awakeSeconds ?? 0 > seconds * 9 / 10 && usage[.gps]?.gpsSeconds == seconds)
        #expect(comparison.score(of: .hereabouts).caught > 2 * comparison.score(of: .here).caught)
    }

    @Test func aScoreCountsWhatItsTermsSay() throws {
        let stories = [
            Story.at(200, id: "met"), .at(600, id: "missed"), .at(400, 99, id: "grazed"), .at(1500, id: "driven"),
            .at(2500, id: "cycled"),
        ]
        let comparison = compare(
            [.gps], stories, .fromHome.go(.walk, east: 840).go(.car, east: 2040).go(.bike, east: 3000))
        var run = comparison.runs[0]
        run.alerts = try [("met", 140.0), ("missed", 10), ("grazed", 285), ("driven", 655), ("cycled", 780)].map {
            id, second in
            (.noon + second, try #require(comparison.simulation.library.alert(for: PlaceKey(story: id, place: id))))
        }
        let score = Score(run, against: comparison.truths[0])
        #expect(score.encounters == 2 && score.caught == 1)
        #expect(score.alerts == 4 && score.good == 2 && score.inVehicle == 1 && score.riding == 1)
    }

    @Test("R24: a place crossed between two fixes is a possible miss, and never a late alert")
    func r24() throws {
        var script = Script([.at(300)])
        script.wake(at: .home)
        script.walk(from: 0, to: 600)
        #expect(script.decisions.isEmpty)

        let comparison = compare([.hereabouts], [.at(300)], .fromHome.go(.walk, east: 600))
        var run = comparison.runs[0]
        let fixes = [(0.0, 0.0), (429, 600)].map { Fix(time: .noon + $0, coordinate: .at($1), accuracyMeters: 10) }
        (run.alerts, run.log) = ([], fixes.map { Step(time: $0.time, event: .located($0), effects: []) })
        let verdict = try #require(Verdict.all(of: run, against: comparison.truths[0], in: comparison.simulation).first)
        #expect(
            verdict.kind == .missed && verdict.explanation.contains("between two fixes, 200 m and 200 m from its edge"))
    }

    @Test func everyPlacePassedIsExplained() {
        let stories = [
            Story.at(300, id: "told"), .at(900, id: "soon"), .at(1500, id: "old") { $0.schedule.end = .noon },
            .at(6000, id: "driven"),
        ]
        let found = verdicts(
            compare(
                [.hereabouts], stories, .fromHome.go(.walk, east: 1800).wait(1800).go(.car, east: 8000),
                policy: Policy()))
        #expect(found.map(\.kind) == [.alerted, .withheld, .withheld, .withheld])
        for (verdict, words) in zip(found, ["Told on foot", "too recent", "expired", "vehicle"]) {
            #expect(verdict.explanation.contains(words))
        }
    }

    @Test func gettingOutAtAPlaceUsuallyTellsItsStory() {
        let outing = Outing.fromHome.go(.taxi, east: 3000).wait(20, .taxi).go(.walk, east: 3000, north: 90).go(
            .walk, east: 3000, north: -90)
        let scores = (1...20).map {
            compare([.hereabouts], [.at(3000)], outing, profile: .typical, seed: $0).score(of: .hereabouts)
        }
        let total = scores.reduce(Score(), +)
        #expect(total.caught >= 16 && total.inVehicle == 0)
    }
}
