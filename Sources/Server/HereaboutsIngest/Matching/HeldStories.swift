import Foundation
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// The stories from other sources that readers may not see yet: those that the gate has held, drafts in a sensitive
/// category, and those under embargo.
///
/// An import asks about each new story, since a second file may give one of these under another id, and without the
/// category or the start that keeps it from the public.
struct HeldStories {
    private struct Entry {
        let id: String
        /// Whether nothing but its start keeps it from the public.
        let isOnlyEmbargoed: Bool
    }

    private static let objectionPrefix = "it looks like the story "

    private var index = LookalikeIndex<Entry>()

    /// - Parameter isBeingImported: Whether a stored story's source is one of the import's own files.
    init(_ connection: Connection, gate: StoryGate, isBeingImported: (_ source: String) -> Bool) throws {
        for candidate in try connection.storyMatches.storiesThatMayBeHeld(at: gate.now) {
            if isBeingImported(candidate.source) { continue }
            let isSensitiveDraft =
                candidate.isDraft && candidate.categories.names.contains(where: gate.sensitiveCategories.matches)
            let isHeld = candidate.isHeldByGate || isSensitiveDraft
            let isEmbargoed = (candidate.start ?? gate.now) > gate.now
            guard isHeld || isEmbargoed else { continue }
            guard let story = try connection.stories.record(id: candidate.id)?.story, !story.isDeal else { continue }
            index.add(Entry(id: candidate.id, isOnlyEmbargoed: !isHeld), for: story)
        }
    }

    /// Whether a story's stored problem is one that ``objection(to:)`` gave.
    static func isOwnObjection(_ problem: String?) -> Bool { problem?.hasPrefix(objectionPrefix) == true }

    /// Why a new story may not be published unread. Nil if it looks like none of the held ones.
    func objection(to story: Story) -> String? {
        let match = index.values(forStoriesLike: story).first { held in
            // A story with a start of its own is more likely another day of the same event.
            let isOtherDay = held.isOnlyEmbargoed && story.schedule.start != nil
            return held.id != story.id && !isOtherDay
        }
        guard let match else { return nil }
        return Self.objectionPrefix + "\(match.id.quoted), which is not public yet"
    }
}
