import Foundation
import HereaboutsStore

/// Repeats, in the copy of a backup, every takedown that the live database has seen since.
struct TakedownsSinceBackup {
    /// No backup knows better than the site who may use it now.
    private static let tablesOfAccess = ["accounts", "api_keys", "invitations"]

    let live: Connection
    /// An edit of the copy.
    let edit: Edit
    /// False if the live database was begun afresh, as after the loss of a machine.
    let isSameSite: Bool

    private var backup: Connection { edit.connection }

    func apply(_ report: inout Restore.Report) throws {
        let wasPublished = Set(try backup.rows("SELECT id FROM stories WHERE status = 'published'") { $0.text(0) })
        try keepAlertsLimited()
        try keepSettingsStrict()
        report.removalCount = try repeatRemovals()
        try keepStoriesDown()
        if isSameSite { report.removalCount += try keepAccess() }
        let isPublished = try backup.rows("SELECT id FROM stories WHERE status = 'published'") { $0.text(0) }
        report.keptDownCount = wasPublished.subtracting(isPublished).count
    }

    /// Alerts that are off stay off. No-alert areas are added, and none is taken away.
    private func keepAlertsLimited() throws {
        if try !live.config().config.alertsEnabled {
            try edit.save(backup.config().config.updated(with: ["alerts_enabled": false]))
        }
        for area in try live.areas() { try edit.setArea(area.place.id, to: area) }
    }

    /// Sensitive categories are added, and none is taken away. No other host is reached that the site has stopped using.
    private func keepSettingsStrict() throws {
        // The defaults of a new database are nobody's choice.
        guard try isSameSite || live.settingsVersion() > 0 else { return }
        let current = try live.settings()
        var settings = try backup.settings()
        settings.sensitiveCategories += current.sensitiveCategories.filter {
            !settings.sensitiveCategories.contains($0)
        }
        settings.allowsPrivateFetches = settings.allowsPrivateFetches && current.allowsPrivateFetches
        if isSameSite { settings.useOutsideServices(of: current) }
        try edit.save(settings)
    }

    /// Returns how many of the backup's keys have been revoked since.
    private func keepAccess() throws -> Int {
        let working = Set(try backup.keys().filter { $0.revoked == nil }.map(\.id))
        for table in Self.tablesOfAccess { try backup.replaceTable(table, from: live) }
        for shop in try live.shops() {
            guard var restored = try backup.shop(shop.story.id) else { continue }
            restored.owner = shop.owner
            try edit.setShop(shop.story.id, to: restored)
        }
        return try live.keys().count { $0.revoked != nil && working.contains($0.id) }
    }

    /// Returns how many of them the backup still had.
    private func repeatRemovals() throws -> Int {
        try live.removals().count { removal in
            let wasThere = try remove(removal)
            try backup.recordRemoval(of: removal.kind, id: removal.id)
            return wasThere
        }
    }

    private func remove(_ removal: Removal) throws -> Bool {
        switch removal.kind {
        case .follow: return try backup.removeFollow(removal.id)
        case .image: return try edit.deleteImage(named: removal.id)
        case .tracker: return try backup.removeTracker(named: removal.id)
        case .account:
            let wasThere = try backup.accounts().contains { $0.id == removal.id }
            try backup.removeAccount(removal.id)
            return wasThere
        case .shop:
            let wasThere = try backup.shop(removal.id) != nil
            try edit.setShop(removal.id, to: nil)
            return wasThere
        }
    }

    private func keepStoriesDown() throws {
        let ids = try backup.rows("SELECT id FROM stories") { $0.text(0) }
        for id in ids {
            guard let record = try backup.story(id) else { continue }
            if let current = try live.story(id) {
                if try isNewerThanBackup(current.version) { try keepDown(record, asIn: StoryVersion(current)) }
            } else if let deleted = try lastVersionIfDeletedSince(id) {
                try keepDown(record, asIn: deleted)
            }
        }
        // A story that the backup lacks will be imported again, and what editors did to it must still count then.
        var guarded = StoryFilter()
        guarded.require("safeguards IS NOT NULL")
        for record in try live.stories(guarded) where try backup.story(record.id) == nil {
            try edit.recordDeletion(of: record, isTakedown: false)
        }
        try live.forEach("SELECT \(DeletedStory.columns) FROM deleted_stories") { row in
            guard try backup.story(row.text(0)) == nil else { return }
            try backup.execute(
                "INSERT INTO deleted_stories (\(DeletedStory.columns)) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                values: row.cells)
        }
    }

    /// Whether a change to the live database is one that the backup has not seen.
    private func isNewerThanBackup(_ revision: Int) throws -> Bool {
        guard let own = try backup.change(revision), let change = try live.change(revision) else { return true }
        return own.time != change.time || own.label.summary != change.label.summary
    }

    /// A deleted story counts as withdrawn, so that the backup's copy is kept but not published.
    private func lastVersionIfDeletedSince(_ id: String) throws -> StoryVersion? {
        let last = try live.history(of: id, from: 0).last { try isNewerThanBackup($0.revision) && $0.before != nil }
        let deleted = try live.deletedStory(id)
        guard let story = last?.before?.story ?? deleted?.story else { return nil }
        var safeguards = last?.before?.safeguards ?? deleted?.safeguards ?? Safeguards()
        // With no such history, it went with the restore of an older backup, and its record says whether it was down before.
        if last != nil { safeguards.wasTakenDown = true }
        let status: StoryRecord.Status = safeguards.wasTakenDown ? .withdrawn : .published
        return StoryVersion(story: story, status: status, origin: StoryRecord.Origin(), safeguards: safeguards)
    }

    /// The story keeps the backup's text, which is what a restore is for. If that has anything that was taken down since,
    /// it becomes a draft.
    private func keepDown(_ record: StoryRecord, asIn current: StoryVersion) throws {
        let restored = try StoryVersion(record)
        let takedowns = LaterTakedowns(from: restored, to: current)
        let story = takedowns.limitsApplied(to: restored.story, sensitiveCategories: try edit.gate.sensitiveCategories)
        var safeguards = takedowns.added(to: restored.safeguards)
        safeguards.wasTakenDown = safeguards.wasTakenDown || current.safeguards.wasTakenDown

        // The gate keeps a draft's note up to date, but gives none to a draft that has none.
        safeguards.note = current.safeguards.note ?? safeguards.note

        var origin = record.origin
        if !origin.source.isEmpty { origin.baseline = origin.baseline ?? record.document }
        let isDownNow = current.status == .withdrawn || current.status == .draft && restored.status == .published
        try edit.write(
            story, as: isDownNow ? current.status : restored.status, by: .rollback, over: record, origin: origin,
            safeguards: safeguards)
    }
}
