import Foundation
import HereaboutsStore

/// The `audio_parts` table, which holds the parts of the recordings that are being uploaded.
struct AudioPartStore {
    let connection: Connection

    func receivedByteCount(ofUpload id: String) throws -> Int {
        try connection.fetchInt("SELECT SUM(length(bytes)) FROM audio_parts WHERE upload_id = ?", [id])
    }

    func uploadCount() throws -> Int { try connection.fetchInt("SELECT COUNT(DISTINCT upload_id) FROM audio_parts") }

    func bytes(ofUpload id: String) throws -> [UInt8] {
        let query = "SELECT bytes FROM audio_parts WHERE upload_id = ? ORDER BY start"
        return try connection.rows(query, [id]) { $0.bytes("bytes") }.concatenated
    }

    func insert(_ part: AudioPart, at now: Date) throws {
        try connection.execute(
            "INSERT INTO audio_parts (upload_id, start, received, bytes) VALUES (?, ?, ?, ?)",
            part.uploadID, part.start, now, part.bytes)
    }

    /// Deletes an upload's parts from an offset on.
    func delete(upload id: String, from start: Int) throws {
        try connection.execute("DELETE FROM audio_parts WHERE upload_id = ? AND start >= ?", id, start)
    }

    func deleteUploads(begunBefore time: Date) throws {
        try connection.execute(
            "DELETE FROM audio_parts WHERE upload_id IN (SELECT upload_id FROM audio_parts WHERE received < ?)", time)
    }
}
