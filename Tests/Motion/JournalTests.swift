import Foundation
import HereaboutsJournal
import HereaboutsModel
import HereaboutsMotion
import HereaboutsTesting
import Testing

@Suite struct JournalTests {
    /// Each part is an activity, its minutes and its speed to the east.
    private typealias Day = [(flags: MotionActivity.Flags, minutes: Double, speed: Double)]

    private let errand: Day = [
        (.stationary, 60, 0), (.walking, 10, 1.3), (.automotive, 8, 14), (.stationary, 3, 0), (.automotive, 8, 14),
        (.walking, 5, 1.3), (.stationary, 90, 0), (.cycling, 20, -4.5),
        (.stationary, 30, 0),
    ]
    private let told = ["visit", "walking", "automotive", "walking", "visit", "cycling", "visit"]

    private func record(_ day: Day, every seconds: Double = 10) -> (fixes: [Fix], activities: [MotionActivity]) {
        var (fixes, activities, time, east) = ([Fix](), [MotionActivity](), Date.noon, 0.0)
        for part in day {
            activities.append(MotionActivity(start: time, flags: part.flags))
            fixes += stride(from: 0, to: 60 * part.minutes, by: seconds).map {
                Fix(time: time + $0, coordinate: .at(east + part.speed * $0), accuracyMeters: 10)
            }
            (time, east) = (time + 60 * part.minutes, east + 60 * part.minutes * part.speed)
        }
        return (fixes, activities)
    }

    private func journal(_ day: Day) -> Journal {
        var journal = Journal()
        journal.add(record(day).fixes)
        journal.add(record(day).activities)
        return journal
    }

    private func story(_ journal: Journal) -> [String] {
        journal.entries().map { $0.name ?? $0.mode?.rawValue ?? "visit" }
    }

    @Test func aDayIsVisitsAndLegsAndADriveOutlastsAStop() {
        let entries = journal(errand).entries()
        #expect(story(journal(errand)) == told && zip(entries, entries.dropFirst()).allSatisfy { $0.end == $1.start })
        #expect((13_100...13_700).contains(entries[2].distanceMeters))
        #expect((940...1140).contains(entries[1].steps) && entries[2].steps == 0)
    }

    @Test(arguments: 1...10) func sparseWildAndShuffledFixesTellTheSameDay(seed: Int) {
        var (dice, journal) = (Dice(seed: UInt64(seed)), Journal())
        let (fixes, activities) = record(errand, every: [5, 30, 120][seed % 3])
        let rough = fixes.enumerated().map { number, fix in
            Fix(
                time: fix.time, coordinate: dice.near(fix.coordinate, within: number % 23 == 11 ? 20_000 : 20),
                accuracyMeters: 20)
        }
        journal.add(
            rough.reversed() + rough.prefix(50) + [
                Fix(time: .noon + 1, coordinate: Coordinate(latitude: .nan, longitude: 0), accuracyMeters: 5)
            ])
        journal.add(activities)
        #expect(story(journal) == told)
    }

    @Test func systemVisitsAreEnoughAndASilentJourneyIsUnknown() {
        var journal = Journal()
        journal.addVisit(at: .home, arrival: .noon, departure: .distantFuture)
        journal.addVisit(at: .home, arrival: .noon, departure: .noon + 3600)
        journal.addVisit(at: .at(9000), arrival: .noon + 4800, departure: .noon + 9000)
        journal.addVisit(at: .at(900_000), arrival: .noon + 30_000, departure: .noon + 40_000)
        journal.add([
            MotionActivity(start: .noon + 3600, flags: .automotive),
            MotionActivity(start: .noon + 4800, flags: .stationary),
        ])
        #expect(story(journal) == ["visit", "automotive", "visit", "unknown", "visit"])
    }

    @Test func aTripAfterASilenceRunsFromVisitToVisit() {
        let fixes = [(0.0, 0.0), (600, 0), (36_000, 4000), (39_000, 4000)].map {
            Fix(time: .noon + $0, coordinate: .at($1), accuracyMeters: 10)
        }
        var journal = Journal()
        journal.add(fixes)
        #expect(story(journal) == ["visit", "unknown", "visit"] && journal.entries()[1].distanceMeters > 3900)
        journal.add([
            MotionActivity(start: .noon + 33_000, flags: .walking),
            MotionActivity(start: .noon + 36_000, flags: .stationary),
        ])
        #expect(story(journal) == ["visit", "walking", "visit"] && abs(journal.entries()[1].seconds - 3000) < 60)
    }

