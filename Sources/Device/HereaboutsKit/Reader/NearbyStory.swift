import Foundation
import HereaboutsModel

/// A story with the nearest of its places, as ``Hereabouts/nearbyStories(to:limit:)`` returns it.
public struct NearbyStory: Hashable, Identifiable, Sendable {
    /// The story, with only its nearest place in `places`. If that place has a title, blurb or image of its own,
    /// each is used instead of the story's.
    public let story: Story
    /// The middle of the place: for a polygon, the centre of the circle round it.
    public let coordinate: Coordinate
    /// Metres from the point that was searched from. If the place is a circle, this is to its middle. If it is a
    /// polygon, this is to its edge, and is 0 from inside it.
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
