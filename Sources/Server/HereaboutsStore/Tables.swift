/// The first schema. The SQL is what SQLite and PostgreSQL share, but for `WITHOUT ROWID`. Times are seconds since 1970.
enum Tables {
    static let stories = [
        // One row. Each write takes the next revision, which is also the version of whatever it changes.
        """
        CREATE TABLE site (
            revision BIGINT NOT NULL, config TEXT NOT NULL, config_version BIGINT NOT NULL, settings TEXT NOT NULL)
        """,
        "INSERT INTO site VALUES (0, '{}', 0, '{}')",
        // The document is the truth, and the columns before it are there to be searched. The baseline is what the story's
        // source last said, if that differs. The batch is the revision of the import that made it.
        """
        CREATE TABLE stories (
            id TEXT PRIMARY KEY, status TEXT NOT NULL, version BIGINT NOT NULL, updated DOUBLE PRECISION NOT NULL,
            batch BIGINT NOT NULL, owner TEXT NOT NULL, source TEXT NOT NULL, published DOUBLE PRECISION,
            starts DOUBLE PRECISION, ends DOUBLE PRECISION, south DOUBLE PRECISION, north DOUBLE PRECISION,
            west DOUBLE PRECISION, east DOUBLE PRECISION, pins TEXT NOT NULL, tiles TEXT NOT NULL,
            categories TEXT NOT NULL, link TEXT, search TEXT NOT NULL, document TEXT NOT NULL, baseline TEXT)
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
        "CREATE TABLE areas (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
        "CREATE TABLE images (name TEXT PRIMARY KEY, bytes BYTEA NOT NULL)",
        """
        CREATE TABLE counts (
            story_id TEXT NOT NULL, day TEXT NOT NULL, shown BIGINT NOT NULL, opened BIGINT NOT NULL,
            PRIMARY KEY (story_id, day))
        """,
    ]

    static let history = [
        """
        CREATE TABLE changes (
            revision BIGINT PRIMARY KEY, time DOUBLE PRECISION NOT NULL, author TEXT NOT NULL, kind TEXT NOT NULL,
            summary TEXT NOT NULL, undone_by BIGINT)
        """,
        // A story as it was before a change. An empty status means that it did not exist.
        """
        CREATE TABLE history (
            story_id TEXT NOT NULL, revision BIGINT NOT NULL, status TEXT NOT NULL, batch BIGINT NOT NULL,
            owner TEXT NOT NULL, source TEXT NOT NULL, document TEXT NOT NULL, baseline TEXT,
            PRIMARY KEY (story_id, revision))
        """,
        "CREATE INDEX history_by_revision ON history (revision)",
    ]

    /// Secrets are kept only as hashes.
    static let people = [
        """
        CREATE TABLE api_keys (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, scope TEXT NOT NULL, hash TEXT NOT NULL UNIQUE,
            created DOUBLE PRECISION NOT NULL, revoked DOUBLE PRECISION)
        """,
        """
        CREATE TABLE accounts (
            id TEXT PRIMARY KEY, email TEXT NOT NULL UNIQUE, name TEXT NOT NULL, role TEXT NOT NULL, password TEXT)
        """,
        "CREATE TABLE sessions (hash TEXT PRIMARY KEY, account_id TEXT NOT NULL, expires DOUBLE PRECISION NOT NULL)",
        // One-time links. The one that makes the first admin has an empty account.
        "CREATE TABLE invitations (hash TEXT PRIMARY KEY, account_id TEXT NOT NULL, expires DOUBLE PRECISION NOT NULL)",
        "CREATE TABLE login_attempts (hash TEXT PRIMARY KEY, attempts INTEGER NOT NULL, since DOUBLE PRECISION NOT NULL)",
        """
        CREATE TABLE presence (
            story_id TEXT NOT NULL, account_id TEXT NOT NULL, seen DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (story_id, account_id))
        """,
    ]

    private static let reviewColumns = """
        story_id TEXT NOT NULL, place_id TEXT NOT NULL, state TEXT NOT NULL, doubt TEXT NOT NULL, subject TEXT NOT NULL,
        address TEXT NOT NULL, place TEXT NOT NULL, lat DOUBLE PRECISION, lon DOUBLE PRECISION,
        fix_lat DOUBLE PRECISION, fix_lon DOUBLE PRECISION, file TEXT NOT NULL, line BIGINT NOT NULL,
        publishes INTEGER NOT NULL, batch BIGINT NOT NULL DEFAULT 0
        """

    static let imports = [
        """
        CREATE TABLE imports (
            id TEXT PRIMARY KEY, created DOUBLE PRECISION NOT NULL, author TEXT NOT NULL, state TEXT NOT NULL,
            attempts INTEGER NOT NULL, revision BIGINT, input TEXT NOT NULL, options TEXT NOT NULL, report TEXT NOT NULL,
            problems TEXT NOT NULL)
        """,
        "CREATE INDEX imports_by_state ON imports (state)",
        """
        CREATE TABLE upload_parts (
            import_id TEXT NOT NULL, file INTEGER NOT NULL, start BIGINT NOT NULL, bytes BYTEA NOT NULL,
            PRIMARY KEY (import_id, file, start))
        """,
        """
        CREATE TABLE follows (
            id TEXT PRIMARY KEY, input TEXT NOT NULL, options TEXT NOT NULL, minutes INTEGER NOT NULL,
            due DOUBLE PRECISION NOT NULL, outcome TEXT NOT NULL)
        """,
        // The spreadsheet that gave a post one of its places.
        """
        CREATE TABLE joins (
            story_id TEXT NOT NULL, place_id TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (story_id, place_id))
        """,
        // Rows that share a subject, which is usually an address, are settled together. The batch is the revision that
        // put the row there.
        "CREATE TABLE review_rows (\(reviewColumns), PRIMARY KEY (story_id, place_id))",
        "CREATE INDEX review_rows_by_subject ON review_rows (subject)",
        // A row as it was before a change.
        "CREATE TABLE review_history (\(reviewColumns), revision BIGINT NOT NULL, PRIMARY KEY (story_id, place_id, revision))",
        // The queue of addresses and the cache of answers. The result is null until there is one.
        """
        CREATE TABLE geocodes (
            subject TEXT PRIMARY KEY, address TEXT NOT NULL, queued DOUBLE PRECISION NOT NULL, is_routine INTEGER NOT NULL,
            result TEXT)
        """,
        "CREATE INDEX geocodes_waiting ON geocodes (queued) WHERE result IS NULL",
    ]
}
