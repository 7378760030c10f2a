import Foundation
import HereaboutsModel

/// A deal's alert that has been handed to the system, to be shown at a set time.
///
/// A suspended app has no timers, so this is the only way to tell someone who is sitting still of a deal at the moment
/// that it goes live. The ``Judge`` keeps at most one, and cancels it if the reader leaves.
struct ScheduledAlert: Equatable, Sendable {
    var key: PlaceKey
    /// When the system will show it.
    var time: Date
    /// The other deals at the spot that lost to this one. They are dropped once it has been shown.
    var outranked: [PlaceKey]
}
