import Foundation
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// The stories from other sources that readers may not see yet: those held back, in a sensitive category, or under embargo.
///
/// A second file may give one of them under another id, without the category or the start that keeps it from the public.
struct WaitingStories {
    private struct Waiting {
        let id: String
        /// Whether nothing but its start keeps it from the public.
        let isOnlyEmbargoed: Bool
    }

    /// The start of every reason that ``objection(to:)`` gives.
    static let reasonPrefix = "it looks like the story "

    private var index = LookalikeIndex<Waiting>()

    /// - Parameter isOwnSource: Whether a stored story's source is one of the files that are being imported.
    init(_ connection: Connection, gate: StoryGate, isOwnSource: (String) -> Bool) throws {
        let candidates = try connection.rows(
            """
            SELECT id, source, status, is_held, categories, starts FROM stories
            WHERE status <> 'withdrawn' AND (is_held = 1 OR starts > ? OR status = 'draft' AND categories <> '')
            """, [gate.now.timeIntervalSince1970]
        ) { row -> Waiting? in
            guard !isOwnSource(row.text(1)) else { return nil }
            let isDraft = row.text(2) == StoryRecord.Status.draft.rawValue
            let categories = row.text(4).split(separator: "|").map(String.init)
            let isHeld = row.int(3) == 1 || isDraft && categories.contains(where: gate.sensitiveCategories.matches)
            let isEmbargoed = row.double(5) ?? 0 > gate.now.timeIntervalSince1970
            return isHeld || isEmbargoed ? Waiting(id: row.text(0), isOnlyEmbargoed: !isHeld) : nil
        }
        for case let waiting? in candidates {
            guard let story = try connection.story(waiting.id)?.story, !story.isDeal else { continue }
            index.add(waiting, for: story)
        }
    }

    /// Why a new story may not be published unread. Nil if it looks like none that waits.
    func objection(to story: Story) -> String? {
        // A story with a start of its own is more likely another day of the same event.
        let match = index.values(forStoriesLike: story).first { waiting in
            waiting.id != story.id && !(waiting.isOnlyEmbargoed && story.schedule.start != nil)
        }
        return match.map { Self.reasonPrefix + "\($0.id.quoted), which is not public yet" }
    }
}
