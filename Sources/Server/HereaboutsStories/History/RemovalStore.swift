import HereaboutsStore

/// Something other than a story that was removed on purpose. Before a restore replaces the live database with a backup,
/// it reads the live database's removals and repeats them in the backup's data, so that these things do not come back.
/// For stories, a restore reads the live stories, their history and the records of deleted stories instead.
package struct Removal {
    package enum Kind: String {
        case account
        /// An uploaded recording. The removal's `id` is the recording's name.
        case audio
        /// A feed or a website that the server was following, which means importing it regularly.
        case follow
        /// An uploaded image. The removal's `id` is the image's name.
        case image
        case shop
        /// An app such as OwnTracks that reported someone's position. The removal's `id` is the tracker's name.
        case tracker
    }

    package let kind: Kind
    package let id: String
}

/// The `removals` table, which has a row for each ``Removal``.
package struct RemovalStore {
    let connection: Connection

    /// Leaves out any row of a kind that this release does not know.
    package func all() throws -> [Removal] {
        var removals: [Removal] = []
        try connection.forEach("SELECT kind, id FROM removals") { row in
            guard let kind = Removal.Kind(rawValue: row.text("kind")) else { return }
            removals.append(Removal(kind: kind, id: row.text("id")))
        }
        return removals
    }

    package func record(_ kind: Removal.Kind, id: String) throws {
        try connection.execute(
            "INSERT INTO removals (kind, id) VALUES (?, ?) ON CONFLICT DO NOTHING", kind.rawValue, id)
    }

    /// Forgets a removal, for when the thing has been made again under the same id.
    package func forget(_ kind: Removal.Kind, id: String) throws {
        try connection.execute("DELETE FROM removals WHERE kind = ? AND id = ?", kind.rawValue, id)
    }
}

extension Connection {
    package var removals: RemovalStore { RemovalStore(connection: self) }
}
