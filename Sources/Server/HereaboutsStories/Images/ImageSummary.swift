import Foundation
import HereaboutsModel
import HereaboutsStore

/// One line of the newsroom's list of uploaded images: which stories use the image, and whether the public can see it.
package struct ImageSummary {
    private static let mostStoriesNamed = 3

    package let name: String
    package let isPublic: Bool
    /// The first few of the stories that use the image.
    package let namedStories: [Story]
    /// How many stories use the image in all.
    package let storyCount: Int

    package init(ofImage name: String, in connection: Connection, at now: Date) throws {
        let ids = try connection.images.storyIDs(using: name)
        self.name = name
        namedStories = try ids.prefix(Self.mostStoriesNamed).compactMap { try connection.stories.record(id: $0)?.story }
        isPublic = try connection.images.isPublic(name, at: now)
        storyCount = ids.count
    }
}
