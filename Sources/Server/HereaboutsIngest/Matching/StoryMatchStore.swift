import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories

/// The queries of the `stories` table by which an import finds what the site has already. It writes nothing.
struct StoryMatchStore {
    struct SourcedStory {
        let id: String
        let isWithdrawn: Bool
    }

    /// The columns that show whether a story is being kept from the public.
    struct PossiblyHeldStory {
        let id: String
        let source: String
        let isDraft: Bool
        /// Whether it was to be published, and the checks on every write (the *gate*) refused.
        let isHeldByGate: Bool
        let categories: SearchableCategories
        let start: Date?
    }

    private static let selectByIDOrVariant = """
        SELECT \(StoryStore.columns) FROM stories WHERE id = ?
        UNION ALL SELECT \(StoryStore.columns) FROM stories WHERE id > ? AND id < ?
        """
    /// `sampleOfCenters` reads the stories whose ids sort just after each of these strings, so that its sample is
    /// spread through the table. The strings suit the usual kinds of id: numbers, words, and those that an import made
    /// up, which start with "p-".
    private static let sampleStarts = ["", "3", "6", "9", "g", "p-1", "p-2", "p-3", "q"]
    /// With the nine starts, this makes a sample of just under 500.
    private static let storiesPerSampleStart = 55

    let connection: Connection

    /// The story with an id, and any unrelated stories that came with the same id, and so were stored as "ID~2", "ID~3"
    /// and so on.
    func records(withIDOrVariant id: String) throws -> [StoryRecord] {
        // A colon is the character after the digits, so the range from "ID~" to "ID~:" holds "ID~2", "ID~10" and so on.
        try connection.rows(Self.selectByIDOrVariant, [id, id + "~", id + "~:"], as: StoryRecord.init)
    }

    /// An index of every story by its id and its link, in which an import looks up the article that a row refers to.
    func postIndex() throws -> PostIndex {
        var posts = PostIndex()
        try connection.forEach("SELECT id, link FROM stories") { row in
            posts.add(id: row.text("id"), link: row.optionalText("link"))
        }
        return posts
    }

    func idsByLink() throws -> [String: [String]] {
        var ids: [String: [String]] = [:]
        try connection.forEach("SELECT id, link FROM stories WHERE link IS NOT NULL") { row in
            ids[row.text("link"), default: []].append(row.text("id"))
        }
        return ids
    }

    /// Calls `body` with each story that has a derived id and that `isWanted` accepts. `body` gets the story's
    /// *baseline*, which is the story as its source last gave it.
    ///
    /// A *derived id* is one that the import made up from a row's title, position or address, because the row had none.
    /// It starts with "p-", and changes when the row is corrected.
    func forEachWithDerivedID(
        where isWanted: (_ id: String, _ source: String) -> Bool,
        _ body: (_ id: String, _ baseline: Story) throws -> Void
    ) throws {
        // A full stop is the character after the hyphen, so this is every id that starts with "p-". The `baseline`
        // column is null while the story itself (`document`) is the same as its baseline.
        let query =
            "SELECT id, source, COALESCE(baseline, document) AS given FROM stories WHERE id > 'p-' AND id < 'p.'"
        try connection.forEach(query) { row in
            let id = row.text("id")
            if isWanted(id, row.text("source")) { try body(id, row.document("given").story) }
        }
    }

    /// - Parameter date: Nil gives all of the source's stories.
    func stories(ofSource source: String, publishedAfter date: Date?) throws -> [SourcedStory] {
        let query = "SELECT id, status FROM stories WHERE source = ?" + (date == nil ? "" : " AND published > ?")
        return try connection.rows(query, date == nil ? [source] : [source, date]) { row in
            SourcedStory(id: row.text("id"), isWithdrawn: row.text("status") == StoryRecord.Status.withdrawn.rawValue)
        }
    }

    /// The stories that the gate has held, that have not started, or that are drafts with any category.
    /// ``HeldStories`` then picks out the drafts whose category is a sensitive one.
    func storiesThatMayBeHeld(at now: Date) throws -> [PossiblyHeldStory] {
        try connection.rows(
            """
            SELECT id, source, status, is_held, categories, starts FROM stories
            WHERE status <> 'withdrawn' AND (is_held = 1 OR starts > ? OR status = 'draft' AND categories <> '')
            """, [now]
        ) { row in
            PossiblyHeldStory(
                id: row.text("id"), source: row.text("source"),
                isDraft: row.text("status") == StoryRecord.Status.draft.rawValue, isHeldByGate: row.bool("is_held"),
                categories: SearchableCategories(stored: row.text("categories")), start: row.optionalDate("starts"))
        }
    }

    /// The centres of the first places of up to 500 stories, which show where the site's stories are.
    func sampleOfCenters() throws -> [Coordinate] {
        // The samples from two starts may overlap, so each story is kept once, by its id.
        var centersByID: [String: Coordinate] = [:]
        for start in Self.sampleStarts {
            // `pins` has the centres of a story's places. Taking one gives every story the same weight in the sample.
            let query = "SELECT id, pins FROM stories WHERE id > ? ORDER BY id LIMIT ?"
            let sample = try connection.rows(query, [start, Self.storiesPerSampleStart]) { row in
                (id: row.text("id"), center: Pins(stored: row.text("pins")).coordinates.first)
            }
            for story in sample { centersByID[story.id] = story.center }
        }
        return Array(centersByID.values)
    }
}

extension Connection {
    var storyMatches: StoryMatchStore { StoryMatchStore(connection: self) }
}
