import HereaboutsStore

/// The `joins` table. A spreadsheet can give places to posts (articles that were imported from a feed or a WordPress
/// site). The table records which spreadsheet gave each place, so that importing one spreadsheet does not remove the
/// places that another gave. A row stays even after its place or its story has gone.
struct JoinStore {
    /// The record that a spreadsheet gave one place to a post. A post is stored as a story.
    struct Join {
        let placeID: String
        /// The spreadsheet's name.
        let source: String
    }

    let connection: Connection

    func all(ofStory id: String) throws -> [Join] {
        try connection.rows("SELECT place_id, source FROM joins WHERE story_id = ?", [id]) { row in
            Join(placeID: row.text("place_id"), source: row.text("source"))
        }
    }

    func save(_ join: Join, ofStory id: String) throws {
        try connection.execute(
            """
            INSERT INTO joins (story_id, place_id, source) VALUES (?, ?, ?)
            ON CONFLICT (story_id, place_id) DO UPDATE SET source = excluded.source
            """, id, join.placeID, join.source)
    }
}

extension Connection {
    var joins: JoinStore { JoinStore(connection: self) }
}
