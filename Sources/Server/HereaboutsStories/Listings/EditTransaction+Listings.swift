import HereaboutsModel
import HereaboutsWire

// Keeps the rows that make a story public in step with it: its listings, the uploads that it uses, and the record that
// it has been taken down.
//
// A *tile* is one square of the map's grid, by which phones download stories. A *listing* is one published place in one
// tile, and a story is *listed* while it has any. A place that reaches into a no-alert area, such as a school, is
// *silenced*, and gets no listing.
extension EditTransaction {
    /// How many of the latest takedowns are kept. When a site is too large for phones to download whole, they learn of
    /// takedowns from a list in the small config file that they fetch. Each takedown adds about 18 bytes to that file.
    private static let mostTakedowns = 500

    /// Writes a story's listings again under the present no-alert areas. The story itself does not change.
    package func relist(_ record: StoryRecord) throws {
        let story = try record.story
        let silencedPlaces = try gate.noAlertAreas.silencedPlaces(of: story)
        let encoded = try EncodedStory(story, as: record.status, silencing: silencedPlaces)
        let tiles = try replaceListings(of: record, with: encoded)
        try connection.stories.setTiles(of: record.id, to: tiles)
        // `silenced` collects the places to report to the change's author. One change may list a story again several
        // times, and must report its silenced places only once.
        if record.status == .published, relistedIDs.insert(record.id).inserted { silenced.add(silencedPlaces) }
    }

    /// Puts a shop into the tiles. It has the form of a story, but no row in the table of stories.
    package func list(shop: Story) throws {
        _ = try list(EncodedStory(shop, as: .published, silencing: []))
    }

    /// Takes a story or a shop out of the tiles with the given keys.
    package func unlist(_ id: String, from tiles: [Int]) throws {
        for tile in tiles { try connection.listings.delete(storyID: id, inTile: tile) }
        changedTiles.formUnion(tiles)
    }

    /// Records that a story which phones may hold is no longer listed, so that they clear its alerts.
    package func recordTakedown(of id: String) throws {
        try connection.takedowns.record(storyID: id, revision: takeRevision())
        cachedHasTakedowns = true
    }

    /// Replaces a story's listings, and returns the tiles of the new ones.
    ///
    /// - Parameters:
    ///   - old: Nil if the story is new.
    ///   - new: Nil if the story is deleted.
    @discardableResult
    func replaceListings(of old: StoryRecord?, with new: EncodedStory?) throws -> TileKeys {
        if let old {
            try unlist(old.id, from: old.tiles.keys)
            try connection.uploadUses.delete(byStory: old.id)
        }
        // A story that loses its last listing counts as taken down. The exception is a story that is scheduled for
        // later and is not yet served to phones, since no phone can have that one.
        if let new, !new.listings.isEmpty {
            try forgetTakedown(of: new.story.id)
        } else if let old, old.isListed, try old.story.hasEnteredTiles(by: now) {
            try recordTakedown(of: old.id)
        }
        guard let new else { return TileKeys([]) }
        return try list(new)
    }

    /// Tells running servers which tiles to read again, and drops the oldest takedowns.
    func finishListings() throws {
        for tile in changedTiles.sorted() { try connection.listings.markChanged(tile: tile, revision: takeRevision()) }
        // The table can have grown past its limit only if this change recorded a takedown, and then this flag is true.
        // It may also be true because of older takedowns, in which case the trimming does no harm.
        if cachedHasTakedowns == true { try connection.takedowns.keepNewest(Self.mostTakedowns) }
    }

    private func list(_ new: EncodedStory) throws -> TileKeys {
        for listing in new.listings { try connection.listings.insert(listing, of: new.story) }
        for use in new.uploadUses { try connection.uploadUses.insert(use, by: new.story) }
        let tiles = Set(new.listings.map(\.tile))
        changedTiles.formUnion(tiles)
        return TileKeys(tiles)
    }

    /// Removes any record that a story was taken down, now that it is listed again.
    private func forgetTakedown(of id: String) throws {
        // Remembering that there are none saves a large import one statement for each story.
        let hasTakedowns = try cachedHasTakedowns ?? connection.takedowns.hasAny()
        cachedHasTakedowns = hasTakedowns
        if hasTakedowns { try connection.takedowns.delete(storyID: id) }
    }
}
