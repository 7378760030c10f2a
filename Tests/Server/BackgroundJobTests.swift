import Foundation
import HereaboutsModel
import HereaboutsService
import HereaboutsSite
import HereaboutsStories
import Synchronization
import Testing

/// Jobs work only between their start and their stop.
@Suite struct BackgroundJobTests {
    private final class Counter: Sendable {
        private let count = Mutex(0)

        var value: Int { count.withLock { $0 } }

        func increment() { count.withLock { $0 += 1 } }
    }

    private let runs = Counter()
    private let silentLog = Log { _ in }

    /// Waits until a job that is running has had three turns, so that any other job would have had one too.
    private func letSomeTurnsPass() throws {
        let turns = Counter()
        let witness = BackgroundJob("witness", log: silentLog) { _ in turns.increment() }
        witness.start()
        defer { witness.stop(waitingUntil: .distantFuture) }
        try #require(eventually { turns.value >= 3 })
    }

    @Test func aJobDoesNoWorkUntilItIsStarted() throws {
        let job = BackgroundJob("test", log: silentLog) { [runs] _ in runs.increment() }
        try letSomeTurnsPass()
        #expect(runs.value == 0)

        job.start()
        #expect(eventually { runs.value > 0 })
    }

    @Test func aStoppedJobDoesNoMoreWork() throws {
        let job = BackgroundJob("test", log: silentLog) { [runs] _ in runs.increment() }
        job.start()
        try #require(eventually { runs.value > 0 })

        job.stop(waitingUntil: .distantFuture)
        let runsAtStop = runs.value
        try letSomeTurnsPass()
        #expect(runs.value == runsAtStop)
    }

    @Test func aStopTellsLongWorkToEndAndWaitsForIt() throws {
        let endings = Counter()
        let job = BackgroundJob("test", log: silentLog) { [runs] shouldContinue in
            runs.increment()
            while shouldContinue() { usleep(1000) }
            endings.increment()
        }
        job.start()
        try #require(eventually { runs.value == 1 })

        job.stop(waitingUntil: .now() + 60)
        #expect(endings.value == 1)
    }

    @Test func aServiceSeesOtherProgramsWritesOnlyBetweenItsStartAndItsStop() throws {
        let scratch = try Scratch()
        let site = try Site(database: scratch.database()) { .noon }
        let service = Service(site: site, log: silentLog)
        func publishFromOutside(_ id: String) throws {
            _ = try site.database.edit(at: .noon) { try $0.save(.at(0, id: id), as: .published, by: .person) }
        }

        try publishFromOutside("before")
        try letSomeTurnsPass()
        #expect(site.placeCount == 0)

        service.start()
        #expect(eventually { site.placeCount == 1 })

        service.stop()
        try publishFromOutside("after")
        try letSomeTurnsPass()
        #expect(site.placeCount == 1)
        withExtendedLifetime((scratch, service)) {}
    }
}
