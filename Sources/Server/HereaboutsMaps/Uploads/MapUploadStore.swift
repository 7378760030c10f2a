import HereaboutsStore

/// The `map_upload` table, which has at most one row. The upload's bytes are in ``MapStore``'s parts.
struct MapUploadStore {
    let connection: Connection

    func current() throws -> MapUpload? {
        let query = """
            SELECT id, name, byte_count, author, received, state, progress, cause, allows_smaller, attempts
            FROM map_upload
            """
        let uploads = try connection.rows(query) { row in
            MapUpload(
                id: row.text("id"), name: row.text("name"), byteCount: row.int("byte_count"),
                author: row.text("author"), receivedByteCount: row.int("received"),
                state: MapUpload.State(rawValue: row.text("state")) ?? .failed, progress: row.double("progress") ?? 0,
                cause: row.optionalText("cause"), allowsSmaller: row.bool("allows_smaller"),
                attempts: row.int("attempts"))
        }
        return uploads.first
    }

    /// Throws if the upload has been cancelled or replaced.
    func existing(id: String) throws -> MapUpload {
        guard let upload = try current(), upload.id == id else { throw MapLibraryError.uploadNotFound }
        return upload
    }

    func save(_ upload: MapUpload) throws {
        try connection.execute("DELETE FROM map_upload")
        try connection.execute(
            """
            INSERT INTO map_upload (
                id, name, byte_count, author, received, state, progress, cause, allows_smaller, attempts)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            """, upload.id, upload.name, upload.byteCount, upload.author, upload.receivedByteCount,
            upload.state.rawValue, upload.progress, upload.cause, upload.allowsSmaller, upload.attempts)
    }

    /// Deletes the upload, if there is one, and its bytes.
    func delete() throws {
        try connection.execute("DELETE FROM map_parts WHERE owner IN (SELECT id FROM map_upload)")
        try connection.execute("DELETE FROM map_upload")
    }
}

extension Connection {
    var mapUploads: MapUploadStore { MapUploadStore(connection: self) }
}
