import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// What is kept about a story that has waited in the review queue with no location. None of it is ever public.
struct StoredPost {
    /// The whole text, one paragraph a line. Empty if the story's source gave none.
    let text: String
    /// Whether the source once gave a location and took it away, or marks it as private.
    let isLocationWithheld: Bool
    /// Goes up whenever the suggestions become out of date.
    let generation: Int
    /// Whether the suggestions are yet to be made, or to be made again.
    let isStale: Bool
    let finding: Finding
    /// The best first.
    let suggestions: [Suggestion]
}

/// The `posts` table, which has each ``StoredPost`` under its story's id. `Schema2.swift` explains its columns.
package struct PostStore {
    /// SQL that follows SET, and has the background job search a post again.
    private static let makeStale = "map_id = '', generation = posts.generation + 1"

    let connection: Connection

    // MARK: Texts

    func post(id: String) throws -> StoredPost? {
        let query = "SELECT body, is_withheld, generation, map_id, finding, suggestions FROM posts WHERE post_id = ?"
        return try connection.rows(query, [id], as: StoredPost.init).first
    }

    /// The whole text of an imported story. Nil if none is kept.
    package func text(of record: StoryRecord) throws -> String? {
        // A story that was written here may have the id of an imported one that was deleted.
        guard record.origin.isImported else { return nil }
        return try connection.fetchStrings("SELECT body FROM posts WHERE post_id = ? AND body <> ''", [record.id]).first
    }

    /// - Parameter mayBeSummary: If so, the text does not replace one that is over twice as long.
    func saveText(_ text: String, of id: String, mayBeSummary: Bool) throws {
        if let stored = try connection.fetchStrings("SELECT body FROM posts WHERE post_id = ?", [id]).first {
            let isMuchShorter = text.utf8.count < stored.utf8.count / 2
            if text == stored || (mayBeSummary && isMuchShorter) { return }
        }
        try connection.execute(
            """
            INSERT INTO posts (post_id, body, folded_body) VALUES (?, ?, ?) ON CONFLICT (post_id)
            DO UPDATE SET body = excluded.body, folded_body = excluded.folded_body, \(Self.makeStale)
            """, id, text, text.foldedForSearch)
    }

    func markLocationWithheld(of id: String) throws {
        try connection.execute("UPDATE posts SET is_withheld = 1 WHERE post_id = ? AND is_withheld = 0", id)
    }

    func count() throws -> Int { try connection.fetchInt("SELECT COUNT(*) FROM posts") }

    /// Some of the texts, starting with those that wait to be searched.
    func texts(limit: Int) throws -> [String] {
        try connection.fetchStrings("SELECT body FROM posts ORDER BY map_id, post_id LIMIT ?", [limit])
    }

    // MARK: What is to be searched

    /// Makes sure that a story gets suggestions. It keeps any that it has, and is marked stale only if it has never been
    /// searched.
    ///
    /// The job may have just read that the story was not in the queue, and be about to record that it needs no search.
    /// Raising the generation makes that write miss.
    func requestSuggestions(for id: String) throws {
        try connection.execute(
            """
            INSERT INTO posts (post_id) VALUES (?) ON CONFLICT (post_id) DO UPDATE
            SET generation = posts.generation + 1, map_id = CASE WHEN posts.finding = ? THEN '' ELSE posts.map_id END
            """, id, Finding.unread.rawValue)
    }

    func markStale(id: String) throws {
        try connection.execute("UPDATE posts SET \(Self.makeStale) WHERE post_id = ?", id)
    }

    /// Has every post that may mention a name searched again. It looks only for the name's longest word, since a post
    /// may shorten the others or punctuate them differently.
    func markStale(mentioning name: String) throws {
        let longestWord = name.words.sorted().max { $0.count < $1.count } ?? ""
        let pattern = StorySearchStore.pattern(containing: longestWord)
        try connection.execute(
            """
            UPDATE posts SET \(Self.makeStale) WHERE folded_body LIKE ? ESCAPE '!'
            OR EXISTS (SELECT 1 FROM stories WHERE id = post_id AND search LIKE ? ESCAPE '!')
            """, pattern, pattern)
    }

    /// The posts whose suggestions are stale, or are from another map.
    func ids(notSearchedOn mapID: String, limit: Int) throws -> [String] {
        try connection.fetchStrings("SELECT post_id FROM posts WHERE map_id <> ? LIMIT ?", [mapID, limit])
    }

    // MARK: Suggestions

    /// Does nothing if the post has changed since it was read, when it had the given generation.
    ///
    /// - Parameter suggestions: Nil if the post was not searched, since it no longer waits for a place.
    func save(_ suggestions: [Suggestion]?, of id: String, generation: Int, mapID: String) throws {
        let finding = suggestions.map { Finding(best: $0.first) } ?? .unread
        try connection.execute(
            """
            UPDATE posts SET map_id = ?, finding = ?, confidence = ?, suggestions = ?
            WHERE post_id = ? AND generation = ?
            """, mapID, finding.rawValue, suggestions?.first?.confidence ?? 0, (suggestions ?? []).json.serialized, id,
            generation)
    }
}

extension Connection {
    package var posts: PostStore { PostStore(connection: self) }
}

extension StoredPost {
    fileprivate init(_ row: Row) throws {
        let suggestions = try JSONValue(parsing: row.text("suggestions"), file: "a post's suggestions").elements ?? []
        self.init(
            text: row.text("body"), isLocationWithheld: row.bool("is_withheld"), generation: row.int("generation"),
            isStale: row.text("map_id").isEmpty, finding: Finding(rawValue: row.text("finding")) ?? .unread,
            suggestions: suggestions.map(Suggestion.init(stored:)))
    }
}
