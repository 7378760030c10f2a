/// One place of one story.
package struct PlaceKey: Hashable, Sendable, Codable {
    package var story: String
    package var place: String

    package init(story: String, place: String) {
        (self.story, self.place) = (story, place)
    }
}
