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
    case activityChanged(MotionActivity)
    /// The answer to ``Effect/recallActivities(since:)``. It is empty if the query failed.
    case activitiesRecalled([MotionActivity])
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
