import Foundation
import HereaboutsStore
import HereaboutsText

/// Replaces a site's data with a backup's, in one transaction. Servers may be running, and show the result within a second.
///
/// The backup is first copied to a database of its own. Whatever has been taken down since the backup is taken down in
/// that copy, so that it is not public for even a moment.
package struct Restore {
    package struct Report {
        package var storyCount = 0
        /// Stories that were public in the backup, and are not now.
        package var keptDownCount = 0
        /// Accounts, keys, images, shops, trackers and followed sites that have been removed again.
        package var removalCount = 0
        /// Whether the site had data, which was saved to the file for what is replaced.
        package var didKeepReplaced = false
    }

    /// Even an exact restore keeps these, so that no reader who has left is pushed to, and nobody is signed in again.
    private static let tablesOfPhonesAndBrowsers = ["installs", "pushes", "announcements", "sessions"]

    private let copy: Database
    private let fileName: String
    private let now: Date

    /// Throws unless the file is a sound backup, from this release or an earlier one.
    ///
    /// - Parameter scratchFolder: An empty folder for the copy, which the caller removes afterwards.
    package init(backup file: String, scratchFolder: String, at now: Date) throws {
        copy = try Database.openCopy(ofBackup: file, in: scratchFolder)
        try copy.finishUpgrade(at: now)
        fileName = file.sourceName
        self.now = now
    }

    /// - Parameters:
    ///   - replacedFile: Where to save the data that is replaced.
    ///   - isExact: Also brings back what has been taken down since, as after a mistaken or hostile deletion.
    package func run(into target: Database, savingReplacedTo replacedFile: String, isExact: Bool) throws -> Report {
        try target.write { live in
            var report = Report()
            if try live.isInUse() {
                // No other write can come between this copy and the restore.
                try target.backUp(to: replacedFile)
                report.didKeepReplaced = true
            }
            try copy.edit(at: now, as: Change.Label(.restore, "Restored \(fileName)")) { edit in
                try continueNumbering(from: live, in: edit)
                try preventRepeatedPushes(in: edit.connection)
                let isSameSite = try !marks(of: live).isDisjoint(with: marks(of: edit.connection))
                if isSameSite { try keepWhatIsNoEditorsWork(of: live, in: edit.connection) }
                if !isExact { try TakedownsSinceBackup(live: live, edit: edit, isSameSite: isSameSite).apply(&report) }
                try recordVanishedStories(of: live, in: edit)
                report.storyCount = try edit.connection.number("SELECT COUNT(*) FROM stories")
            }
            _ = try copy.read { try live.replaceEveryTable(from: $0) }
            return report
        }
    }

    /// What a database shares with its own backups, and with no other site's.
    private func marks(of connection: Connection) throws -> Set<String> {
        var marks = Set(try connection.accounts().map(\.id) + connection.keys().map(\.id))
        if let firstChange = try connection.change(1) { marks.insert(firstChange.time.iso8601) }
        return marks
    }

    private func keepWhatIsNoEditorsWork(of live: Connection, in copy: Connection) throws {
        for table in Self.tablesOfPhonesAndBrowsers { try copy.replaceTable(table, from: live) }
        // The backup's time would look like a leap of the clock.
        try live.forEach("SELECT clock, retention_resumes FROM site") { row in
            try copy.execute("UPDATE site SET clock = ?, retention_resumes = ?", values: row.cells)
        }
    }

    /// Revisions go on rising, so that running servers read every tile again and forms that are open are seen to be stale.
    private func continueNumbering(from live: Connection, in edit: Edit) throws {
        try edit.connection.execute("UPDATE site SET revision = ?", max(live.revision(), edit.connection.revision()))
        let revision = try edit.revision()
        try edit.connection.execute("UPDATE site SET config_version = ?, settings_version = ?", revision, revision)
        for connection in [live, edit.connection] {
            edit.changedTiles.formUnion(try connection.rows("SELECT tile FROM tile_changes") { $0.int(0) })
        }
    }

    /// What was waiting when the backup was made has been sent since, or is too late to send.
    private func preventRepeatedPushes(in connection: Connection) throws {
        try connection.execute(
            "UPDATE deals SET due = NULL, is_announced = 1 WHERE due <= ?", now.timeIntervalSince1970)
        try connection.execute(
            "UPDATE pushes SET state = ?, due = NULL WHERE due IS NOT NULL", PushState.unknown.rawValue)
        try connection.execute("DELETE FROM deliveries")
    }

    /// Phones must clear the alerts of stories that are listed now and will not be.
    private func recordVanishedStories(of live: Connection, in edit: Edit) throws {
        let listed = try live.rows("SELECT id FROM stories WHERE tiles <> ''") { $0.text(0) }
        for id in try listed + live.takedowns() where try edit.connection.story(id)?.tiles.isEmpty ?? true {
            try edit.recordTakedown(of: id)
        }
    }
}
