import Foundation
import HereaboutsModel

/// A story with the nearest of its places, as ``Hereabouts/nearbyStories(to:limit:)`` returns it.
public struct NearbyStory: Hashable, Identifiable, Sendable {
    /// The story, with that place alone, and the place's own title, blurb and image.
    public let story: Story
    /// The middle of the place.
    public let coordinate: Coordinate
    /// Metres to the middle of a circle, or to the edge of a polygon.
    public let distanceMeters: Double

    /// Creates a nearby story, such as for a SwiftUI preview.
    public init(story: Story, coordinate: Coordinate, distanceMeters: Double) {
        self.story = story
        self.coordinate = coordinate
        self.distanceMeters = distanceMeters
    }

    /// The story's id.
    public var id: String { story.id }
}
