import Foundation
import HereaboutsGeo

/// A circle or polygon where a ``Story`` applies. A reader who arrives there may be alerted to the story.
public struct Place: Hashable, Identifiable, Sendable {
    /// The radius of a place whose file or JSON gives none. The public initializer below repeats the number, because
    /// the default value of a public parameter cannot name a `package` constant.
    package static let defaultRadiusMeters = 100.0

    /// Identifies the place within its story.
    public var id: String
    /// The ground that the place covers.
    public var area: Area
    /// The title of an alert at this place, or nil to use the story's.
    public var title: String?
    /// The blurb (the text under the title) of an alert at this place, or nil to use the story's.
    public var blurb: String?
    /// The image of an alert at this place, or nil to use the story's.
    public var image: URL?
    /// How long a reader must stay here before being told, or nil to use the time that the app has set for all places
    /// (`Policy.dwell`).
    public var dwell: Duration?
    /// A recording to play at this stop of a tour.
    public var audio: URL?
    /// Which stop of its tour this is, from 1. Only what a server publishes has it, since that splits a story by
    /// tiles. Anywhere else, the order of the story's places is enough.
    package var stopNumber: Int?

    /// Creates a place of any shape.
    public init(
        id: String, area: Area, title: String? = nil, blurb: String? = nil, image: URL? = nil, dwell: Duration? = nil
    ) {
        self.id = id
        self.area = area
        self.title = title
        self.blurb = blurb
        self.image = image
        self.dwell = dwell
    }

    /// Creates a circular place.
    public init(id: String, latitude: Double, longitude: Double, radiusMeters: Double = 100) {
        let center = Coordinate(latitude: latitude, longitude: longitude)
        let circle = GeoCircle(center: center, radiusMeters: radiusMeters)
        self.init(id: id, area: Area(circle))
    }
}
