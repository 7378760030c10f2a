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
        "CREATE TABLE no_alert_areas (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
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
        CREATE TABLE open_stories (
            story_id TEXT NOT NULL, account_id TEXT NOT NULL, seen DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (story_id, account_id))
        """,
    ]

    private static let reviewColumns = """
        story_id TEXT NOT NULL, place_id TEXT NOT NULL, state TEXT NOT NULL, doubt TEXT NOT NULL, subject TEXT NOT NULL,
        address TEXT NOT NULL, place TEXT NOT NULL, lat DOUBLE PRECISION, lon DOUBLE PRECISION,
        placed_lat DOUBLE PRECISION, placed_lon DOUBLE PRECISION, file TEXT NOT NULL, line BIGINT NOT NULL,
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

    static let deals = [
        // The area is a tile or a city. The profile is what many installs have in common, and the whereabouts are what one that
        // opted in has reported. The token is null once it is known to be dead.
        """
        CREATE TABLE installs (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, secret TEXT NOT NULL, token TEXT, is_sandbox INTEGER NOT NULL,
            area TEXT NOT NULL, profile TEXT NOT NULL, whereabouts TEXT, seen DOUBLE PRECISION NOT NULL)
        """,
        "CREATE INDEX installs_by_area ON installs (area)",
        "CREATE INDEX installs_by_token ON installs (token)",
        "CREATE TABLE shops (id TEXT PRIMARY KEY, owner TEXT NOT NULL, document TEXT NOT NULL)",
        // It is to be announced when it is due. The recall is the story as phones may hold it, until they have been told to look again.
        """
        CREATE TABLE deals (
            story_id TEXT PRIMARY KEY, shop TEXT NOT NULL, created DOUBLE PRECISION NOT NULL, due DOUBLE PRECISION,
            is_announced INTEGER NOT NULL, recall TEXT)
        """,
        """
        CREATE TABLE announcements (
            number BIGINT PRIMARY KEY, story_id TEXT NOT NULL, is_recall INTEGER NOT NULL, document TEXT NOT NULL,
            expires DOUBLE PRECISION NOT NULL)
        """,
        // The outbox. A push stands for a list of announcements, from `first` on, and more may join while it waits. It is due
        // until it has an outcome, and while it is being sent that is when its lease ends. `sent` is set if it counts towards a cap.
        // The story is the deal that it shows, or that it does nothing but recall.
        """
        CREATE TABLE pushes (
            install BIGINT NOT NULL, first BIGINT NOT NULL, is_visible INTEGER NOT NULL, repetition INTEGER NOT NULL,
            announcements TEXT NOT NULL, state TEXT NOT NULL, due DOUBLE PRECISION, sent DOUBLE PRECISION, attempts INTEGER NOT NULL,
            story_id TEXT, PRIMARY KEY (install, first, is_visible, repetition)) WITHOUT ROWID
        """,
        "CREATE INDEX pushes_due ON pushes (due, install) WHERE due IS NOT NULL",
        "CREATE TABLE funnel (story_id TEXT NOT NULL, event TEXT NOT NULL, total BIGINT NOT NULL, PRIMARY KEY (story_id, event))",
    ]

    static let trackers = [
        // The state is the engine's, with the last position. `announced` is the last deal that it has been judged for.
        """
        CREATE TABLE trackers (
            name TEXT PRIMARY KEY, secret TEXT NOT NULL, settings TEXT NOT NULL, state TEXT, seen DOUBLE PRECISION,
            announced BIGINT NOT NULL DEFAULT 0, failure TEXT)
        """,
        """
        CREATE TABLE deliveries (
            id TEXT PRIMARY KEY, tracker TEXT NOT NULL, story TEXT NOT NULL, due DOUBLE PRECISION NOT NULL,
            expires DOUBLE PRECISION NOT NULL, attempts INTEGER NOT NULL)
        """,
    ]
}
