import HereaboutsStore

/// Which map is in use.
struct MapRecord: Equatable, Sendable {
    /// Random. It names the map's file, or owns its parts.
    let id: String
    /// The size of the map's file.
    let byteCount: Int
}

/// The `local_map` table, which has one row while there is a map, and `map_parts`, which holds large files in pieces.
///
/// A part's *owner* is the id of an upload, or on PostgreSQL that of a map.
struct MapStore {
    let connection: Connection

    /// Nil if there is no map.
    func current() throws -> MapRecord? {
        let records = try connection.rows("SELECT id, byte_count FROM local_map") { row in
            MapRecord(id: row.text("id"), byteCount: row.int("byte_count"))
        }
        return records.first
    }

    /// Also deletes the parts of every other map, including any that a failed import left behind.
    func setCurrent(_ record: MapRecord?) throws {
        try connection.execute("DELETE FROM local_map")
        if let record {
            try connection.execute("INSERT INTO local_map (id, byte_count) VALUES (?, ?)", record.id, record.byteCount)
        }
        try connection.execute(
            "DELETE FROM map_parts WHERE owner NOT IN (SELECT id FROM local_map UNION SELECT id FROM map_upload)")
    }

    // MARK: Parts

    /// - Parameter start: The part's offset in its file.
    func addPart(_ bytes: [UInt8], at start: Int, owner: String) throws {
        try connection.execute("INSERT INTO map_parts (owner, start, bytes) VALUES (?, ?, ?)", owner, start, bytes)
    }

    /// Nil if no part starts at that offset.
    func part(at start: Int, owner: String) throws -> [UInt8]? {
        let query = "SELECT bytes FROM map_parts WHERE owner = ? AND start = ?"
        return try connection.rows(query, [owner, start]) { $0.bytes("bytes") }.first
    }

    func storedByteCount(owner: String) throws -> Int {
        try connection.fetchInt("SELECT COALESCE(SUM(LENGTH(bytes)), 0) FROM map_parts WHERE owner = ?", [owner])
    }

    func deleteParts(owner: String) throws {
        try connection.execute("DELETE FROM map_parts WHERE owner = ?", owner)
    }
}

extension Connection {
    var maps: MapStore { MapStore(connection: self) }
}
