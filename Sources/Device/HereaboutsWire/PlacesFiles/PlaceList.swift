import HereaboutsModel
import HereaboutsText

/// What a places file held.
package struct PlaceList: Sendable {
    package var stories: [Story] = []
    /// The row on which each story starts.
    package var rows: [Int] = []
    /// What was left out, and why.
    package var warnings: [InputError] = []
}
