import Foundation
import HereaboutsModel
import HereaboutsText

/// A story at one place, small enough to travel in a notification and to be kept after its tile has gone.
///
/// Its members are a stored format: the notebook's, and that of notifications which an earlier release posted.
package struct StoryCard: Codable, Equatable, Sendable {
    struct Spot: Codable, Equatable {
        let id: String
        /// For a polygon, the circle round it.
        let circle: GeoCircle
    }

    let id: String
    let place: Spot?
    private let title: String
    private let blurb: String
    private let link: URL?
    private let image: URL?
    private let publisher: String?
    private let categories: [String]
    private let published: Date?
    /// These two are a deal's.
    private let route: DealRoute?
    private let end: Date?

    package init(_ story: Story) {
        (id, title, blurb, link, image) = (story.id, story.title, story.blurb, story.link, story.image)
        // JSON cannot hold a NaN.
        (publisher, categories, published) = (story.publisher, story.categories, story.published?.clampedToCalendar)
        (route, end) = (story.kind.route, story.isDeal ? story.schedule.end?.clampedToCalendar : nil)
        place = story.places.first { (try? $0.area.validate()) != nil }.map { Spot(id: $0.id, circle: $0.area.bounds) }
    }

    package var story: Story {
        var story = Story(
            id: id, title: title, blurb: blurb, link: link, image: image, publisher: publisher, categories: categories,
            published: published, places: place.map { [Place(id: $0.id, area: Area($0.circle))] } ?? [])
        (story.kind, story.schedule.end) = (route.map(Story.Kind.deal) ?? .story, end)
        return story
    }
}
