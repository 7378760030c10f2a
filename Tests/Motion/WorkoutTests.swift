import Foundation
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText
import Testing

/// Plays activities and distances to a workout from noon on, and keeps its events.
private struct Outing {
    /// The start of a phase, in whole seconds from noon.
    struct PhaseStart: Equatable {
        let phase: Workout.Phase
        let seconds: Int

        init(_ phase: Workout.Phase, at seconds: Int) {
            self.phase = phase
            self.seconds = seconds
        }
    }

    private static let secondsPerUpdate = 2.5

    private(set) var events: [Workout.Event] = []
    private var workout: Workout
    private var time = Date.noon
    private var meters = 0.0

    init(_ workout: Workout = Workout()) {
        self.workout = workout
    }

    /// - Parameter speed: Metres a second on foot. With none, the pedometer is silent.
    mutating func spend(_ seconds: Double, _ flags: MotionActivity.Flags, speed: Double = 0) {
        events += workout.update(MotionActivity(start: time, flags: flags))
        for _ in 0..<Int(seconds / Self.secondsPerUpdate) {
            time += Self.secondsPerUpdate
            meters += Self.secondsPerUpdate * speed
            let total = Steps(start: .noon, end: time, count: 0, distanceMeters: meters)
            events += speed > 0 ? workout.update(total) : workout.advance(to: time)
        }
    }

    var phaseStarts: [PhaseStart] {
        events.compactMap { event in
            guard case .phase(let phase) = event.kind else { return nil }
            return PhaseStart(phase, at: Int(event.time.since(.noon)))
        }
    }

    var standings: [Workout.Standing] {
        events.compactMap { event in
            guard case .pace(_, let standing) = event.kind else { return nil }
            return standing
        }
    }

    /// The summary, if that is the last event.
    var summary: Workout.Summary? {
        guard case .summary(let summary) = events.last?.kind else { return nil }
        return summary
    }
}

/// Following a run with no button pressed.
@Suite struct WorkoutTests {
    /// A slow kilometre, a stop, and 1.2 fast ones, with a walk at each end.
    private func slowThenFastRun() -> Outing {
        var outing = Outing(Workout(targetPace: 0.33))
        outing.spend(100, .walking, speed: 1.4)
        outing.spend(400, .running, speed: 2.5)
        outing.spend(30, .stationary)
        outing.spend(300, .running, speed: 4)
        outing.spend(100, .walking, speed: 1.4)
        outing.spend(100, .stationary)
        return outing
    }

    @Test func aRunHasItsPhasesSplitsAndPaces() throws {
        let outing = slowThenFastRun()

        let expected: [Outing.PhaseStart] = [
            .init(.warmUp, at: 20), .init(.run, at: 105), .init(.coolDown, at: 860), .init(.finish, at: 1020),
        ]
        #expect(outing.phaseStarts == expected)
        #expect(outing.standings.first == .behind)
        #expect(outing.standings.last == .ahead)

        let summary = try #require(outing.summary)
        #expect(summary.splits.map { $0.rounded() } == [400, 250])
        #expect(summary.distanceMeters.rounded() == 2200)
        #expect(summary.seconds == 700)
    }

    @Test func aRunIsComparedWithOthersOfTheWeekBeforeAndNotWithItself() throws {
        let run = try #require(slowThenFastRun().summary)
        let yesterday = run.moved(to: .noon - 86_400)
        let eightDaysAgo = run.moved(to: .noon - 8 * 86_400)

        let comparison = try #require(run.compared(with: [yesterday, eightDaysAgo]))

        #expect(comparison.runs == 1)
        #expect(comparison.distanceRatio == 1)
        #expect(comparison.paceRatio == 1)
        #expect(run.compared(with: [run]) == nil)
    }

    @Test func aWalkHasNoSummary() {
        var outing = Outing()
        outing.spend(100, .walking, speed: 1.4)
        outing.spend(200, .automotive)

        #expect(outing.phaseStarts == [.init(.warmUp, at: 20), .init(.finish, at: 190)])
        #expect(outing.events.count == 2)
    }

    @Test func aBreatherEndsNoRun() {
        var outing = Outing()
        outing.spend(100, .running, speed: 3)
        outing.spend(20, .walking, speed: 1)
        outing.spend(100, .running, speed: 3)
        outing.spend(60, .walking, speed: 1)
        outing.spend(50, .running, speed: 3)
        outing.spend(900, .walking, speed: 1)

        let expected: [Outing.PhaseStart] = [
            .init(.run, at: 5), .init(.coolDown, at: 250), .init(.run, at: 285), .init(.coolDown, at: 360),
            .init(.finish, at: 660),
        ]
        #expect(outing.phaseStarts == expected)
    }

    @MainActor @Test func aLiveSourceGivesEventsAndPastRuns() async throws {
        let motion = AccelerometerMotion()
        let events = Workout().events(from: motion, at: .noon)
        motion.add(Body(rate: 20).walk(40).run(80).walk(10).samples)

        var kindsUntilRun: [Workout.Event.Kind] = []
        for try await event in events {
            kindsUntilRun.append(event.kind)
            if event.kind == .phase(.run) { break }
        }
        #expect(kindsUntilRun == [.phase(.warmUp), .phase(.run)])

        let runs = try await Workout.pastRuns(in: motion, before: .noon + 600)
        try #require(runs.count == 1)
        #expect(abs(runs[0].seconds - 80) < 6)
        #expect(runs[0].distanceMeters > 150)
    }
}
