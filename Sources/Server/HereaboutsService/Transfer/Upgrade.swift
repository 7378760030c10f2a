import Foundation
import HereaboutsGeo
import HereaboutsStore

extension Database {
    /// Finishes the migration from schema 1, by checking its stories under the present rules. It does nothing a second time.
    ///
    /// - Returns: What an operator should be told, in sentences.
    @discardableResult
    package func finishUpgrade(at now: Date) throws -> [String] {
        guard try read({ try $0.needsUpgrade() }) else { return [] }
        let label = Change.Label(.settings, "Checked the stories of an earlier release", by: "the upgrade")
        defer { enableShrinking() }
        return try edit(at: now, as: label, priority: .urgent) { edit in
            // Another node may have been first.
            guard try edit.connection.needsUpgrade() else { return [] }
            return try Schema1Upgrade(edit: edit).run()
        }
    }
}

extension Connection {
    fileprivate func needsUpgrade() throws -> Bool { try number("SELECT needs_upgrade FROM site") != 0 }
}

extension SiteSettings {
    mutating func upgradeFromFirstRelease() {
        // A blank address meant the public server.
        if geocoder == .nominatim, geocoderURL.isEmpty { geocoderURL = "https://" + Nominatim.publicHost }
        // Release 0.1.0 stored OpenStreetMap's map as a default, so its being there is no admin's choice.
        if mapTiles == "https://tile.openstreetmap.org/{z}/{x}/{y}.png" { mapTiles = "" }
    }
}

/// Schema 1 stored no safeguards. This works them out from the history.
private struct Schema1Upgrade {
    let edit: Edit

    private var connection: Connection { edit.connection }

    func run() throws -> [String] {
        var notes: [String] = []
        var settings = try connection.settings()
        settings.upgradeFromFirstRelease()
        try edit.save(settings)
        if settings.mapTiles.isEmpty {
            notes.append("Maps have no streets until an admin chooses a base map in Settings.")
        }
        notes.append("An admin should set the site's time zone in Settings.")

        try recordEditorsDecisions()
        try recordDeletions()
        try recordApprovals()
        try stopDealsOfRemovedShops()
        let heldCount = try edit.holdSensitiveStories()
        if heldCount > 0 {
            edit.label.summary += ", and made drafts of \(heldCount) in sensitive categories"
            notes.append(
                "Stories in sensitive categories that no editor chose to publish are now drafts: \(heldCount).")
        }
        try relistWhatHasNewRules()
        if let summary = edit.silenced.summary {
            notes.append("There are now \(summary). The list of stories marks them.")
        }
        try connection.execute("UPDATE site SET needs_upgrade = 0")
        return notes
    }

    /// The stories that an editor took down, and the words and places that an editor took out.
    private func recordEditorsDecisions() throws {
        let ids = try connection.rows(
            """
            SELECT id FROM stories WHERE baseline IS NOT NULL
            OR id IN (SELECT story_id FROM history JOIN changes USING (revision) WHERE kind = 'edit')
            """
        ) { $0.text(0) }
        for id in ids {
            guard let record = try connection.story(id) else { continue }
            var safeguards = Safeguards()
            for (entry, after) in try changes(to: record) {
                guard let change = try connection.change(entry.revision), change.label.kind == .edit else { continue }
                safeguards.lastEditor = change.label.author
                if let before = entry.before, let after, try isOnePersonsEdit(entry.revision) {
                    safeguards.recordEdit(from: before.story, to: after.story)
                }
            }
            safeguards.recordEdit(from: try record.baseline, to: try record.story)
            safeguards.allowContents(of: try record.story)
            if record.status != .published, let last = try lastChangeOfStatus(of: record) {
                let wasMadeAsDraft = last.entry.before == nil && record.status == .draft
                safeguards.wasTakenDown = last.change.label.kind == .edit && !wasMadeAsDraft
            }
            try store(safeguards, for: id)
        }
    }

