import Foundation

/// Something to tell people at the places that it concerns.
///
/// ```swift
/// let story = Story(
///     id: "liberty-bell", title: "The bell that cracked twice",
///     places: [Place(id: "liberty-bell", latitude: 39.9496, longitude: -75.1503)])
/// ```
public struct Story: Hashable, Identifiable, Sendable {
    /// Names the story for good. A reader who was told a story is not told another with the same id.
    public var id: String
    /// The first line of the alert.
    public var title: String
    /// The rest of the alert.
    public var blurb: String
    /// Where to read the story.
    public var link: URL?
    /// A picture for the alert.
    public var image: URL?
    /// Who published it. A reader can make a publisher a favourite.
    public var publisher: String?
    /// Topics that a reader can mute or make favourites. Letter case does not matter.
    public var categories: [String]
    /// Decides between stories at one spot: the higher wins.
    public var priority: Int
    /// Decides between stories of equal priority: the newer wins.
    public var published: Date?
    /// When the story may be told.
    public var schedule: Schedule
    /// Where the story applies.
    public var places: [Place]
    package var kind = Kind.story
    /// For a deal: installs that name this city instead of a tile are in its audience too.
    package var city: String?

    /// Creates a story.
    public init(
        id: String, title: String, blurb: String = "", link: URL? = nil, image: URL? = nil, publisher: String? = nil,
        categories: [String] = [], priority: Int = 0, published: Date? = nil, schedule: Schedule = .always,
        places: [Place]
    ) {
        (self.id, self.title, self.blurb, self.link, self.image) = (id, title, blurb, link, image)
        (self.publisher, self.categories, self.priority) = (publisher, categories, priority)
        (self.published, self.schedule, self.places) = (published, schedule, places)
    }
}

extension Story {
    /// The story with this place alone, and the place's own text.
    package func told(at place: Place) -> Story {
        var story = self
        (story.title, story.blurb, story.image) = (place.title ?? title, place.blurb ?? blurb, place.image ?? image)
        story.places = [place]
        return story
    }
}
