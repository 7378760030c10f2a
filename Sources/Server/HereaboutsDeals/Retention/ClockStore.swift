import Foundation
import HereaboutsStore

/// Reads and writes two columns of the `site` table, which has a single row. ``ClockWatch`` uses them to notice when
/// the machine's clock jumps.
///
/// - `clock` is the time that the server last saw.
/// - `retention_resumes` is the end of any pause in *retention*, the job that deletes old data. The job is paused after
///   a jump forward, which makes all data look old.
package struct ClockStore {
    let connection: Connection

    /// Takes both columns from another database. A restored backup takes them from the database that it replaces, since
    /// its own old time would look like a jump of the clock.
    package func copy(from source: Connection) throws {
        try source.forEach("SELECT clock, retention_resumes FROM site") { row in
            try connection.execute("UPDATE site SET clock = ?, retention_resumes = ?", values: row.cells)
        }
    }

    /// Nil if no time has been stored.
    func storedTime() throws -> Date? { try time("SELECT clock AS time FROM site") }

    /// When any phone last registered for deals, or nil if none is registered. If `clock` is empty, this is the best
    /// sign of when the server last ran.
    func lastRegistrationTime() throws -> Date? { try time("SELECT MAX(seen) AS time FROM installs") }

    func isRetentionPaused(at now: Date) throws -> Bool {
        try connection.hasRow("SELECT 1 FROM site WHERE retention_resumes > ?", [now])
    }

    func store(_ now: Date) throws {
        try connection.execute("UPDATE site SET clock = ?", now)
    }

    func pauseRetention(until end: Date) throws {
        try connection.execute("UPDATE site SET retention_resumes = ?", end)
    }

    /// Is called when the clock has gone back, since a pause that the wrong clock set would now last too long.
    func cancelRetentionPause(ifEndingAfter time: Date) throws {
        try connection.execute("UPDATE site SET retention_resumes = NULL WHERE retention_resumes > ?", time)
    }

    /// Nil if the query gives no row, or a null.
    private func time(_ query: String) throws -> Date? {
        try connection.rows(query) { $0.optionalDate("time") }.first ?? nil
    }
}

extension Connection {
    package var clock: ClockStore { ClockStore(connection: self) }
}
