import Foundation
import HereaboutsModel

/// A story that the reader was alerted to, as ``Hereabouts/history`` lists it.
public struct PastAlert: Hashable, Sendable {
    /// When the alert was shown.
    public let time: Date
    /// The story as it was told, or as it has been corrected since.
    public let story: Story

    /// Creates a past alert, such as for a SwiftUI preview.
    public init(time: Date, story: Story) {
        self.time = time
        self.story = story
    }
}
