import Foundation
import HereaboutsModel

/// The stories that the phone has: the engine's catalogue, and the text that goes into alerts.
package struct Library: Sendable {
    package let stories: [Story]
    package let catalog: Catalog
    /// Differs from one library to the next.
    package let edition = UUID()
    private let positions: [String: Int]

    /// Of several stories with one id, the first is kept.
    package init(_ stories: [Story], sightMeters: Double = .infinity) {
        var positions = [String: Int](minimumCapacity: stories.count)
        self.stories = stories.filter { story in
            guard positions[story.id] == nil else { return false }
            positions[story.id] = positions.count
            return true
        }
        self.positions = positions
        catalog = Catalog(self.stories, sightMeters: sightMeters)
    }

    package func story(_ id: String) -> Story? { positions[id].map { stories[$0] } }

    /// The text for one place of a story, or nil if there is no such place.
    package func alert(for key: PlaceKey, isSilent: Bool = false) -> Alert? {
        guard let story = story(key.story),
            let place = story.places.first(where: { $0.id == key.place })
        else { return nil }
        return Alert(key: key, story: story.told(at: place), isSilent: isSilent)
    }
}

/// A story as it is shown at one place.
package struct Alert: Equatable, Sendable {
    package var key: PlaceKey
    package var story: Story
    /// Goes to the list with no sound, and without lighting the screen.
    package var isSilent: Bool

    package init(key: PlaceKey, story: Story, isSilent: Bool) {
        self.key = key
        self.story = story
        self.isSilent = isSilent
    }
}

extension Effect {
    /// Whether it puts a story before the reader, now or at a set time.
    package var showsAlert: Bool {
        switch self {
        case .decide(let decision): decision.needsShowing
        case .schedule: true
        default: false
        }
    }
}

extension Decision {
    package var key: PlaceKey { PlaceKey(story: storyID, place: placeID) }

    package var needsShowing: Bool {
        outcome == .alerted && reason != .systemTrigger && reason != .scheduled && reason != .pushed
    }
}
