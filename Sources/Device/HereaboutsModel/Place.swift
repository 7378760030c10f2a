import Foundation
import HereaboutsGeo

/// A circle or polygon where a story applies.
public struct Place: Hashable, Identifiable, Sendable {
    /// Names the place within its story.
    public var id: String
    /// The ground that it covers.
    public var area: Area
    /// Replaces the story's title here.
    public var title: String?
    /// Replaces the story's blurb here.
    public var blurb: String?
    /// Replaces the story's image here.
    public var image: URL?
    /// How long a reader must stay before being told. It replaces the policy's dwell.
    public var dwell: Duration?

    /// Creates a place of any shape.
    public init(
        id: String, area: Area, title: String? = nil, blurb: String? = nil, image: URL? = nil, dwell: Duration? = nil
    ) {
        (self.id, self.area, self.title, self.blurb, self.image, self.dwell) = (id, area, title, blurb, image, dwell)
    }

    /// Creates a circular place.
    public init(id: String, latitude: Double, longitude: Double, radiusMeters: Double = 100) {
        let center = Coordinate(latitude: latitude, longitude: longitude)
        self.init(id: id, area: Area(GeoCircle(center: center, radiusMeters: radiusMeters)))
    }
}
