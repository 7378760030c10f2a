import Foundation
import HereaboutsEngine
import HereaboutsModel
import HereaboutsStore
import HereaboutsWire

/// The `stories` table, which has one row for each story. Only ``EditTransaction`` writes to it.
package struct StoryStore {
    /// What a query must select for `StoryRecord(row)` to read it.
    package static let columns =
        "id, status, version, updated, document, tiles, batch, owner, source, baseline, safeguards"
    private static let select = "SELECT \(columns) FROM stories"
    private static let selectByID = select + " WHERE id = ?"

    let connection: Connection

    /// Nil if there is no such story.
    package func record(id: String) throws -> StoryRecord? {
        try connection.rows(Self.selectByID, [id], as: StoryRecord.init).first
    }

    /// Throws if there is no such story.
    package func existingRecord(id: String) throws -> StoryRecord {
        guard let record = try record(id: id) else { throw StoryError.storyNotFound }
        return record
    }

    /// Visits the stories that people have decided something about.
    package func forEachWithSafeguards(_ body: (StoryRecord) throws -> Void) throws {
        try connection.forEach(Self.select + " WHERE safeguards IS NOT NULL") { try body(StoryRecord($0)) }
    }

    /// Visits the published stories that have any category.
    func forEachPublishedWithCategories(_ body: (Story) throws -> Void) throws {
        try connection.forEach("SELECT document FROM stories WHERE status = 'published' AND categories <> ''") { row in
            try body(row.document("document").story)
        }
    }

    /// - Parameter version: The revision that is writing the row.
    func insert(
        _ admitted: AdmittedStory, origin: StoryRecord.Origin, tiles: TileKeys, version: Int, updated: Date
    ) throws {
        let new = admitted.encoded
        let story = new.story
        let safeguards = admitted.safeguards
        try connection.execute(
            """
            INSERT INTO stories (
                id, status, version, updated,
                batch, owner, source, baseline,
                published, starts, ends,
                south, north, west, east,
                pins, tiles, categories, link, search, document,
                safeguards, is_held, has_conflicts)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """,
            story.id, new.status.rawValue, version, updated,
            origin.batch, origin.owner, origin.source, origin.baseline,
            story.published, story.schedule.start, story.schedule.end,
            new.extent?.south, new.extent?.north, new.extent?.west, new.extent?.east,
            new.pins, tiles, new.categories, story.link?.absoluteString, new.searchText, new.document,
            safeguards.stored, safeguards.note != nil, !safeguards.conflicts.isEmpty)
    }

    func setSource(of id: String, to origin: StoryRecord.Origin) throws {
        try connection.execute(
            "UPDATE stories SET source = ?, baseline = ? WHERE id = ?", origin.source, origin.baseline, id)
    }

    func setTiles(of id: String, to tiles: TileKeys) throws {
        try connection.execute("UPDATE stories SET tiles = ? WHERE id = ?", tiles, id)
    }

    func delete(id: String) throws {
        try connection.execute("DELETE FROM stories WHERE id = ?", id)
    }
}

extension Connection {
    package var stories: StoryStore { StoryStore(connection: self) }
}

extension StoryRecord {
    /// Reads a row that has ``StoryStore/columns``.
    package init(_ row: Row) throws {
        id = row.text("id")
        status = Status(rawValue: row.text("status")) ?? .draft
        version = row.int("version")
        updated = row.date("updated")
        document = row.document("document")
        tiles = TileKeys(stored: row.text("tiles"))
        origin = Origin(row)
        safeguards = try Safeguards(stored: row.optionalText("safeguards"))
    }
}

extension StoryRecord.Origin {
    /// Reads the columns that `stories` and `history` share.
    init(_ row: Row) {
        self.init(
            batch: row.int("batch"), owner: row.text("owner"), source: row.text("source"),
            baseline: row.optionalDocument("baseline"))
    }
}
