import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// A deleted story as it last was. It is kept so that an import cannot publish it again, or undo what an editor did to it.
struct DeletedStory {
    static let columns = "id, source, document, baseline, safeguards"

    let story: Story
    /// What its source last said.
    let baseline: Story
    /// The file or address that it was imported from, or empty.
    let source: String
    let safeguards: Safeguards

    init(_ row: Row) throws {
        source = row.text(1)
        story = try Story(document: row.text(2))
        baseline = try row.optionalText(3).map(Story.init(document:)) ?? story
        safeguards = try Safeguards(stored: row.text(4))
    }
}

extension Connection {
    func deletedStory(_ id: String) throws -> DeletedStory? {
        try rows("SELECT \(DeletedStory.columns) FROM deleted_stories WHERE id = ?", [id], as: DeletedStory.init).first
    }

    func hasDeletedStories() throws -> Bool { try number("SELECT 1 FROM deleted_stories LIMIT 1") > 0 }
}

extension Edit {
    /// A story that only goes with its import, and that no editor has touched, leaves no record.
    func recordDeletion(of record: StoryRecord, isTakedown: Bool) throws {
        var safeguards = record.safeguards
        if isTakedown {
            safeguards.wasTakenDown = true
            safeguards.lastEditor = label.author
        }
        let isEditedImport = safeguards.lastEditor != nil && !record.origin.source.isEmpty
        guard safeguards.wasTakenDown || isEditedImport || !safeguards.removedWords.isEmpty else { return }
        var version = try StoryVersion(record)
        version.safeguards = safeguards
        try recordDeletion(of: version)
    }

    func recordDeletion(of version: StoryVersion) throws {
        try forgetDeletion(of: version.story.id)
        try connection.execute(
            "INSERT INTO deleted_stories (\(DeletedStory.columns)) VALUES (?, ?, ?, ?, ?)", version.story.id,
            version.origin.source, version.story.json.line, version.origin.baseline, version.safeguards.json.line)
        hasDeletedStories = true
    }

    func forgetDeletion(of id: String) throws {
        hasDeletedStories = try hasDeletedStories ?? connection.hasDeletedStories()
        if hasDeletedStories == true { try connection.execute("DELETE FROM deleted_stories WHERE id = ?", id) }
    }
}
