import Foundation
import HereaboutsModel
import HereaboutsText

extension Workout {
    /// Follows a source of motion, and returns a stream of the workout's events: its phases, pace, splits and totals.
    ///
    /// The stream does not end when a workout finishes. It goes on to report the next, until the caller drops it.
    ///
    /// - Parameters:
    ///   - source: Where activities and steps come from.
    ///   - start: The time from which to follow the source, by the clock that stamps the source's readings. The default
    ///     suits live sensors. If the source replays a recording, pass the time at which the recording begins.
    @MainActor
    public func events(
        from source: any MotionSource, at start: Date = Date()
    ) -> AsyncThrowingStream<Event, any Error> {
        let (stream, continuation) = AsyncThrowingStream<Event, any Error>.makeStream()
        let live = LiveWorkout(self, start: start, output: continuation)
        let activities = source.activities()
        let stepTotals = source.steps(from: start)
        let tasks = [
            live.startTask { for try await activity in activities { live.receive(activity) } },
            live.startTask { for try await total in stepTotals { live.receive(total) } },
            live.startTask { try await live.keepTime() },
        ]
        continuation.onTermination = { _ in
            for task in tasks { task.cancel() }
        }
        return stream
    }
}

/// A workout that three tasks feed, with activities, with steps and with the passing of time. Its events go to a
/// stream.
@MainActor
private final class LiveWorkout {
    typealias Output = AsyncThrowingStream<Workout.Event, any Error>.Continuation

    /// Estimates the time by the source's clock, which is not this device's if the source replays a recording.
    private struct SourceClock {
        /// The latest time that any of the source's reports has carried.
        let time: Date
        /// When that report arrived, by this device's clock.
        let arrival: ContinuousClock.Instant

        /// The reported time, plus the real time that has passed since the report arrived.
        var now: Date { time + arrival.duration(to: .now).seconds }
    }

    /// How often the workout is told the time. It matches the 2.5 seconds between a source's totals of steps.
    private static let timerInterval = Duration.seconds(2.5)
    /// About how far a source's reports lag behind the present. The workout is kept this far behind too, so that it
    /// does not move past a moment whose report has yet to arrive.
    private static let sourceLagSeconds = 5.0

    private var workout: Workout
    private let start: Date
    private let output: Output
    /// Nil until the source has reported something.
    private var clock: SourceClock?
    private var hasReceivedActivity = false

    init(_ workout: Workout, start: Date, output: Output) {
        self.workout = workout
        self.start = start
        self.output = output
    }

    /// Runs some work in a task of its own. If the work fails or is cancelled, the stream ends.
    func startTask(_ work: @escaping @MainActor () async throws -> Void) -> Task<Void, Never> {
        Task {
            do {
                try await work()
            } catch is CancellationError {
                output.finish()
            } catch {
                output.finish(throwing: error)
            }
        }
    }

    func receive(_ activity: MotionActivity) {
        var activity = activity
        if !hasReceivedActivity {
            hasReceivedActivity = true
            // The first activity may have begun hours ago, and that time is no part of the workout. Its start is moved
            // up to a little before `start`, and not to `start` itself, since the workout is kept `sourceLagSeconds`
            // behind the present.
            activity.start = max(activity.start, start - Self.sourceLagSeconds)
        }
        setClock(to: activity.start)
        send(workout.update(activity))
    }

    func receive(_ total: Steps) {
        setClock(to: total.end)
        send(workout.update(total))
    }

    /// Tells the workout the time every few seconds, until the task is cancelled. A source reports nothing while the
    /// person stands still, so without this the workout would never learn that they have rested long enough to finish.
    func keepTime() async throws {
        while true {
            // A nil tolerance leaves it to the system how late the timer may fire.
            try await ContinuousClock().sleep(until: .now + Self.timerInterval, tolerance: nil)
            guard let clock else { continue }
            send(workout.advance(to: clock.now - Self.sourceLagSeconds))
        }
    }

    /// Sets the clock by a report, unless an earlier report carried a later time.
    ///
    /// This may put the estimate `clock.now` back, if it had run ahead of the source. That does no harm, since a
    /// workout undoes nothing when it is told an earlier time.
    private func setClock(to time: Date) {
        let latest = clock?.time ?? .distantPast
        if time > latest { clock = SourceClock(time: time, arrival: .now) }
    }

    private func send(_ events: [Workout.Event]) {
        for event in events { output.yield(event) }
    }
}
