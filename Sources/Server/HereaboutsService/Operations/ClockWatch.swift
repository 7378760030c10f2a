import Foundation
import HereaboutsStore
import HereaboutsText

/// Notices when the machine's clock jumps, and limits the harm. The outbox asks it before each spell of work.
///
/// It stores the time about once a minute, so that a jump is noticed across a restart too. Tiles follow the clock by
/// themselves, in ``Atlas``.
struct ClockWatch {
    /// How often the time is stored. A smaller step back is not noticed, and does no harm.
    private static let storingSeconds = 60.0
    /// A jump forward of this much, while the server runs, is worth a line in the log.
    private static let loggedJumpSeconds = 3600.0
    /// A longer gap pauses retention. A shorter one may be a weekend with the server off, and would cost little if false.
    private static let suspiciousGapSeconds = 3 * 86_400.0
    /// Phones register daily, so all that are in use will have been heard from by then, even if the clock stays wrong.
    private static let retentionPauseSeconds = 7 * 86_400.0

    private let database: Database
    private let log: Log
    /// When it last looked, by the wall clock and by one that cannot jump.
    private var lastLook: (wall: Date, steady: ContinuousClock.Instant)?

    init(database: Database, log: Log) {
        self.database = database
        self.log = log
    }

    /// Returns whether the clock has gone back since the last call.
    mutating func check(at now: Date) throws -> Bool {
        if let lastLook, abs(now.since(lastLook.wall)) < Self.storingSeconds { return false }
        // Of several nodes, one keeps the time, so that a difference between their clocks is not taken for a jump.
        if try database.holdsLease(on: "retention") {
            let pauseEnd = try database.write(.urgent) { try store(now, in: $0) }
            if let pauseEnd {
                let cause = "the clock is days ahead of when it was last read, so no install is deleted for its age yet"
                log.write(.warning, "retention_paused", ["cause": cause, "until": pauseEnd])
            }
        }
        let jump = lastLook.map { now.since($0.wall) - $0.steady.duration(to: .now).seconds } ?? 0
        if jump < -Self.storingSeconds || jump > Self.loggedJumpSeconds {
            log.write(.warning, "clock_jumped", ["seconds": jump.rounded()])
        }
        lastLook = (now, .now)
        return jump < -Self.storingSeconds
    }

    /// Returns when retention resumes, if this step pauses it.
    private func store(_ now: Date, in connection: Connection) throws -> Date? {
        let seconds = now.timeIntervalSince1970
        let stored = try connection.rows("SELECT clock FROM site") { $0.double(0) }.first ?? nil
        // A database of schema 1 has no stored time, and its installs are the next best thing.
        let previous = try stored ?? connection.rows("SELECT MAX(seen) FROM installs") { $0.double(0) }.first ?? nil
        let gap = seconds - (previous ?? seconds)
        try connection.execute("UPDATE site SET clock = ?", seconds)
        if gap <= -Self.storingSeconds, stored != nil { try rewind(to: now, in: connection) }
        guard gap > Self.suspiciousGapSeconds else { return nil }
        let pauseEnd = now + Self.retentionPauseSeconds
        try connection.execute("UPDATE site SET retention_resumes = ?", pauseEnd.timeIntervalSince1970)
        return pauseEnd
    }

    /// Whatever was put off by the wrong clock would otherwise wait for as long as the jump was.
    private func rewind(to now: Date, in connection: Connection) throws {
        let seconds = now.timeIntervalSince1970
        try connection.rescheduleDeals(at: now)
        try connection.execute("UPDATE pushes SET due = ? WHERE due > ? AND state = 'waiting'", seconds, seconds)
        try connection.execute("UPDATE pushes SET sent = ? WHERE sent > ?", seconds, seconds)
        try connection.execute("UPDATE installs SET seen = ? WHERE seen > ?", seconds, seconds)
        try connection.execute("UPDATE follows SET due = ? WHERE due > ? + 60 * minutes", seconds, seconds)
        try connection.execute("DELETE FROM login_attempts WHERE since > ?", seconds)
        try connection.execute(
            "UPDATE site SET retention_resumes = NULL WHERE retention_resumes > ?", seconds + Self.retentionPauseSeconds
        )
    }
}

extension Connection {
    func isRetentionPaused(at now: Date) throws -> Bool {
        try number("SELECT 1 FROM site WHERE retention_resumes > ?", [now.timeIntervalSince1970]) > 0
    }
}
