import Foundation
import HereaboutsModel
import HereaboutsStore

/// One line of the newsroom's list of uploads: what uses the upload, and whether the public can fetch it.
package struct UploadSummary {
    private static let mostStoriesNamed = 3

    package let name: String
    package let isPublic: Bool
    package let isLogo: Bool
    /// The first few of the stories that use the upload.
    package let namedStories: [Story]
    /// How many stories use the upload in all.
    package let storyCount: Int

    package init(ofUpload name: String, in connection: Connection, at now: Date) throws {
        let ids = try connection.uploadUses.storyIDs(using: name)
        self.name = name
        namedStories = try ids.prefix(Self.mostStoriesNamed).compactMap { try connection.stories.record(id: $0)?.story }
        isPublic = try connection.uploadUses.isPublic(name, at: now)
        isLogo = try connection.site.settings().appearance.logoName == name
        storyCount = ids.count
    }
}
