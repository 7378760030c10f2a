import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// A story as it was at one moment.
struct StoryVersion {
    var story: Story
    var status: StoryRecord.Status
    var origin: StoryRecord.Origin
    var safeguards: Safeguards
}

extension StoryVersion {
    init(_ record: StoryRecord) throws {
        self.init(story: try record.story, status: record.status, origin: record.origin, safeguards: record.safeguards)
    }

    init(_ deleted: DeletedStory) {
        let origin = StoryRecord.Origin(source: deleted.source, baseline: deleted.baseline.json.line)
        self.init(story: deleted.story, status: .withdrawn, origin: origin, safeguards: deleted.safeguards)
    }
}

/// A row of the history: a change, and one story as it was just before.
struct HistoryEntry {
    let revision: Int
    /// Nil if the story did not exist.
    let before: StoryVersion?
}

extension Connection {
    /// A story's history from a revision on, oldest first. The import that made it has no entry, and is its `batch`.
    func history(of id: String, from revision: Int) throws -> [HistoryEntry] {
        try rows(
            """
            SELECT revision, status, document, batch, owner, source, baseline, safeguards FROM history
            WHERE story_id = ? AND revision >= ? ORDER BY revision
            """, [id, revision]
        ) { row in
            let before = try StoryRecord.Status(rawValue: row.text(1)).map { status in
                let origin = StoryRecord.Origin(
                    batch: row.int(3), owner: row.text(4), source: row.text(5), baseline: row.optionalText(6))
                return StoryVersion(
                    story: try Story(document: row.text(2)), status: status, origin: origin,
                    safeguards: try Safeguards(stored: row.optionalText(7)))
            }
            return HistoryEntry(revision: row.int(0), before: before)
        }
    }
}
