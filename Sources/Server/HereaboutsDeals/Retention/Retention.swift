import Foundation
import HereaboutsStore
import HereaboutsStories

/// Deletes the installs, whereabouts and pushes that the server has kept for long enough. ``Outbox`` runs it when idle.
struct Retention {
    /// Of several nodes, the one that holds this lease deletes old data and keeps the stored time.
    static let leaseName = "retention"

    /// How long an install is kept after it last registered.
    private static let installSeconds = 90 * Seconds.perDay
    /// How long a push is kept after it was sent, and an announcement after its deal ended.
    private static let pushSeconds = 7 * Seconds.perDay
    private static let installsPerTransaction = 500

    let database: Database
    let now: Date

    func deleteWhatIsOld() throws {
        // Whereabouts go even after a leap of the clock, since losing those early harms nobody.
        try deleteOldWhereabouts()
        guard try !database.read({ try $0.clock.isRetentionPaused(at: now) }) else { return }
        try deleteSilentInstalls()
        try deleteOldPushes()
    }

    private func deleteOldWhereabouts() throws {
        let cutoff = now - Install.whereaboutsSeconds
        let installs = try database.read { try $0.retention.installsWithWhereabouts(from: cutoff) }
        try inBatches(installs) { install, connection in
            try connection.retention.deleteWhereabouts(of: install, ifOlderThan: cutoff)
        }
    }

    private func deleteSilentInstalls() throws {
        let cutoff = now - Self.installSeconds
        let installs = try database.read { try $0.retention.installs(silentSince: cutoff) }
        try inBatches(installs) { install, connection in
            // It may have registered since the search.
            guard try connection.retention.isInstall(install, silentSince: cutoff) else { return }
            try connection.installRegistry.remove(number: install)
        }
    }

    private func deleteOldPushes() throws {
        let cutoff = now - Self.pushSeconds
        let installs = try database.read { try $0.retention.installsWithPushes(olderThan: cutoff) }
        try inBatches(installs) { install, connection in
            try connection.retention.deletePushes(of: install, olderThan: cutoff)
        }
        try database.write { try $0.retention.deleteAnnouncements(olderThan: cutoff) }
    }

    /// Other writers get their turn between batches. For the same reason each search, which takes seconds among
    /// millions of installs, is a read of its own.
    private func inBatches(_ installs: [Int], _ delete: (_ install: Int, Connection) throws -> Void) throws {
        for start in stride(from: 0, to: installs.count, by: Self.installsPerTransaction) {
            try database.write(.urgent) { connection in
                for install in installs[start...].prefix(Self.installsPerTransaction) {
                    try delete(install, connection)
                }
            }
        }
    }
}