    @Test func walkingRoundAShopAndLyingStillIndoorsAreVisits() {
        let shop = journal([(.automotive, 10, 14), (.walking, 25, 0), (.automotive, 10, 14)])
        #expect(story(shop) == ["automotive", "visit", "automotive"] && shop.entries()[1].steps > 2000)
        var (dice, indoors) = (Dice(seed: 1), Journal())
        indoors.add(
            (0..<480).map {
                Fix(time: .noon + 60 * Double($0), coordinate: dice.near(.home, within: 180), accuracyMeters: 10)
            })
        indoors.add([
            MotionActivity(start: .noon - 600, flags: .stationary),
            MotionActivity(start: .noon + 30_000, flags: .walking),
        ])
        indoors.add([-60.0, 28_800].map { Fix(time: .noon + $0, coordinate: .at(50_000), accuracyMeters: 10) })
        #expect(story(indoors) == ["visit"])
    }

    @Test(arguments: [(0.0, 100.0), (500, 0), (5e6, 0), (5e6, 5e6)]) func aClockThatJumpsMillenniaHangsNothing(
        east: Double, north: Double
    ) {
        var journal = journal(errand)
        let later = Date.noon + 2e11
        journal.add(
            [0.0, 60, 120, 180, 240, 300].map {
                Fix(time: later + $0, coordinate: .at(east + 2 * $0, north), accuracyMeters: 10)
            })
        journal.add([
            MotionActivity(start: .noon + 1e5, flags: .automotive), MotionActivity(start: later, flags: .walking),
        ])
        #expect(journal.days(in: .gmt).count < 2000 && journal.entries().last?.end ?? .noon >= later)
    }

    @Test func aNameOutlastsTheVisitThatGaveIt() {
        var journal = journal([(.stationary, 60, 0), (.walking, 10, 1.3), (.walking, 10, -1.3), (.stationary, 60, 0)])
        journal.confirm(journal.entries()[0], as: "Home")
        journal.forget(before: .noon + 4200)
        #expect(story(journal) == ["walking", "Home"])
    }

    /// R25.
    @Test func namesAndCorrectionsSurviveRecomputingAndStorage() throws {
        let folder = try Scratch()
        var journal = journal(errand)
        journal.confirm(journal.entries()[0], as: "Home")
        journal.correct(journal.entries()[5], to: .running)
        try journal.save(to: folder["journal"])
        journal = try Journal(contentsOf: folder["journal"])
        let more = record(errand + [(.automotive, 10, -15.35), (.stationary, 60, 0)], every: 7)
        journal.add(more.fixes)
        journal.add(more.activities)
        #expect(
            story(journal) == [
                "Home", "walking", "automotive", "walking", "visit", "running", "visit", "automotive", "Home",
            ])
        try journal.erase(file: folder["journal"])
        #expect(try journal == Journal() && Journal(contentsOf: folder["journal"]).entries() == [])
    }

    @MainActor @Test func stepsAreCountedForEachEntryAndEachZonesDay() async throws {
        var journal = journal([(.stationary, 1430, 0), (.walking, 20, 1.3), (.stationary, 30, 0)])
        let motion = AccelerometerMotion(Body(rate: 15).gap(600).walk(50).rest(10).gap(86_300 - 660).walk(200).rest(10))
        for _ in 0..<2 { try await journal.update(from: motion, until: .noon + 88_000) }
        let isNear = { (found: [Int], expected: [Int]) in
            found.count == expected.count && zip(found, expected).allSatisfy { abs($0 - $1) <= 3 }
        }
        #expect(!journal.estimatesSteps && isNear(journal.entries().map(\.steps), [90, 360, 0]))
        let days = journal.days(in: try #require(TimeZone(secondsFromGMT: 12 * 3600)), stepGoal: 200)
        #expect(isNear(days.map(\.steps), [270, 180]))
        #expect(days.map { $0.progress >= 1 } == [true, false])
    }
}
