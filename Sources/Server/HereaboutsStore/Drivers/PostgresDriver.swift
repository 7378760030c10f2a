import CPostgres
import Foundation

/// Gives PostgreSQL the ways of SQLite: readers see one snapshot, and writers take turns.
final class PostgresDriver: Driver {
    private static let rowsAtOnce: Int32 = 2000

    private let session: PostgresSession
    private var isInTransaction = false
    private var cursors = 0

    init(url: String, name: String) throws {
        session = try PostgresSession(url: url, name: name)
        // A commit is on the disk before it is acknowledged, whatever the server's default.
        try session.send(
            "SET lock_timeout = '5s'; SET extra_float_digits = 3; SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
        )
    }

    var isUsable: Bool { session.isUsable && !session.isWorn }

    func run(_ sql: String, _ values: [(any SQLValue)?], isLong: Bool, _ body: (Row) throws -> Void) throws -> Int {
        func give(_ result: PostgresSession.Result) throws -> Int32 {
            defer { withExtendedLifetime(result) {} }
            for index in 0..<PQntuples(result.handle) { try body(Row(source: result.handle, index: index)) }
            return PQntuples(result.handle)
        }
        guard isLong else {
            let result = try session.send(sql, values.map { $0?.cell })
            let changed = strtol(PQcmdTuples(result.handle), nil, 10)
            _ = try give(result)
            return changed
        }
        cursors += 1
        defer {
            _ = try? session.send("CLOSE c\(cursors)")
            cursors -= 1
        }
        _ = try session.send("DECLARE c\(cursors) NO SCROLL CURSOR FOR \(sql)", values.map { $0?.cell })
        while try give(session.send("FETCH \(Self.rowsAtOnce) c\(cursors)")) == Self.rowsAtOnce {}
        return 0
    }

    func begin(writing: Bool) throws {
        isInTransaction = true
        guard writing else {
            try session.send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            return
        }
        // Once it has the lock, each statement sees all that earlier writers did.
        try session.send(
            """
            BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '\(PostgresSession.leaseSeconds)s';
            SELECT pg_advisory_xact_lock(hashtext('hereabouts ' || COALESCE(current_schema(), '')), 0)
            """)
        session.setBeating(true)
    }

    func commit() throws {
        session.setBeating(false)
        let result = try session.send("COMMIT")
        defer { withExtendedLifetime(result) {} }
        isInTransaction = false
        // After a failed statement, that is a rollback and no error.
        guard strcmp(PQcmdStatus(result.handle), "COMMIT") == 0 else {
            throw StoreError(.other, "a statement failed, so nothing was changed")
        }
    }

    func rollBack() {
        guard isInTransaction else { return }
        session.setBeating(false)
        _ = try? session.send("ROLLBACK")
        isInTransaction = false
    }

    /// Text is in the order of its bytes, as in SQLite, whatever the database's locale.
    func dialect(_ definition: String) -> String {
        definition.replacing(" WITHOUT ROWID", with: "").replacing(" TEXT", with: #" TEXT COLLATE "C""#)
    }
}
