import Foundation
import HereaboutsGeo
import HereaboutsModel

/// Something that the engine wants done, or known.
package enum Effect: Equatable, Sendable {
    case watch(Region)
    case unwatch(Region.ID)

    /// Take background time and listen to live motion, until ``endCheck``.
    case beginCheck
    /// Stop the receiver, live motion and the timer, and give the background time back.
    case endCheck
    case requestFix
    case recallActivities(since: Date)
    /// Replaces any earlier timer. It fires only while the app is awake.
    case setTimer(Date)

    /// What became of a story. If the outcome is `alerted`, show it.
    case decide(Decision)
    /// Hand the system an alert to show at that time. It replaces an earlier one for the story.
    case schedule(PlaceKey, at: Date)
    case unschedule(story: String)
    case arrive(PlaceKey)
    case leave(PlaceKey)
    case report(Status)
}
