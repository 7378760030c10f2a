import CPostgres
import Foundation

/// The jobs that this node alone may do. A lease is a lock that PostgreSQL frees when its holder dies, or is silent for ten seconds.
/// It needs no write, so a long import does not make it lapse.
final class PostgresLeases: @unchecked Sendable {
    private let connect: () throws -> PostgresSession
    private let lock = NSLock()
    private var session: PostgresSession?
    private var held: Set<String> = []

    init(url: String, name: String) {
        connect = { try PostgresSession(url: url, name: name) }
    }

    /// Takes the lease if it is free, and keeps it.
    func holds(_ job: String) throws -> Bool {
        try lock.withLock {
            if session?.isUsable != true {
                (session, held) = (nil, [])
                let new = try connect()
                try new.send("SET idle_session_timeout = '\(PostgresSession.leaseSeconds)s'")
                new.setBeating(true)
                session = new
            }
            // Asking anything shows whether the server still knows this session.
            let test =
                held.contains(job)
                ? "?::text IS NOT NULL"
                : "pg_try_advisory_lock(hashtext('hereabouts ' || COALESCE(current_schema(), '')), hashtext(?))"
            guard let result = try session?.send("SELECT 1 WHERE \(test)", [.text(job)]),
                withExtendedLifetime(result, { PQntuples(result.handle) }) == 1
            else { return false }
            held.insert(job)
            return true
        }
    }
}
