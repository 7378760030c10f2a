import HereaboutsGeo
import HereaboutsImport
import HereaboutsStore
import HereaboutsStories

/// The `review_rows` table, which has each ``ReviewRow``: an imported row whose place waits for the geocoder or for a
/// person. `review_history` keeps the rows that changes have taken out, so that an undo can put them back.
///
/// - A *revision* is the serial number of one change to the site. A row's `batch` is the revision that put it there. A
///   change that can be undone never alters a row, but replaces it.
/// - The *queue* is the review queue, in which editors see these rows.
/// - A row's *subject* is its address in normalised form, so that rows with the same address can be settled together.
/// - A row's *doubt* is the reason why it is not on the map yet, such as an address that was not found.
/// - A row is *open* until a person has placed it or left it out.
package struct ReviewRowStore {
    /// SQL that follows FROM, and selects the open rows of stories that are not withdrawn.
    ///
    /// The condition in brackets that starts with `doubt` leaves out one kind of row. An article that came with no
    /// location has a row whose doubt is `blank` and whose place id is the id of its story. That row needs no review
    /// once the story has a place from elsewhere. `pins` has the centres of a story's places, so it is empty until
    /// then.
    static let openRows = "review_rows WHERE \(isOpen)"
    private static let isOpen = """
        state = 'open' AND EXISTS (
            SELECT 1 FROM stories
            WHERE id = story_id AND status <> 'withdrawn' AND (doubt <> 'blank' OR place_id <> id OR pins = ''))
        """
    /// The same test as `ReviewRow.isPost`.
    private static let isPost = "doubt = 'blank' AND place_id = story_id"
    /// Like `openRows`, with the columns of `posts`. They are null for a row that is not a post's.
    private static let openRowsWithPosts =
        "review_rows LEFT JOIN posts ON post_id = story_id AND \(isPost) WHERE \(isOpen)"
    private static let finding = "COALESCE(finding, '\(Finding.unread.rawValue)')"
    private static let columns =
        "story_id, place_id, state, doubt, subject, address, place, lat, lon, placed_lat, placed_lon, file, line, publishes"
    private static let selectOpen = "SELECT \(columns) FROM \(openRows)"
    /// SQL for a number that sorts the worst doubts first, as `Doubt` lists them.
    private static let doubtRank =
        "CASE doubt " + Doubt.allCases.enumerated().map { "WHEN '\($1.rawValue)' THEN \($0) " }.joined() + "END"
    /// SQL that follows FROM. A *conflict* is a field that both an editor and the story's source have changed, so that
    /// a person must choose.
    private static let storiesWithConflicts = "stories WHERE has_conflicts = 1 AND status <> 'withdrawn'"

    let connection: Connection

    // MARK: Open rows

    package func openCount(ofStory id: String) throws -> Int {
        try connection.fetchInt("SELECT COUNT(*) FROM \(Self.openRows) AND story_id = ?", [id])
    }

    func openCount(about subject: String) throws -> Int {
        try connection.fetchInt("SELECT COUNT(*) FROM \(Self.openRows) AND subject = ?", [subject])
    }

    /// The worst doubt first.
    func openCountsByDoubt() throws -> [(doubt: String, count: Int)] {
        let query = "SELECT doubt, COUNT(*) AS total FROM \(Self.openRows) GROUP BY doubt ORDER BY \(Self.doubtRank)"
        return try connection.rows(query) { row in (row.text("doubt"), row.int("total")) }
    }

    func openCount(matching filter: ReviewFilter) throws -> Int {
        let (rows, values) = Self.openRows(matching: filter)
        return try connection.fetchInt("SELECT COUNT(*) FROM \(rows)", values)
    }

    /// The subjects with the worst doubts first, and then those that would settle the most rows. Of posts, the one with
    /// the surest suggestion comes first.
    func openSubjects(matching filter: ReviewFilter, offset: Int, limit: Int) throws -> [String] {
        let (rows, values) = Self.openRows(matching: filter)
        return try connection.fetchStrings(
            """
            SELECT subject FROM \(rows) GROUP BY subject
            ORDER BY MIN(\(Self.doubtRank)), COUNT(*) DESC, MAX(COALESCE(confidence, 0)) DESC, MIN(file), MIN(line), subject
            LIMIT ? OFFSET ?
            """, values + [limit, offset])
    }

    /// The open rows with a subject, in the order of their files and lines. The default limit stands for no limit.
    func open(about subject: String, limit: Int = Int(Int32.max)) throws -> [ReviewRow] {
        let query = Self.selectOpen + " AND subject = ? ORDER BY file, line LIMIT ?"
        return try connection.rows(query, [subject, limit], as: ReviewRow.init)
    }

    func open(matching filter: ReviewFilter) throws -> [ReviewRow] {
        let (rows, values) = Self.openRows(matching: filter)
        return try connection.rows("SELECT \(Self.columns) FROM \(rows)", values, as: ReviewRow.init)
    }

    /// SQL that follows FROM, with the values for its placeholders.
    private static func openRows(matching filter: ReviewFilter) -> (sql: String, values: [(any SQLValue)?]) {
        var sql = openRowsWithPosts
        var values: [(any SQLValue)?] = []
        if let doubt = filter.doubt {
            sql += " AND doubt = ?"
            values.append(doubt.rawValue)
        }
        if let wanted = filter.finding {
            sql += " AND \(isPost) AND \(finding) = ?"
            values.append(wanted.rawValue)
        }
        for pattern in StorySearchStore.patterns(forSearch: filter.search) {
            // The subject of a row with an address is that address without its case and accents.
            sql += """
                 AND (LOWER(address) LIKE ? ESCAPE '!' OR (address <> '' AND subject LIKE ? ESCAPE '!')
                OR folded_body LIKE ? ESCAPE '!'
                OR EXISTS (SELECT 1 FROM stories WHERE id = story_id AND search LIKE ? ESCAPE '!'))
                """
            values += [pattern, pattern, pattern, pattern]
        }
        return (sql, values)
    }

    // MARK: Open rows of posts, which came with no location

    func hasOpenPost(id: String) throws -> Bool {
        try connection.hasRow("SELECT 1 FROM \(Self.openRows) AND \(Self.isPost) AND story_id = ?", [id])
    }

    /// It leaves out a finding that no post has.
    func openPostCountsByFinding() throws -> [(finding: Finding, count: Int)] {
        let query = """
            SELECT \(Self.finding) AS outcome, COUNT(*) AS total FROM \(Self.openRowsWithPosts) AND \(Self.isPost)
            GROUP BY 1
            """
        let counts = try connection.rows(query) { row in (name: row.text("outcome"), count: row.int("total")) }
        return Finding.allCases.compactMap { finding in
            counts.first { $0.name == finding.rawValue }.map { (finding, $0.count) }
        }
    }

    /// - Parameter mapID: Nil if there is no map, in which case only the posts that were never searched are counted.
    func openPostCount(notSearchedOn mapID: String?) throws -> Int {
        guard let mapID else { return try openCount(matching: ReviewFilter(finding: .unread)) }
        return try connection.fetchInt("SELECT COUNT(*) FROM \(Self.openRowsWithPosts) AND map_id <> ?", [mapID])
    }

    func idsOfOpenPostsNotStored() throws -> [String] {
        try connection.fetchStrings(
            "SELECT story_id FROM \(Self.openRowsWithPosts) AND \(Self.isPost) AND post_id IS NULL")
    }

    // MARK: Any rows

    func all(ofStory id: String) throws -> [ReviewRow] {
        try connection.rows("SELECT \(Self.columns) FROM review_rows WHERE story_id = ?", [id], as: ReviewRow.init)
    }

    /// Where a person last put an address. Nil if nobody has. `fixed` is the stored name of `ReviewRow.State.placed`,
    /// which means placed by hand for every row with that address.
    func positionPlacedByHand(for subject: String) throws -> Coordinate? {
        let query =
            "SELECT placed_lat, placed_lon FROM review_rows WHERE subject = ? AND state = 'fixed' ORDER BY batch DESC LIMIT 1"
        // The row may be missing, and so may its position. `?? nil` makes one optional of the two.
        return try connection.rows(query, [subject]) { $0.coordinate("placed_lat", "placed_lon") }.first ?? nil
    }

    func insert(_ row: ReviewRow, revision: Int) throws {
        try connection.execute(
            "INSERT INTO review_rows (\(Self.columns), batch) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            row.storyID, row.placeID, row.state.rawValue, row.doubt.rawValue, row.subject, row.address, row.placeJSON,
            row.givenPosition?.latitude, row.givenPosition?.longitude, row.positionPlacedByHand?.latitude,
            row.positionPlacedByHand?.longitude,
            row.file, row.rowNumber, row.publishesWhenPlaced, revision)
    }

    /// Moves the stored row with the same story and place, if there is one, to the history.
    ///
    /// If one revision takes out such a row twice, the history keeps the first, since an undo needs the earlier state.
    func moveToHistory(_ row: ReviewRow, revision: Int) throws {
        try connection.execute(
            """
            INSERT INTO review_history (\(Self.columns), batch, revision)
            SELECT \(Self.columns), batch, ? FROM review_rows WHERE story_id = ? AND place_id = ? ON CONFLICT DO NOTHING
            """, revision, row.storyID, row.placeID)
        try connection.execute("DELETE FROM review_rows WHERE story_id = ? AND place_id = ?", row.storyID, row.placeID)
    }

    /// Records the geocoder's doubt. This cannot be undone, so the row is updated in place and not replaced.
    func setDoubt(_ doubt: Doubt, of row: ReviewRow) throws {
        try connection.execute(
            "UPDATE review_rows SET doubt = ? WHERE story_id = ? AND place_id = ?",
            doubt.rawValue, row.storyID, row.placeID)
    }

    // MARK: History

    /// The stories whose rows a revision put in the queue or took out.
    func storyIDs(changedBy revision: Int) throws -> [String] {
        try connection.fetchStrings(
            """
            SELECT story_id FROM review_rows WHERE batch = ?
            UNION SELECT story_id FROM review_history WHERE revision = ? OR batch = ?
            """, [revision, revision, revision])
    }

    /// A story's rows that were there before a revision, and that it or a later one took out.
    func rows(ofStory id: String, removedSince revision: Int) throws -> [ReviewRow] {
        try connection.rows(
            "SELECT \(Self.columns) FROM review_history WHERE story_id = ? AND revision >= ? AND batch < ?",
            [id, revision, revision], as: ReviewRow.init)
    }

    /// A story's rows that a revision or a later one put in the queue.
    func rows(ofStory id: String, addedSince revision: Int) throws -> [ReviewRow] {
        let query = "SELECT \(Self.columns) FROM review_rows WHERE story_id = ? AND batch >= ?"
        return try connection.rows(query, [id, revision], as: ReviewRow.init)
    }

    // MARK: Stories with conflicts, which the queue lists with its rows

    func conflictedStoryCount(search: String = "") throws -> Int {
        let (stories, values) = Self.storiesWithConflicts(search: search)
        return try connection.fetchInt("SELECT COUNT(*) FROM \(stories)", values)
    }

    func conflictedStories(search: String, offset: Int, limit: Int) throws -> [StoryRecord] {
        let (stories, values) = Self.storiesWithConflicts(search: search)
        let query = "SELECT \(StoryStore.columns) FROM \(stories) ORDER BY id LIMIT ? OFFSET ?"
        return try connection.rows(query, values + [limit, offset], as: StoryRecord.init)
    }

    private static func storiesWithConflicts(search: String) -> (sql: String, values: [(any SQLValue)?]) {
        let patterns = StorySearchStore.patterns(forSearch: search)
        let conditions = String(repeating: " AND search LIKE ? ESCAPE '!'", count: patterns.count)
        return (storiesWithConflicts + conditions, patterns)
    }
}

extension Connection {
    package var reviewRows: ReviewRowStore { ReviewRowStore(connection: self) }
}

extension ReviewRow {
    fileprivate init(_ row: Row) {
        self.init(
            storyID: row.text("story_id"), placeID: row.text("place_id"),
            state: State(rawValue: row.text("state")) ?? .open, doubt: Doubt(rawValue: row.text("doubt")) ?? .blank,
            subject: row.text("subject"), address: row.text("address"), placeJSON: row.text("place"),
            givenPosition: row.coordinate("lat", "lon"),
            positionPlacedByHand: row.coordinate("placed_lat", "placed_lon"),
            file: row.text("file"), rowNumber: row.int("line"), publishesWhenPlaced: row.bool("publishes"))
    }
}

extension Row {
    /// Nil if either cell is null.
    fileprivate func coordinate(_ latitudeColumn: StaticString, _ longitudeColumn: StaticString) -> Coordinate? {
        guard let latitude = double(latitudeColumn), let longitude = double(longitudeColumn) else { return nil }
        return Coordinate(latitude: latitude, longitude: longitude)
    }
}
