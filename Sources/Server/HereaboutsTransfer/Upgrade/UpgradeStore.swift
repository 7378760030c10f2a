import HereaboutsStore
import HereaboutsStories

/// The statements that only ``Schema1Upgrade`` needs.
struct UpgradeStore {
    let connection: Connection

    func isNeeded() throws -> Bool { try connection.number("SELECT needs_upgrade FROM site") != 0 }

    func markDone() throws { try connection.execute("UPDATE site SET needs_upgrade = 0") }

    /// The stories that differ from their source, or that an editor has changed.
    func editedStoryIDs() throws -> [String] {
        try connection.texts(
            """
            SELECT id FROM stories WHERE baseline IS NOT NULL
            OR id IN (SELECT story_id FROM history JOIN changes USING (revision) WHERE kind = 'edit')
            """)
    }

    /// The stories that have a history and no longer exist.
    func deletedStoryIDs() throws -> [String] {
        try connection.texts("SELECT DISTINCT story_id FROM history WHERE story_id NOT IN (SELECT id FROM stories)")
    }

    /// The deals, and the stories that may show an uploaded image.
    func dealsAndStoriesWithUploads() throws -> [StoryRecord] {
        try connection.rows(
            "SELECT \(StoryStore.columns) FROM stories WHERE id IN (SELECT story_id FROM deals) OR document LIKE ?",
            ["%\(UploadedImage.pathPrefix)%"], as: StoryRecord.init)
    }

    func markListingsOfShops() throws {
        try connection.execute("UPDATE listings SET is_retail = 1 WHERE story_id IN (SELECT id FROM shops)")
    }

    /// This changes nothing that the public sees, so it needs neither the gate nor a new version.
    func setSafeguards(_ safeguards: Safeguards, ofStory id: String) throws {
        try connection.execute("UPDATE stories SET safeguards = ? WHERE id = ?", safeguards.stored, id)
    }

    /// Sets the safeguards of a story as it was before a revision.
    func setSafeguards(_ safeguards: Safeguards, ofStory id: String, before revision: Int) throws {
        try connection.execute(
            "UPDATE history SET safeguards = ? WHERE story_id = ? AND revision = ?", safeguards.stored, id, revision)
    }
}

extension Connection {
    var upgrading: UpgradeStore { UpgradeStore(connection: self) }
}
