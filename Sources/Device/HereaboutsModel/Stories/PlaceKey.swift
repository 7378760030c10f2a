/// Identifies one place of one story. A place's own id is not enough, since it is unique only within its story.
///
/// Alerts, decisions and the engine's saved state all refer to places by this key.
package struct PlaceKey: Hashable, Sendable, Codable {
    /// The id of the story.
    package var story: String
    /// The id of the place.
    package var place: String

    package init(story: String, place: String) {
        self.story = story
        self.place = place
    }
}
