import HereaboutsStore

/// What the tables `images` and `audio` have in common: each lists the uploads of one ``UploadKind`` by name.
package struct UploadStore {
    let connection: Connection
    let kind: UploadKind

    private var table: String {
        switch kind {
        case .image: "images"
        case .audio: "audio"
        }
    }

    package func has(_ name: String) throws -> Bool {
        try connection.hasRow("SELECT 1 FROM \(table) WHERE name = ? LIMIT 1", [name])
    }

    /// Up to `limit` names in order, from those that sort after `cursor`.
    package func names(after cursor: String, limit: Int) throws -> [String] {
        try connection.fetchStrings(
            "SELECT DISTINCT name FROM \(table) WHERE name > ? ORDER BY name LIMIT ?", [cursor, limit])
    }

    /// Deletes the upload, and leaves alone the stories that use it. Returns false if there is no such upload.
    @discardableResult
    package func delete(named name: String) throws -> Bool {
        try connection.execute("DELETE FROM \(table) WHERE name = ?", name) > 0
    }

    /// The stored uploads that any story uses. A story's upload is recognised by its address, whatever the host, so
    /// `story_uploads` may also name files that this site does not have. The join leaves those out.
    func namesInUse() throws -> [String] {
        try connection.fetchStrings("SELECT DISTINCT name FROM story_uploads JOIN \(table) USING (name)")
    }

    /// The stories that use any stored upload.
    func storyIDsUsingAny() throws -> [String] {
        try connection.fetchStrings("SELECT DISTINCT story_id FROM story_uploads JOIN \(table) USING (name)")
    }
}

extension Connection {
    package func uploads(_ kind: UploadKind) -> UploadStore { UploadStore(connection: self, kind: kind) }
}
