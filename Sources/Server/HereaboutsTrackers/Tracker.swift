import Foundation
import HereaboutsEngine
import HereaboutsModel
import HereaboutsStories
import HereaboutsText

/// Someone who has no app of ours, and posts their positions from the OwnTracks app instead. The server runs the engine
/// for them, and sends their alerts to an ntfy topic or a webhook.
package struct Tracker {
    /// What the engine remembers between positions. The names of its members are a stored format.
    struct State: Codable {
        static let currentVersion = 1

        var version = currentVersion
        var judge = Judge()
        /// The last position that the engine trusted.
        var fix: Fix?
        var travel = Travel.unsure
    }

    /// The user name that is typed into OwnTracks.
    package let name: String
    package let options: Options
    /// The time of the last position that was used. Nil if there has been none.
    package let seen: Date?
    /// Why the last alert could not be delivered, or the last position could not be used. Nil if all is well.
    package let failure: String?
    var state: State
}
