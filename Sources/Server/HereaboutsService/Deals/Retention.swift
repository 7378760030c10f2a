import Foundation
import HereaboutsStore

extension Database {
    /// Deletes the installs, whereabouts and pushes that have passed their limits.
    ///
    /// After a leap of the clock only whereabouts go, since losing those early harms nobody.
    func forgetWhatIsOld(at now: Date) throws {
        let ago = { (seconds: Double) in now.timeIntervalSince1970 - seconds }
        let (gone, stale, week) = (ago(Install.retentionSeconds), ago(Install.whereaboutsSeconds), ago(7 * 86_400))
        try sweep("SELECT number FROM installs WHERE whereabouts IS NOT NULL AND seen < ?", [stale]) {
            try $0.execute("UPDATE installs SET whereabouts = NULL WHERE number = ? AND seen < ?", $1, stale)
        }
        guard try !read({ try $0.isRetentionPaused(at: now) }) else { return }
        try sweep("SELECT number FROM installs WHERE seen < ?", [gone]) { connection, number in
            guard try connection.number("SELECT 1 FROM installs WHERE number = ? AND seen < ?", [number, gone]) > 0
            else { return }
            try connection.removeInstall(number)
        }
        // The newest announcement stays, so that its number is never used again.
        let old =
            "SELECT number FROM announcements WHERE expires < ? AND number < (SELECT MAX(number) FROM announcements)"
        let isOld = "due IS NULL AND (sent < ? OR sent IS NULL AND first IN (\(old)))"
        try sweep("SELECT DISTINCT install FROM pushes WHERE \(isOld)", [week, week]) {
            try $0.execute("DELETE FROM pushes WHERE install = ? AND \(isOld)", $1, week, week)
        }
        _ = try write { try $0.execute("DELETE FROM announcements WHERE number IN (\(old))", week) }
    }

    /// The search takes seconds among millions, so it holds no lock, and other writers get their turn between batches.
    private func sweep(
        _ search: String, _ values: [(any SQLValue)?], _ forget: (Connection, _ install: Int) throws -> Void
    ) throws {
        let installs = try read { try $0.rows(search, values) { $0.int(0) } }
        for batch in installs.indices.chunked(by: 500) {
            try write(.urgent) { for install in installs[batch] { try forget($0, install) } }
        }
    }
}
