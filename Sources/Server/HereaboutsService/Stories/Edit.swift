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
    private let now: Date
    private var taken: Int?
    private var changedTiles: Set<Int> = []

    fileprivate init(_ connection: Connection, at now: Date) {
        (self.connection, self.now) = (connection, now)
    }

    /// Throws a `FieldError`, having written nothing, if the story passes a limit.
    ///
    /// - Parameter status: Nil keeps a story's status, and makes a new one a draft.
    @discardableResult
    package func save(_ story: Story, as status: StoryRecord.Status?, updated: Date? = nil) throws -> Outcome {
        try story.checkLimits()
        let (old, document) = (try connection.story(story.id), story.json.line)
        let status = status ?? old?.status ?? .draft
        if let old, old.status == status, old.document.utf8.elementsEqual(document.utf8) { return .unchanged }
        guard status != .published || !story.places.isEmpty else {
            throw FieldError("a published story needs a place", field: "places")
        }
        let listings = status == .published ? try Listing.all(of: story) : []
        let tiles = Set(listings.map(\.tile))
        if let old { try delete(old) }
        let words =
            [story.id, story.title, story.blurb, story.publisher ?? ""] + story.categories
            + story.places.compactMap(\.title)
        try connection.execute(
            "INSERT INTO stories VALUES (?, ?, ?, ?, ?, ?, ?)", story.id, status.rawValue, revision(),
            (updated ?? now).timeIntervalSince1970,
            words.joined(separator: " ").searchable, tiles.sorted().map(String.init).joined(separator: " "), document)
        for listing in listings {
            try connection.execute(
                "INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", listing.tile, story.id, listing.number,
                story.schedule.start?.timeIntervalSince1970, story.schedule.end?.timeIntervalSince1970,
                listing.center?.latitude,
                listing.center?.longitude, listing.head, listing.place, listing.summary)
        }
        changedTiles.formUnion(tiles)
        return old == nil ? .created : .changed
    }

    func delete(_ record: StoryRecord) throws {
        try connection.execute("DELETE FROM stories WHERE id = ?", record.id)
        for tile in record.tiles {
            try connection.execute("DELETE FROM listings WHERE tile = ? AND story_id = ?", tile, record.id)
        }
        changedTiles.formUnion(record.tiles)
    }

    func revision() throws -> Int {
        if let taken { return taken }
        try connection.execute("UPDATE site SET revision = revision + 1")
        let revision = try connection.revision()
        taken = revision
        return revision
    }

    fileprivate func finish() throws {
        for tile in changedTiles.sorted() {
            try connection.execute(
                "INSERT INTO tile_changes VALUES (?, ?) ON CONFLICT (tile) DO UPDATE SET revision = excluded.revision",
                tile, revision())
        }
    }
}

extension Database {
    package func edit<Value>(at now: Date, _ body: (Edit) throws -> Value) throws -> Value {
        try write { connection in
            let edit = Edit(connection, at: now)
            let value = try body(edit)
            try edit.finish()
            return value
        }
    }
}

extension Connection {
    func revision() throws -> Int { try rows("SELECT revision FROM site") { $0.int(0) }.first ?? 0 }
}
