import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsStore
import HereaboutsText

/// The `learned_names` table, which has the names that editors have placed. `learned_name_changes` keeps what each
/// revision did to them, so that an undo can take a lesson back.
///
/// A name's *key* is the name without case or accents. Its *document* is JSON with its spelling and its area.
package struct LearnedNameStore {
    let connection: Connection

    /// Every name, in alphabetical order, for a `PostLocator`.
    package func all() throws -> [LearnedName] { try documents().map(Self.learnedName) }

    func documents() throws -> [String] {
        try connection.fetchStrings("SELECT document FROM learned_names ORDER BY name_key")
    }

    static func learnedName(in document: String) throws -> LearnedName {
        let fields = try JSONFields(JSONValue(parsing: document, file: "a learned name"))
        return LearnedName(name: try fields.required("name", .string), area: try Area(placeJSON: fields))
    }

    /// Stores a name, in place of any earlier place of it.
    func learn(_ name: NameToLearn, as area: Area, revision: Int) throws {
        let document = area.placeJSON + ["name": name.text]
        try change(name.text.foldedForSearch, to: document.serialized, revision: revision)
    }

    /// Stories that were placed by the name keep their places.
    package func forget(_ name: String) throws {
        let key = name.foldedForSearch
        guard try document(of: key) != nil else { throw IngestError.nameNotFound }
        try replace(key, with: nil)
    }

    /// Takes back what a revision taught, except for names that have been placed again or forgotten since.
    ///
    /// - Parameter undoRevision: The undo's own revision, by which it can be undone in turn.
    func undo(_ revision: Int, as undoRevision: Int) throws {
        let query = "SELECT name_key, old_document, new_document FROM learned_name_changes WHERE revision = ?"
        let changes = try connection.rows(query, [revision]) { row in
            (key: row.text("name_key"), old: row.optionalText("old_document"), new: row.optionalText("new_document"))
        }
        for earlier in changes where try document(of: earlier.key) == earlier.new {
            try change(earlier.key, to: earlier.old, revision: undoRevision)
        }
    }

    private func document(of key: String) throws -> String? {
        try connection.fetchStrings("SELECT document FROM learned_names WHERE name_key = ?", [key]).first
    }

    private func change(_ key: String, to new: String?, revision: Int) throws {
        let old = try document(of: key)
        guard old != new else { return }
        try connection.execute(
            "INSERT INTO learned_name_changes (revision, name_key, old_document, new_document) VALUES (?, ?, ?, ?)",
            revision, key, old, new)
        try replace(key, with: new)
    }

    private func replace(_ key: String, with document: String?) throws {
        try connection.execute("DELETE FROM learned_names WHERE name_key = ?", key)
        if let document {
            try connection.execute("INSERT INTO learned_names (name_key, document) VALUES (?, ?)", key, document)
        }
        try connection.posts.markStale(mentioning: key)
    }
}

extension Connection {
    package var learnedNames: LearnedNameStore { LearnedNameStore(connection: self) }
}
