/// The tables, as a list of migrations. A released migration is never edited: add another.
///
/// The SQL is what SQLite and PostgreSQL share, but for `WITHOUT ROWID`.
enum Schema {
    private static let migrations = [
        [
            // One row. Each write takes the next revision, which is also the version of whatever it changes.
            "CREATE TABLE site (revision BIGINT NOT NULL, config TEXT NOT NULL, config_version BIGINT NOT NULL)",
            "INSERT INTO site VALUES (0, '{}', 0)",
            """
            CREATE TABLE stories (
                id TEXT PRIMARY KEY, status TEXT NOT NULL, version BIGINT NOT NULL, updated DOUBLE PRECISION NOT NULL,
                search TEXT NOT NULL, tiles TEXT NOT NULL, document TEXT NOT NULL)
            """,
            // Derived from the published stories, already encoded and in tile order, so that a start is one scan.
            """
            CREATE TABLE listings (
                tile BIGINT NOT NULL, story_id TEXT NOT NULL, number INTEGER NOT NULL, starts DOUBLE PRECISION,
                ends DOUBLE PRECISION, lat DOUBLE PRECISION, lon DOUBLE PRECISION, head TEXT NOT NULL,
                place TEXT NOT NULL, summary TEXT NOT NULL, PRIMARY KEY (tile, story_id, number)) WITHOUT ROWID
            """,
            "CREATE TABLE tile_changes (tile BIGINT PRIMARY KEY, revision BIGINT NOT NULL) WITHOUT ROWID",
            "CREATE INDEX tile_changes_by_revision ON tile_changes (revision)",
            """
            CREATE TABLE api_keys (
                id TEXT PRIMARY KEY, name TEXT NOT NULL, scope TEXT NOT NULL, hash TEXT NOT NULL UNIQUE,
                created DOUBLE PRECISION NOT NULL, revoked DOUBLE PRECISION)
            """,
        ]
    ]

    static func migrate(_ database: Database, named name: String) throws {
        // Looking first takes no lock, so a command can start while an import is running.
        guard (try? database.read(version)) != migrations.count else { return }
        try database.write { connection in
            try connection.execute("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)")
            let current = try version(connection)
            guard current <= migrations.count else {
                throw StoreError(
                    .other,
                    "\(name): it has schema \(current), and this release reads up to \(migrations.count). Upgrade it")
            }
            for (version, statements) in zip(1..., migrations) where version > current {
                for statement in statements { try connection.execute(statement) }
                try connection.execute("INSERT INTO migrations VALUES (?)", version)
            }
        }
    }

    private static func version(_ connection: Connection) throws -> Int {
        try connection.rows("SELECT COALESCE(MAX(version), 0) FROM migrations") { $0.int(0) }.first ?? 0
    }
}
