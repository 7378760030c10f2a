import Foundation
import HereaboutsModel
import HereaboutsMotion
import Testing

/// A source whose first total of steps arrives before its first activity.
@MainActor
private final class StepsFirstSource: MotionSource {
    let authorization = Authorization.granted

    private let firstActivity: MotionActivity
    private let activityStream = AsyncThrowingStream<MotionActivity, any Error>.makeStream()
    private var hasGivenTotal = false

    init(firstActivity: MotionActivity) {
        self.firstActivity = firstActivity
    }

    func activities() -> AsyncThrowingStream<MotionActivity, any Error> { activityStream.stream }

    func steps(from start: Date) -> AsyncThrowingStream<Steps, any Error> {
        AsyncThrowingStream { await self.nextTotal(from: start) }
    }

    func activities(from start: Date, to end: Date) -> [MotionActivity] { [] }

    func steps(from start: Date, to end: Date) -> Steps { Steps(start: start, end: end, count: 0) }

    /// A request for a second total shows that the first has been handled, so the activities are sent then.
    private func nextTotal(from start: Date) -> Steps? {
        guard hasGivenTotal else {
            hasGivenTotal = true
            return Steps(start: start, end: start, count: 0)
        }
        activityStream.continuation.yield(firstActivity)
        activityStream.continuation.yield(MotionActivity(start: start + 60, flags: .stationary))
        return nil
    }
}

struct WorkoutSourceOrderTests {
    @MainActor @Test func aWalkThatBeganHoursAgoCountsOnlyFromTheStartEvenIfStepsArriveFirst() async throws {
        let source = StepsFirstSource(firstActivity: MotionActivity(start: .noon - 7200, flags: .walking))

        for try await firstEvent in Workout().events(from: source, at: .noon) {
            #expect(firstEvent.kind == .phase(.warmUp))
            #expect(firstEvent.time > .noon)
            return
        }
        Issue.record("The workout gave no event.")
    }
}
