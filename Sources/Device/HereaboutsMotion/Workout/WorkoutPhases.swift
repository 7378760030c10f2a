import Foundation
import HereaboutsModel
import HereaboutsText

/// The rules for when a ``Workout`` moves from one phase to the next.
///
/// The usual order is warm-up (walking), run, cool-down (walking again) and finish. An *activity* is what the motion
/// sensors say that the person is doing, from its `start` on.
struct WorkoutPhases: Sendable {
    /// The start of a phase.
    struct Transition {
        let time: Date
        /// The phase that ends. Nil if no workout was under way.
        let previous: Workout.Phase?
        let next: Workout.Phase
    }

    /// If the person stops running and keeps walking, the workout finishes this long after the running stopped: half a
    /// minute before the cool-down begins, plus the five minutes that it lasts.
    static let longestBreakSeconds = coolDownDelaySeconds + coolDownSeconds

    /// How much walking begins a warm-up.
    private static let warmUpDelaySeconds = 20.0
    /// How much running begins a run.
    private static let runDelaySeconds = 5.0
    /// How long after running the cool-down begins, so that a breather does not end the run.
    private static let coolDownDelaySeconds = 30.0
    /// How much walking the cool-down needs before it begins.
    private static let leastCoolDownWalkSeconds = 10.0
    /// How long a cool-down lasts. A walk that starts this soon after running begins no new warm-up.
    private static let coolDownSeconds = 300.0
    /// The workout finishes after this long of neither walking nor running, such as standing still or driving.
    private static let longestRestSeconds = 90.0

    /// Nil until a workout begins, and after it finishes.
    private(set) var current: Workout.Phase?
    /// The latest time at which the person is known to have been walking or running.
    private var lastOnFoot = Date.distantPast
    /// The latest time at which the person is known to have been running.
    private var lastRunning = Date.distantPast

    /// Lets an activity go on until a time, and returns the phases that begin by then.
    ///
    /// `now` may be earlier than in the last call, in which case `lastOnFoot` and `lastRunning` do not move back.
    mutating func advance(to now: Date, during activity: MotionActivity) -> [Transition] {
        var transitions: [Transition] = []
        // Does nothing if the phase is not yet due, or is already under way. A later call of `advance` tries again.
        func begin(_ next: Workout.Phase, at time: Date) {
            guard time <= now, next != current else { return }
            transitions.append(Transition(time: time, previous: current, next: next))
            current = next == .finish ? nil : next
        }

        switch Gait(of: activity) {
        case .running:
            begin(.run, at: activity.start + Self.runDelaySeconds)
            lastOnFoot = max(now, lastOnFoot)
            lastRunning = max(now, lastRunning)
        case .walking:
            // A long walk can pass through more than one phase in a single call.
            if current == nil, activity.start.since(lastRunning) > Self.coolDownSeconds {
                begin(.warmUp, at: activity.start + Self.warmUpDelaySeconds)
            }
            if current == .run {
                let breatherEnd = lastRunning + Self.coolDownDelaySeconds
                let walkedEnoughAt = activity.start + Self.leastCoolDownWalkSeconds
                begin(.coolDown, at: max(breatherEnd, walkedEnoughAt))
            }
            if current == .coolDown {
                // If the cool-down ran out during a short rest, the finish is dated at the start of this walk.
                begin(.finish, at: max(lastRunning + Self.longestBreakSeconds, activity.start))
            }
            lastOnFoot = max(now, lastOnFoot)
        // The person is neither walking nor running.
        case nil:
            if current != nil {
                // The rest began at the earlier of two times:
                // - `lastOnFoot`, if another activity came first in the rest, such as standing before driving;
                // - `activity.start`, if this activity was reported some time after it began.
                let restStart = min(lastOnFoot, activity.start)
                begin(.finish, at: restStart + Self.longestRestSeconds)
            }
        }
        return transitions
    }
}
