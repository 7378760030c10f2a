import Foundation
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText
import Testing

@Suite struct WorkoutTests {
    /// Each part is an activity, its seconds and its speed.
    private func follow(_ parts: [(MotionActivity.Flags, Double, Double)], with workout: Workout = Workout())
        -> [Workout
        .Event]
    {
        var (workout, events, time, meters) = (workout, [Workout.Event](), Date.noon, 0.0)
        for (flags, seconds, speed) in parts {
            events += workout.update(MotionActivity(start: time, flags: flags))
            for _ in 0..<Int(seconds / 2.5) {
                (time, meters) = (time + 2.5, meters + 2.5 * speed)
                events +=
                    speed > 0
                    ? workout.update(Steps(start: .noon, end: time, count: 0, distanceMeters: meters))
                    : workout.advance(to: time)
            }
        }
        return events
    }

    private func phases(_ events: [Workout.Event]) -> [String] {
        events.compactMap {
            if case .phase(let phase) = $0.kind { "\(phase.rawValue) \(Int($0.time.since(.noon)))" } else { nil }
        }
    }

    @Test func aRunHasItsPhasesSplitsAndPaces() throws {
        let events = follow(
            [
                (.walking, 100, 1.4), (.running, 400, 2.5), (.stationary, 30, 0), (.running, 300, 4),
                (.walking, 100, 1.4), (.stationary, 100, 0),
            ], with: Workout(targetPace: 0.33))
        #expect(phases(events) == ["warm_up 20", "run 105", "cool_down 860", "finish 1020"])
        let standings = events.compactMap { if case .pace(_, let standing) = $0.kind { standing } else { nil } }
        #expect(standings.first == .behind && standings.last == .ahead)
        guard case .summary(let summary) = events.last?.kind else { throw FieldError("no summary") }
        #expect(summary.splits.map { $0.rounded() } == [400, 250])
        #expect(summary.distanceMeters.rounded() == 2200 && summary.seconds == 700)
        let week = try #require(
            summary.compared(with: [summary.moved(to: .noon - 86_400), summary.moved(to: .noon - 8 * 86_400)]))
        #expect(
            (week.runs, week.distanceRatio, week.paceRatio) == (1, 1, 1) && summary.compared(with: [summary]) == nil)
    }

    @Test func aWalkHasNoSummaryAndABreatherEndsNoRun() {
        let walk = follow([(.walking, 100, 1.4), (.automotive, 200, 0)])
        #expect(phases(walk) == ["warm_up 20", "finish 190"] && walk.count == 2)
        let run = follow([
            (.running, 100, 3), (.walking, 20, 1), (.running, 100, 3), (.walking, 60, 1), (.running, 50, 3),
            (.walking, 900, 1),
        ])
        #expect(phases(run) == ["run 5", "cool_down 250", "run 285", "cool_down 360", "finish 660"])
    }

    @MainActor @Test func aLiveSourceGivesEventsAndPastRuns() async throws {
        let motion = AccelerometerMotion()
        let events = Workout().events(from: motion, at: .noon)
        motion.add(Body(rate: 20).walk(40).run(80).walk(10).samples)
        var seen: [Workout.Event.Kind] = []
        for try await event in events {
            seen.append(event.kind)
            if event.kind == .phase(.run) { break }
        }
        #expect(seen == [.phase(.warmUp), .phase(.run)])
        let runs = try await Workout.pastRuns(in: motion, before: .noon + 600)
        #expect(runs.count == 1 && abs(runs[0].seconds - 80) < 6 && runs[0].distanceMeters > 150)
    }
}
