import Foundation
import HereaboutsEngine
import HereaboutsStorage

// Ports only translate. Each call returns at once, and its result comes back through `Runtime.receive(_:)`.

/// Core Location, or something that behaves like it.
package protocol LocationPort: AnyObject {
    var locationAccess: Conditions.LocationAccess { get }
    var isLocationPrecise: Bool { get }
    /// Every region that the app holds, ours or not.
    var monitoredRegionIDs: [Region.ID] { get }

    /// Leads to `entered`, `exited` or `regionFailed`.
    func startMonitoring(_ region: Region)
    func stopMonitoring(_ id: Region.ID)
    /// Leads to `movedSignificantly`.
    func setSignificantChanges(on: Bool)
    /// Leads to `visited`.
    func setVisits(on: Bool)
    /// Leads to one `located` or `locationFailed`.
    func requestFix()
    func cancelFix()
}

/// Core Motion's activities.
package protocol MotionPort: AnyObject {
    /// Whether the hardware exists and the reader permits it.
    var hasMotion: Bool { get }

    /// Leads to `activityChanged`, with the current activity first.
    func setActivityUpdates(on: Bool)
    /// Leads to one `activitiesRecalled`.
    func recallActivities(since start: Date)
}

/// The notification centre.
package protocol NotificationPort: AnyObject {
    var mayNotify: Bool { get }

    /// Shows the alert at once, or leads to `alertFailed`.
    func post(_ alert: Alert)
    /// Has the system show it then, whether or not the app is awake.
    func schedule(_ alert: Alert, at time: Date)
    func unschedule(story: String)
}

/// Where the state outlives the process.
package protocol StoragePort: AnyObject {
    /// Nil only if nothing was ever saved.
    func load() throws(StorageError) -> SavedState?
    /// Saves all or nothing.
    func save(_ state: SavedState) throws(StorageError)
    /// Keeps a damaged state for inspection, where the next save will not replace it.
    func setAsideDamagedState() throws(StorageError)
}

/// The time, and one timer.
package protocol ClockPort: AnyObject {
    var now: Date { get }
    var timeZone: TimeZone { get }

    /// Leads to `timerFired` while the app is awake. Nil cancels the timer.
    func setTimer(_ time: Date?)
}

/// Time to run in the background.
package protocol BackgroundPort: AnyObject {
    /// If it is still held when the system wants it back, leads to `backgroundTimeExpired`.
    func setBackgroundTime(held: Bool)
}

/// Everything outside that the runtime touches.
package struct Ports {
    package var location: any LocationPort
    package var motion: any MotionPort
    package var notifications: any NotificationPort
    package var storage: any StoragePort
    package var clock: any ClockPort
    package var background: any BackgroundPort

    package init(
        location: any LocationPort, motion: any MotionPort, notifications: any NotificationPort,
        storage: any StoragePort, clock: any ClockPort, background: any BackgroundPort
    ) {
        (self.location, self.motion, self.notifications) = (location, motion, notifications)
        (self.storage, self.clock, self.background) = (storage, clock, background)
    }
}
