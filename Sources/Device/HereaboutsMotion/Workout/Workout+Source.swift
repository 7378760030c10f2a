import Foundation
import HereaboutsModel
import HereaboutsText

extension Workout {
    /// Less is a dash for a bus.
    package static let leastRunSeconds = 60.0

    /// Follows a live source until the stream is dropped, through any number of workouts.
    ///
    /// - Parameters:
    ///   - source: Where activities and steps come from.
    ///   - start: The present, by the source's clock. Give it for a recording.
    @MainActor
    public func events(from source: any MotionSource, at start: Date = Date()) -> AsyncThrowingStream<Event, any Error>
    {
        @MainActor final class Follower {
            var workout: Workout
            /// The source's clock may not be this device's, so time is counted on from its last word.
            var heard: (time: Date, at: ContinuousClock.Instant)?

            init(_ workout: Workout) {
                self.workout = workout
            }

            func hear(_ time: Date) { if time > heard?.time ?? .distantPast { heard = (time, .now) } }
        }
        let (follower, (stream, listener)) = (Follower(self), AsyncThrowingStream<Event, any Error>.makeStream())
        func follow(_ work: @escaping @MainActor () async throws -> Void) -> Task<Void, Never> {
            Task {
                do { try await work() } catch { listener.finish(throwing: error is CancellationError ? nil : error) }
            }
        }
        let (activities, steps) = (source.activities(), source.steps(from: start))
        let tasks = [
            follow {
                for try await activity in activities {
                    // The first may have begun hours ago.
                    var activity = activity
                    if follower.heard == nil { activity.start = max(activity.start, start - 5) }
                    follower.hear(activity.start)
                    for event in follower.workout.update(activity) { listener.yield(event) }
                }
            },
            follow {
                for try await total in steps {
                    follower.hear(total.end)
                    for event in follower.workout.update(total) { listener.yield(event) }
                }
            },
            follow {
                while true {
                    try await ContinuousClock().sleep(until: .now + .seconds(2.5), tolerance: nil)
                    guard let (time, instant) = follower.heard else { continue }
                    for event in follower.workout.advance(to: time + instant.duration(to: .now).seconds - 5) {
                        listener.yield(event)
                    }
                }
            },
        ]
        listener.onTermination = { _ in for task in tasks { task.cancel() } }
        return stream
    }

    /// The runs that a source remembers from the seven days before a time. They have no splits.
    @MainActor
    public static func pastRuns(in source: any MotionSource, before end: Date) async throws -> [Summary] {
        let activities = try await source.activities(from: end - History.keptSeconds, to: end)
        var (runs, lastEnd) = ([Summary](), Date.distantPast)
        for (activity, until) in zip(activities, activities.dropFirst().map(\.start) + [end])
        where activity.name == "running" {
            if activity.start.since(lastEnd) > 330 { runs.append(Summary(start: activity.start)) }
            runs[runs.count - 1].seconds += until.since(activity.start)
            runs[runs.count - 1].distanceMeters +=
                try await source.steps(from: activity.start, to: until).distanceMeters ?? 0
            lastEnd = until
        }
        return runs.filter { $0.seconds >= leastRunSeconds }
    }
}
