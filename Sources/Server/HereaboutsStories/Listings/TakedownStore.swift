import HereaboutsStore

/// The `takedowns` table: the stories that were public and have lately been withdrawn, deleted or otherwise taken off
/// the map. Phones are given these ids, and clear any alerts that they are showing for them.
///
/// `revision` is the serial number of the change that took the story down, so the highest is the newest.
package struct TakedownStore {
    let connection: Connection

    package func storyIDs() throws -> [String] { try connection.fetchStrings("SELECT story_id FROM takedowns") }

    package func contains(storyID: String) throws -> Bool {
        try connection.hasRow("SELECT 1 FROM takedowns WHERE story_id = ?", [storyID])
    }

    func hasAny() throws -> Bool { try connection.hasRow("SELECT 1 FROM takedowns LIMIT 1") }

    func record(storyID: String, revision: Int) throws {
        try connection.execute(
            """
            INSERT INTO takedowns (story_id, revision) VALUES (?, ?)
            ON CONFLICT (story_id) DO UPDATE SET revision = excluded.revision
            """, storyID, revision)
    }

    /// Forgets a takedown, for when the story is back on the map.
    func delete(storyID: String) throws {
        try connection.execute("DELETE FROM takedowns WHERE story_id = ?", storyID)
    }

    /// Deletes all but the newest `count` takedowns, so that the list that phones are given stays short.
    func keepNewest(_ count: Int) throws {
        try connection.execute(
            """
            DELETE FROM takedowns
            WHERE story_id NOT IN (SELECT story_id FROM takedowns ORDER BY revision DESC, story_id DESC LIMIT ?)
            """, count)
    }
}

extension Connection {
    package var takedowns: TakedownStore { TakedownStore(connection: self) }
}
