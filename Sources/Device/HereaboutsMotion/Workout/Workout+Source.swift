import Foundation
import HereaboutsModel
import HereaboutsText

extension Workout {
    /// Follows a live source until the stream is dropped, through any number of workouts.
    ///
    /// - Parameters:
    ///   - source: Where activities and steps come from.
    ///   - start: The present, by the source's clock. Give it for a recording.
    @MainActor
    public func events(
        from source: any MotionSource, at start: Date = Date()
    ) -> AsyncThrowingStream<Event, any Error> {
        let (stream, continuation) = AsyncThrowingStream<Event, any Error>.makeStream()
        let live = LiveWorkout(self, start: start, output: continuation)
        let activities = source.activities()
        let totals = source.steps(from: start)
        let tasks = [
            live.startTask { for try await activity in activities { live.receive(activity) } },
            live.startTask { for try await total in totals { live.receive(total) } },
            live.startTask { try await live.keepTime() },
        ]
        continuation.onTermination = { _ in
            for task in tasks { task.cancel() }
        }
        return stream
    }
}

/// A workout that three tasks feed, with activities, with steps and with the passing of time. Its events go to a stream.
@MainActor
private final class LiveWorkout {
    typealias Output = AsyncThrowingStream<Workout.Event, any Error>.Continuation

    /// The latest time that the source has given, and when that arrived. The source's clock may not be this device's,
    /// so time is counted on from here.
    private struct SourceClock {
        let time: Date
        let arrival: ContinuousClock.Instant

        var now: Date { time + arrival.duration(to: .now).seconds }
    }

    /// How often time is let pass, which is as often as a source decides.
    private static let timerInterval = Duration.seconds(2.5)
    /// About how far a source's reports lag behind the present.
    private static let sourceLagSeconds = 5.0

    private var workout: Workout
    private let start: Date
    private let output: Output
    /// Nil until the source has reported something.
    private var clock: SourceClock?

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
        if clock == nil {
            // The first activity may have begun hours ago, and that time is no part of the workout.
            activity.start = max(activity.start, start - Self.sourceLagSeconds)
        }
        setClock(to: activity.start)
        send(workout.update(activity))
    }

    func receive(_ total: Steps) {
        setClock(to: total.end)
        send(workout.update(total))
    }

    /// Lets time pass until the task is cancelled, so that the workout finishes even if the source falls silent.
    func keepTime() async throws {
        while true {
            try await ContinuousClock().sleep(until: .now + Self.timerInterval, tolerance: nil)
            guard let clock else { continue }
            send(workout.advance(to: clock.now - Self.sourceLagSeconds))
        }
    }

    /// Moves the clock, but never backwards.
    private func setClock(to time: Date) {
        let latest = clock?.time ?? .distantPast
        if time > latest { clock = SourceClock(time: time, arrival: .now) }
    }

    private func send(_ events: [Workout.Event]) {
        for event in events { output.yield(event) }
    }
}
