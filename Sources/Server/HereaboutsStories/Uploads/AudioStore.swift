import HereaboutsStore

/// Reads and adds the rows of `audio`. ``UploadStore`` lists and deletes them.
///
/// A recording is stored as a run of pieces, each with its offset as `start`. A player asks for a range of bytes at a
/// time, and SQLite would read the whole of one large value to give a part of it.
package struct AudioStore {
    /// What can be said of a recording without reading it.
    package struct Description {
        package let mediaType: String
        package let byteCount: Int
    }

    private static let pieceBytes = 64 << 10

    let connection: Connection

    /// Throws `uploadNotFound` if there is no such recording, or if its stored bytes are not accepted as one.
    package func audio(named name: String) throws -> UploadedAudio {
        let content = try bytes(0..<description(ofAudio: name).byteCount, ofAudio: name)
        guard let audio = try? UploadedAudio(bytes: content) else { throw StoryError.uploadNotFound(.audio) }
        return audio
    }

    /// Throws `uploadNotFound` if there is no such recording.
    package func description(ofAudio name: String) throws -> Description {
        let byteCount = try connection.fetchInt("SELECT SUM(length(bytes)) FROM audio WHERE name = ?", [name])
        let suffix = String(name.split(separator: ".").last ?? "")
        guard byteCount > 0, let format = UploadedAudio.Format(rawValue: suffix) else {
            throw StoryError.uploadNotFound(.audio)
        }
        return Description(mediaType: format.mediaType, byteCount: byteCount)
    }

    /// Reads only the pieces that hold the range. Throws `uploadNotFound` if any of it is missing.
    package func bytes(_ range: Range<Int>, ofAudio name: String) throws -> [UInt8] {
        let firstStart = try connection.fetchInt(
            "SELECT MAX(start) FROM audio WHERE name = ? AND start BETWEEN 0 AND ?", [name, range.lowerBound])
        let pieces = try connection.rows(
            "SELECT bytes FROM audio WHERE name = ? AND start >= ? AND start < ? ORDER BY start",
            [name, firstStart, range.upperBound]
        ) { $0.bytes("bytes") }
        let wanted = pieces.concatenated.dropFirst(range.lowerBound - firstStart).prefix(range.count)
        guard wanted.count == range.count else { throw StoryError.uploadNotFound(.audio) }
        return Array(wanted)
    }

    /// Stores a recording unless it is there already, and returns its name.
    package func add(_ audio: UploadedAudio) throws -> String {
        let name = audio.name
        for start in stride(from: 0, to: audio.bytes.count, by: Self.pieceBytes) {
            let piece = Array(audio.bytes[start...].prefix(Self.pieceBytes))
            try connection.execute(
                "INSERT INTO audio (name, start, bytes) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", name, start, piece)
        }
        // A recording that was deleted and is uploaded afresh must not be deleted again by a restore.
        try connection.removals.forget(.audio, id: name)
        return name
    }
}

extension Connection {
    package var audio: AudioStore { AudioStore(connection: self) }
}

extension [[UInt8]] {
    /// The pieces end to end. Unlike `joined()`, this copies a piece at a time and not a byte at a time.
    var concatenated: [UInt8] { reduce(into: []) { whole, piece in whole += piece } }
}
