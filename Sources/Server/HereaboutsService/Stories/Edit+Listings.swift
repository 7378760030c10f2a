import Foundation
import HereaboutsGeo
import HereaboutsStore

// The rows that make a story public: its listings, the images that it shows, and the record that it has been taken down.
extension Edit {
    /// The config of a large catalogue names this many takedowns, at about 18 bytes each.
    private static let mostTakedowns = 500

    /// Returns the tiles of the new listings, as the story's column has them.
    ///
    /// - Parameter new: Nil if the story is deleted.
    @discardableResult
    func replaceListings(of old: StoryRecord?, with new: EncodedStory?) throws -> String {
        if let old {
            try unlist(old.id, from: old.tiles)
            try connection.execute("DELETE FROM story_images WHERE story_id = ?", old.id)
        }
        if let new, !new.listings.isEmpty {
            try forgetTakedown(of: new.story.id)
        } else if let old, !old.tiles.isEmpty, try old.story.listedFrom ?? now <= now {
            try recordTakedown(of: old.id)
        }
        return try new.map(list) ?? ""
    }

    /// Writes a story's listings again under the present no-alert areas. The story itself does not change.
    func relist(_ record: StoryRecord) throws {
        let story = try record.story
        let silencedPlaces = try gate.areas.silencedPlaces(of: story)
        let encoded = try EncodedStory(story, as: record.status, silencing: silencedPlaces)
        let tiles = try replaceListings(of: record, with: encoded)
        try connection.execute("UPDATE stories SET tiles = ? WHERE id = ?", tiles, record.id)
        if record.status == .published, relistedIDs.insert(record.id).inserted { silenced.add(silencedPlaces) }
    }

    /// Returns the tiles, as their column has them.
    func list(_ new: EncodedStory) throws -> String {
        let story = new.story
        let starts = story.listedFrom?.timeIntervalSince1970
        let ends = story.schedule.end?.timeIntervalSince1970
        for listing in new.listings {
            try connection.execute(
                """
                INSERT INTO listings (tile, story_id, number, starts, ends, lat, lon, head, place, summary, is_retail)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                """,
                listing.tile, story.id, listing.number, starts, ends, listing.center?.latitude,
                listing.center?.longitude, listing.head, listing.place, listing.summary, story.kind == .story ? 0 : 1)
        }
        for (name, isListed) in new.images {
            try connection.execute(
                "INSERT INTO story_images (story_id, name, is_listed, starts, ends) VALUES (?, ?, ?, ?, ?)", story.id,
                name, isListed ? 1 : 0, starts, ends)
        }
        let tiles = Set(new.listings.map(\.tile))
        changedTiles.formUnion(tiles)
        return tiles.sorted().map(String.init).joined(separator: " ")
    }

    func unlist(_ id: String, from tiles: [Int]) throws {
        for tile in tiles { try connection.execute("DELETE FROM listings WHERE tile = ? AND story_id = ?", tile, id) }
        changedTiles.formUnion(tiles)
    }

    /// Tells running servers which tiles to read again, and drops the oldest takedowns.
    func finishListings() throws {
        for tile in changedTiles.sorted() {
            try connection.execute(
                "INSERT INTO tile_changes VALUES (?, ?) ON CONFLICT (tile) DO UPDATE SET revision = excluded.revision",
                tile, revision())
        }
        guard hasTakedowns == true else { return }
        let newest = "SELECT story_id FROM takedowns ORDER BY revision DESC, story_id DESC LIMIT ?"
        try connection.execute("DELETE FROM takedowns WHERE story_id NOT IN (\(newest))", Self.mostTakedowns)
    }

    func recordTakedown(of id: String) throws {
        try connection.execute(
            """
            INSERT INTO takedowns (story_id, revision) VALUES (?, ?)
            ON CONFLICT (story_id) DO UPDATE SET revision = excluded.revision
            """, id, revision())
        hasTakedowns = true
    }

    private func forgetTakedown(of id: String) throws {
        // Asking once saves a large import a statement for each story.
        hasTakedowns = try hasTakedowns ?? (connection.number("SELECT 1 FROM takedowns LIMIT 1") > 0)
        if hasTakedowns == true { try connection.execute("DELETE FROM takedowns WHERE story_id = ?", id) }
    }
}

extension Connection {
    /// The ids of the stories that were most lately taken down.
    func takedowns() throws -> [String] { try rows("SELECT story_id FROM takedowns") { $0.text(0) } }
}