    private func recordDeletions() throws {
        let ids = try connection.rows(
            "SELECT DISTINCT story_id FROM history WHERE story_id NOT IN (SELECT id FROM stories)"
        ) { $0.text(0) }
        for id in ids {
            guard let last = try connection.history(of: id, from: 0).last, var version = last.before,
                let change = try connection.change(last.revision), change.label.kind == .edit
            else { continue }
            version.safeguards.wasTakenDown = true
            version.safeguards.lastEditor = change.label.author
            try edit.recordDeletion(of: version)
        }
    }

    /// A story is approved in the categories that it had when a person last saved it, by itself, as published.
    private func recordApprovals() throws {
        for id in try edit.publishedStoriesInSensitiveCategories() {
            guard let record = try connection.story(id) else { continue }
            let history = try changes(to: record)
            var safeguards = record.safeguards
            // A story with no source and no history came with an export, and was written by hand before that.
            if history.isEmpty, record.origin.source.isEmpty {
                safeguards.approvedCategories = try record.story.categories
            }
            for (entry, after) in history {
                guard let after, after.status == .published, try isOnePersonsEdit(entry.revision) else { continue }
                let wasPublishedByIt = entry.before?.status != .published
                let added = after.story.categories.filter { entry.before?.story.categories.contains($0) != true }
                safeguards.approvedCategories =
                    wasPublishedByIt ? after.story.categories : safeguards.approvedCategories + added
            }
            try store(safeguards, for: id)
        }
    }

    /// Each entry of a story's history, with the story as that change left it, which is how the next one found it.
    private func changes(to record: StoryRecord) throws -> [(entry: HistoryEntry, after: StoryVersion?)] {
        let history = try connection.history(of: record.id, from: 0)
        let versionsAfter = history.dropFirst().map(\.before) + [try StoryVersion(record)]
        return Array(zip(history, versionsAfter))
    }

    private func stopDealsOfRemovedShops() throws {
        var filter = StoryFilter()
        filter.require("status = 'published' AND id IN (SELECT story_id FROM deals)")
        for record in try connection.stories(filter) where try connection.isDealOfRemovedShop(record.id) {
            try edit.save(record.story, as: .withdrawn, by: .automatic)
        }
    }

    /// The summary of an edit to one story quotes its title, and that of a bulk edit gives a count.
    private func isOnePersonsEdit(_ revision: Int) throws -> Bool {
        guard let label = try connection.change(revision)?.label else { return false }
        return label.kind == .edit && label.summary.hasSuffix("\"")
    }

    private func lastChangeOfStatus(of record: StoryRecord) throws -> (entry: HistoryEntry, change: Change)? {
        guard
            let entry = try connection.history(of: record.id, from: 0).last(where: {
                $0.before?.status != record.status
            })
        else { return nil }
        return try connection.change(entry.revision).map { (entry, $0) }
    }

    /// Listings now say which are deals and shops, images are tied to their stories, and no-alert areas reach further.
    private func relistWhatHasNewRules() throws {
        var filter = StoryFilter()
        filter.require("(id IN (SELECT story_id FROM deals) OR document LIKE ?)", "%\(UploadedImage.pathPrefix)%")
        for record in try connection.stories(filter) { try edit.relist(record) }
        for area in try edit.gate.areas { try edit.relist(round: area.place.area) }
        try connection.execute("UPDATE listings SET is_retail = 1 WHERE story_id IN (SELECT id FROM shops)")
    }

    /// This changes nothing that the public sees, so it needs neither the gate nor a new version.
    ///
    /// The story's earlier versions get them too, so that undoing a change from before the upgrade does not lose them.
    private func store(_ safeguards: Safeguards, for id: String) throws {
        try connection.execute("UPDATE stories SET safeguards = ? WHERE id = ?", safeguards.stored, id)
        var isAfterTakedown = safeguards.wasTakenDown
        for entry in try connection.history(of: id, from: 0).reversed() {
            guard let version = entry.before else { continue }
            isAfterTakedown = isAfterTakedown && version.status != .published
            var earlier = safeguards
            earlier.wasTakenDown = isAfterTakedown
            earlier.allowContents(of: version.story)
            try connection.execute(
                "UPDATE history SET safeguards = ? WHERE story_id = ? AND revision = ?", earlier.stored, id,
                entry.revision)
        }
    }
}
