import Foundation
import HereaboutsModel

/// A story that the app's user was alerted to, as ``Hereabouts/history`` lists it.
public struct PastAlert: Hashable, Sendable {
    /// When the alert was shown.
    public let time: Date
    /// The story as the alert showed it. If the publisher has corrected it since, and the phone has downloaded the
    /// correction, this has the new words.
    public let story: Story

    /// Creates a past alert, such as for a SwiftUI preview.
    public init(time: Date, story: Story) {
        self.time = time
        self.story = story
    }
}
