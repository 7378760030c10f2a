import HereaboutsStore

/// The statements that only a ``Restore`` needs. It runs them on the live database and on the copy of the backup.
struct RestoreStore {
    let connection: Connection

    func storyCount() throws -> Int { try connection.number("SELECT COUNT(*) FROM stories") }

    func storyIDs() throws -> [String] { try connection.texts("SELECT id FROM stories") }

    func publishedStoryIDs() throws -> [String] {
        try connection.texts("SELECT id FROM stories WHERE status = 'published'")
    }

    /// The stories that are in any tile.
    func listedStoryIDs() throws -> [String] { try connection.texts("SELECT id FROM stories WHERE tiles <> ''") }

    /// Sets the latest revision, so that the next change takes the one after it.
    func setRevision(_ revision: Int) throws {
        try connection.execute("UPDATE site SET revision = ?", revision)
    }

    func setVersionsOfConfigAndSettings(to revision: Int) throws {
        try connection.execute("UPDATE site SET config_version = ?, settings_version = ?", revision, revision)
    }
}

extension Connection {
    var restoring: RestoreStore { RestoreStore(connection: self) }
}
