import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore

/// The changes of one transaction. They share a revision, which is taken only if something does change.
package final class Edit {
    package enum Outcome {
        case created, changed, unchanged
    }

    package let connection: Connection
    let now: Date
    /// How the history will list it.
    var label: Change.Label
    package private(set) var takenRevision: Int?
    private var changedTiles: Set<Int> = []
    var knownAreas: [NoAlertArea]?

    fileprivate init(_ connection: Connection, at now: Date, as label: Change.Label) {
        (self.connection, self.now, self.label) = (connection, now, label)
    }

    var areas: [NoAlertArea] {
        get throws {
            knownAreas = try knownAreas ?? connection.areas()
            return knownAreas ?? []
        }
    }

    /// A person's edit. Throws a `FieldError`, having written nothing, if the story passes a limit.
    ///
    /// - Parameter status: Nil keeps a story's status, and makes a new one a draft.
    @discardableResult
    package func save(_ story: Story, as status: StoryRecord.Status?, owner: String = "") throws -> Outcome {
        let old = try connection.story(story.id)
        var origin = old?.origin ?? StoryRecord.Origin(owner: owner)
        // What the source said is kept, so that the next import can tell its corrections from this edit.
        if !origin.source.isEmpty { origin.baseline = origin.baseline ?? old?.document }
        return try write(
            EncodedStory(story, as: status ?? old?.status ?? .draft, avoiding: areas), over: old, origin: origin)
    }

    @discardableResult
    func write(_ new: EncodedStory, over old: StoryRecord?, origin: StoryRecord.Origin, updated: Date? = nil) throws
        -> Outcome
    {
        let (story, baseline) = (new.story, origin.baseline == new.document ? nil : origin.baseline)
        if let old, old.status == new.status, old.document.utf8.elementsEqual(new.document.utf8) {
            if (old.origin.source, old.origin.baseline) != (origin.source, baseline) {
                try connection.execute(
                    "UPDATE stories SET source = ?, baseline = ? WHERE id = ?", origin.source, baseline, story.id)
            }
            return .unchanged
        }
        let revision = try revision()
        // An import's own stories are known by their batch, which saves a row each.
        if old != nil || origin.batch != revision { try remember(story.id, as: old) }
        if let old { try remove(old) }
        let times = [story.published, story.schedule.start, story.schedule.end].map { $0?.timeIntervalSince1970 }
        try connection.execute(
            "INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", story.id,
            new.status.rawValue,
            revision, (updated ?? now).timeIntervalSince1970, origin.batch, origin.owner, origin.source, times[0],
            times[1], times[2],
            new.extent?.south, new.extent?.north, new.extent?.west, new.extent?.east, new.pins, list(new),
            new.categories,
            story.link?.absoluteString, new.search, new.document, baseline)
        try follow(deal: new, over: old)
        return old == nil ? .created : .changed
    }

    func delete(_ record: StoryRecord) throws {
        try remember(record.id, as: record)
        try remove(record)
        try follow(deal: nil, over: record)
    }

    /// Lists again the published stories near an area that has come, gone or changed.
    func relist(round area: Area) throws {
        var filter = StoryFilter()
        filter.require("status = 'published'")
        if let extent = Extent(round: [area.bounds]) { filter.require(extent) }
        for record in try connection.rows(
            "SELECT \(StoryRecord.columns) FROM stories WHERE \(filter.sql)", filter.values, as: StoryRecord.init)
        {
            try unlist(record.id, from: record.tiles)
            try connection.execute(
                "UPDATE stories SET tiles = ? WHERE id = ?",
                list(EncodedStory(record.story, as: .published, avoiding: areas)), record.id)
        }
    }

    /// Keeps a story as it was before this edit, for undoing it.
    func remember(_ id: String, as old: StoryRecord?) throws {
        try connection.execute(
            "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", id, revision(),
            old?.status.rawValue ?? "",
            old?.origin.batch ?? 0, old?.origin.owner ?? "", old?.origin.source ?? "", old?.document ?? "",
            old?.origin.baseline)
    }

    func revision() throws -> Int {
        if let takenRevision { return takenRevision }
        try connection.execute("UPDATE site SET revision = revision + 1")
        let revision = try connection.revision()
        takenRevision = revision
        return revision
    }

    /// Returns the tiles, as their column has them.
    func list(_ new: EncodedStory) throws -> String {
        let schedule = new.story.schedule
        for listing in new.listings {
            try connection.execute(
                "INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", listing.tile, new.story.id,
                listing.number,
                new.story.listedFrom?.timeIntervalSince1970, schedule.end?.timeIntervalSince1970,
                listing.center?.latitude,
                listing.center?.longitude, listing.head, listing.place, listing.summary)
        }
        let tiles = Set(new.listings.map(\.tile))
        changedTiles.formUnion(tiles)
        return tiles.sorted().map(String.init).joined(separator: " ")
    }

    func unlist(_ id: String, from tiles: [Int]) throws {
        for tile in tiles { try connection.execute("DELETE FROM listings WHERE tile = ? AND story_id = ?", tile, id) }
        changedTiles.formUnion(tiles)
    }

    private func remove(_ record: StoryRecord) throws {
        try connection.execute("DELETE FROM stories WHERE id = ?", record.id)
        try unlist(record.id, from: record.tiles)
    }

    fileprivate func finish() throws {
        for tile in changedTiles.sorted() {
            try connection.execute(
                "INSERT INTO tile_changes VALUES (?, ?) ON CONFLICT (tile) DO UPDATE SET revision = excluded.revision",
                tile, revision())
        }
        guard let takenRevision else { return }
        try connection.execute(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?, NULL)", takenRevision, now.timeIntervalSince1970, label.author,
            label.kind.rawValue, label.summary.printable)
    }
}

extension Database {
    package func edit<Value>(at now: Date, as label: Change.Label = Change.Label(.edit), _ body: (Edit) throws -> Value)
        throws -> Value
    {
        try write { connection in
            let edit = Edit(connection, at: now, as: label)
            let value = try body(edit)
            try edit.finish()
            return value
        }
    }
}

extension Connection {
    func revision() throws -> Int { try number("SELECT revision FROM site") }
}
