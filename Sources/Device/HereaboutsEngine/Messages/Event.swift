import Foundation
import HereaboutsGeo
import HereaboutsModel

/// Something that happened on the phone. Any event may come late, twice, or straight after a relaunch.
package enum Event: Equatable, Sendable {
    /// The process started. `regions` are those of ours that the system still watches. Nil settings keep the engine's.
    case launched(regions: [Region.ID], settings: Settings? = nil)
    case foregrounded
    case backgrounded
    case conditionsChanged(Conditions)
    case settingsChanged(Settings)
    /// The engine was given another catalogue.
    case placesChanged

    case entered(Region.ID)
    case exited(Region.ID)
    case regionFailed(Region.ID)
    case movedSignificantly(Fix)
    /// The system thinks that a stay somewhere began, or ended, some minutes ago.
    case visited(isArrival: Bool)
    /// Anything else gave the app time to run, such as a silent push or the first unlock.
    case woken

    /// A silent push says that there are deals. With a cached fix, no GPS is used.
    case dealsAnnounced(usesCachedFix: Bool)
    /// The server's own alert for a deal was sent at that time.
    case dealPushed(story: String, sent: Date)

    case located(Fix)
    case locationFailed
    case activityChanged(Activity)
    /// The answer to ``Effect/recallActivities(since:)``. It is empty if the query failed.
    case activitiesRecalled([Activity])
    case timerFired
    case backgroundTimeExpired
    /// An alert for this story was not shown after all.
    case alertFailed(story: String)
    /// The system showed this story from a location trigger, without waking the app.
    case triggered(PlaceKey)
    /// The reader has had these stories some other way.
    case markedTold(stories: [String])
    /// A developer asked for every story to be new again.
    case historyReset
}

/// What the system lets the app do just now.
package struct Conditions: Equatable, Sendable, Codable {
    package enum LocationAccess: String, Sendable, Codable, CaseIterable {
        case always
        case whenInUse = "when_in_use"
        case denied
    }

    package var locationAccess = LocationAccess.always
    package var isLocationPrecise = true
    /// Core Motion exists and is permitted.
    package var hasMotion = true
    /// An alert would reach the reader, as a notification or in the open app.
    package var mayNotify = true
    /// The system's 20, less the regions that the rest of the app holds.
    package var regionSlots = Region.systemLimit
    package var timeZone = TimeZone.gmt

    package init() {}
}
