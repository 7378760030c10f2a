import Foundation
import HereaboutsAccounts
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// Notices when the machine's clock jumps, and limits the harm. ``Outbox`` asks it before each spell of work.
///
/// After a jump forward it pauses ``Retention``, which would otherwise delete every install for its age. After a jump
/// back it brings forward the work that the wrong clock put off. It stores the time about once a minute, so that a jump
/// is noticed across a restart too. Tiles follow the clock by themselves.
struct ClockWatch {
    /// One moment by the wall clock, and by a clock that cannot jump.
    private struct Reading {
        let wall: Date
        let steady: ContinuousClock.Instant
    }

    /// How often the time is stored. A smaller step back is not noticed, and does no harm.
    private static let storingSeconds = Seconds.perMinute
    /// A jump forward of this much, while the server runs, is worth a line in the log.
    private static let loggedJumpSeconds = Seconds.perHour
    /// A longer gap pauses retention. A shorter one may be a weekend with the server off, and would cost little if
    /// false.
    private static let suspiciousGapSeconds = 3 * Seconds.perDay
    /// Phones register daily, so all that are in use will have been heard from by then, even if the clock stays wrong.
    private static let retentionPauseSeconds = 7 * Seconds.perDay

    private let site: Site
    private let log: Log
    private var lastReading: Reading?

    init(site: Site, log: Log) {
        self.site = site
        self.log = log
    }

    /// Deals with any jump since the last call, and returns whether it was backwards.
    mutating func hasClockGoneBack(at now: Date) throws -> Bool {
        if let lastReading, abs(now.since(lastReading.wall)) < Self.storingSeconds { return false }
        // Of several nodes, one keeps the time, so that a difference between their clocks is not taken for a jump.
        if try site.database.holdsLease(on: Retention.leaseName) {
            let pauseEnd = try site.database.write(.urgent) { try store(now, in: $0) }
            if let pauseEnd {
                let cause = "the clock is days ahead of when it was last read, so no install is deleted for its age yet"
                log.write(.warning, "retention_paused", ["cause": cause, "until": pauseEnd])
            }
        }

        let jumpSeconds = lastReading.map { now.since($0.wall) - $0.steady.duration(to: .now).seconds } ?? 0
        let hasGoneBack = jumpSeconds < -Self.storingSeconds
        if hasGoneBack || jumpSeconds > Self.loggedJumpSeconds {
            log.write(.warning, "clock_jumped", ["seconds": jumpSeconds.rounded()])
        }
        lastReading = Reading(wall: now, steady: .now)
        return hasGoneBack
    }

    /// Stores the time. Returns when retention resumes, if this step pauses it.
    private func store(_ now: Date, in connection: Connection) throws -> Date? {
        let stored = try connection.clock.storedTime()
        // A database of schema 1 has no stored time, and its installs are the next best thing.
        let previous = try stored ?? connection.clock.lastRegistrationTime() ?? now
        let gapSeconds = now.since(previous)
        try connection.clock.store(now)
        if stored != nil, gapSeconds <= -Self.storingSeconds { try rewind(to: now, in: connection) }

        guard gapSeconds > Self.suspiciousGapSeconds else { return nil }
        let pauseEnd = now + Self.retentionPauseSeconds
        try connection.clock.pauseRetention(until: pauseEnd)
        return pauseEnd
    }

    /// Whatever was put off by the wrong clock would otherwise wait for as long as the jump was.
    private func rewind(to now: Date, in connection: Connection) throws {
        for observer in site.observers.members { try observer.clockDidGoBack(to: now, in: connection) }
        try AttemptLimiter(connection).clockDidGoBack(to: now)
        try connection.clock.cancelRetentionPause(ifEndingAfter: now + Self.retentionPauseSeconds)
    }
}
