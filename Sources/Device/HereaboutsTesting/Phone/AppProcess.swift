import Foundation
import HereaboutsEngine
import HereaboutsKit

/// An app that runs on a ``SimulatedPhone``: the SDK's runtime, or one of the simulator's baselines. A kill releases
/// it, and the next launch makes another.
package protocol PhoneApp: AnyObject {
    /// Called once, at launch, before the event that caused the launch.
    func start()
    func receive(_ event: Event)
}

extension Runtime: PhoneApp {}

/// One launch of the app on a ``SimulatedPhone``, with everything that the app has asked the system for. All of it is
/// lost when the app is killed. Times are whole seconds from the start of the simulation.
struct AppProcess {
    /// Something to do for the app once a second has come, if the app is awake.
    struct Callback {
        let dueSecond: Int
        let run: () -> Void
    }

    let app: any PhoneApp

    // MARK: The present wake-up

    var isAwake = false
    /// When the wake-up began, or when the app last left the foreground.
    var wakeSecond = 0
    /// When the app is suspended, unless it holds background time.
    var suspendSecond = 0
    var wasWokenBySignificantChange = false
    var holdsBackgroundTime = false

    // MARK: What the app has asked for

    /// Whether standard location updates are on. Only the simulator's baselines use them.
    var hasLocationUpdates = false
    /// Whether those updates were started at a moment that lets them keep the app awake.
    var areUpdatesKeepingAppAwake = false
    var listensToMotion = false
    /// The index of the last activity that was delivered, which is -1 before the first reading. Nil if none has been.
    var deliveredActivityIndex: Int?
    /// When the runtime's one timer fires. Nil if it is not set.
    var timerSecond: Int?
    /// Answers that the app is waiting for, such as a download's. They count as work outstanding.
    var pendingReplies: [Callback] = []
    /// Other timers, which do not count as work outstanding.
    var timeouts: [UUID: Callback] = [:]

    /// Begins a wake-up. Any time that an earlier wake-up left unused is gone.
    mutating func wake(at second: Int) {
        isAwake = true
        wakeSecond = second
        suspendSecond = second
        wasWokenBySignificantChange = false
    }
}
