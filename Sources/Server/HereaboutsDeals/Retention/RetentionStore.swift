import Foundation
import HereaboutsStore

/// The queries by which ``Retention`` finds and deletes old rows. Installs are known by their numbers.
struct RetentionStore {
    /// The newest announcement is never old, so that its number is never used again.
    private static let selectOldAnnouncements =
        "SELECT number FROM announcements WHERE expires < ? AND number < (SELECT MAX(number) FROM announcements)"
    /// A push that was never sent is as old as its first announcement. It takes the cutoff twice.
    private static let isOldPush = "due IS NULL AND (sent < ? OR sent IS NULL AND first IN (\(selectOldAnnouncements)))"

    let connection: Connection

    /// The installs whose whereabouts were reported before a time.
    func installsWithWhereabouts(from cutoff: Date) throws -> [Int] {
        try connection.numbers("SELECT number FROM installs WHERE whereabouts IS NOT NULL AND seen < ?", [cutoff])
    }

    func deleteWhereabouts(of install: Int, ifOlderThan cutoff: Date) throws {
        try connection.execute("UPDATE installs SET whereabouts = NULL WHERE number = ? AND seen < ?", install, cutoff)
    }

    func installs(silentSince cutoff: Date) throws -> [Int] {
        try connection.numbers("SELECT number FROM installs WHERE seen < ?", [cutoff])
    }

    func isInstall(_ install: Int, silentSince cutoff: Date) throws -> Bool {
        try connection.hasRow("SELECT 1 FROM installs WHERE number = ? AND seen < ?", [install, cutoff])
    }

    func installsWithPushes(olderThan cutoff: Date) throws -> [Int] {
        try connection.numbers("SELECT DISTINCT install FROM pushes WHERE \(Self.isOldPush)", [cutoff, cutoff])
    }

    func deletePushes(of install: Int, olderThan cutoff: Date) throws {
        try connection.execute("DELETE FROM pushes WHERE install = ? AND \(Self.isOldPush)", install, cutoff, cutoff)
    }

    func deleteAnnouncements(olderThan cutoff: Date) throws {
        try connection.execute("DELETE FROM announcements WHERE number IN (\(Self.selectOldAnnouncements))", cutoff)
    }
}

extension Connection {
    var retention: RetentionStore { RetentionStore(connection: self) }
}
