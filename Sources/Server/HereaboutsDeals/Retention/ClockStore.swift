import Foundation
import HereaboutsStore

/// The two columns of the `site` table that ``ClockWatch`` keeps: the time last seen, and the end of any pause in
/// deleting old data.
package struct ClockStore {
    let connection: Connection

    /// Takes both columns from another database.
    package func copy(from source: Connection) throws {
        try source.forEach("SELECT clock, retention_resumes FROM site") { row in
            try connection.execute("UPDATE site SET clock = ?, retention_resumes = ?", values: row.cells)
        }
    }

    /// Nil if no time has been stored.
    func storedTime() throws -> Date? { try time("SELECT clock AS time FROM site") }

    /// When any install last registered. Nil if there is none.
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

    func cancelRetentionPause(ifEndingAfter time: Date) throws {
        try connection.execute("UPDATE site SET retention_resumes = NULL WHERE retention_resumes > ?", time)
    }

    private func time(_ query: String) throws -> Date? {
        try connection.rows(query) { $0.optionalDate("time") }.first ?? nil
    }
}

extension Connection {
    package var clock: ClockStore { ClockStore(connection: self) }
}
