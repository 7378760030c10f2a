/// The second migration, which ``Schema`` runs after ``Schema1``.
///
/// Most of it serves one rule: a story that an editor has taken down must not be published again by an import, an undo,
/// a restore or a wrong clock. Times are seconds since 1970, and a *revision* is the serial number of a write.
enum Schema2 {
    static let statements = site + stories + history + images + deals

    private static let site = [
        // The revision that last changed the settings, so that an edit based on older ones can be refused.
        "ALTER TABLE site ADD COLUMN settings_version BIGINT NOT NULL DEFAULT 0",
        // The time when the clock was last read, so that a jump is noticed across a restart too.
        "ALTER TABLE site ADD COLUMN clock DOUBLE PRECISION",
        // After the clock jumps forward, old data is not deleted until this time.
        "ALTER TABLE site ADD COLUMN retention_resumes DOUBLE PRECISION",
        // 1 until the stories of schema 1 have been checked under the present rules, which SQL alone cannot do.
        "ALTER TABLE site ADD COLUMN needs_upgrade INTEGER NOT NULL DEFAULT 0",
        "UPDATE site SET needs_upgrade = 1 WHERE revision > 0",
    ]

    private static let stories = [
        // `safeguards` is a JSON document of what people have decided about the story, such as to hold it back. It is
        // null if they have decided nothing. The next two columns repeat parts of it, for searching.
        "ALTER TABLE stories ADD COLUMN safeguards TEXT",
        "ALTER TABLE stories ADD COLUMN is_held INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE stories ADD COLUMN has_conflicts INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX stories_with_safeguards ON stories (id) WHERE safeguards IS NOT NULL",
        "CREATE INDEX stories_with_conflicts ON stories (id) WHERE has_conflicts = 1",
        // A deleted story as it last was, so that no import publishes it again.
        """
        CREATE TABLE deleted_stories (
            id TEXT PRIMARY KEY, source TEXT NOT NULL, document TEXT NOT NULL, baseline TEXT, safeguards TEXT NOT NULL)
        """,
        // Stories that were live and are no longer listed, so that phones can clear their alerts.
        "CREATE TABLE takedowns (story_id TEXT PRIMARY KEY, revision BIGINT NOT NULL)",
        "CREATE INDEX takedowns_by_revision ON takedowns (revision, story_id)",
    ]

    private static let history = [
        // What an admin or editor removed, so that restoring an older backup does not bring it back.
        "CREATE TABLE removals (kind TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (kind, id))",
        "ALTER TABLE history ADD COLUMN safeguards TEXT",
        // For an undo, the revision that it took back.
        "ALTER TABLE changes ADD COLUMN undoes BIGINT",
        """
        UPDATE changes SET undoes = (SELECT MAX(revision) FROM changes AS undone WHERE undone.undone_by = changes.revision)
        WHERE kind = 'undo'
        """,
    ]

    private static let images = [
        // Which stories use each uploaded image. An image is public while a listed story that uses it is live.
        """
        CREATE TABLE story_images (
            story_id TEXT NOT NULL, name TEXT NOT NULL, is_listed INTEGER NOT NULL, starts DOUBLE PRECISION,
            ends DOUBLE PRECISION, PRIMARY KEY (story_id, name))
        """,
        "CREATE INDEX story_images_by_name ON story_images (name)",
    ]

    private static let deals = [
        // When the deal was announced. If the clock later goes back past this time, that was too early.
        "ALTER TABLE deals ADD COLUMN announced_at DOUBLE PRECISION",
        // 1 for the listings of deals and shops, which are served apart from the rest of a whole catalogue.
        "ALTER TABLE listings ADD COLUMN is_retail INTEGER NOT NULL DEFAULT 0",
    ]
}
