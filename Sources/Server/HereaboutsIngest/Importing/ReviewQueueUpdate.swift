import HereaboutsImport
import HereaboutsStories

/// Brings one story's rows in the review queue into line with an import that has just stored it.
///
/// The *review queue* holds the imported rows that cannot go on the map until the geocoder or a person has found their
/// position. A row is *open* until a person has settled it. Its `doubt` is `blank` if it gave no location at all, and
/// `waiting` if its address is still to be looked up.
///
/// A story's *own place* is the one that came with its text. A separate spreadsheet may give it other places. An import
/// is *authoritative* for a place if it may remove that place by no longer giving it.
struct ReviewQueueUpdate {
    let edit: EditTransaction
    let imported: ImportedStory
    /// The story before the import. Nil if it is new.
    let stored: StoryRecord?
    /// Whether this is the scheduled fetch of a followed feed or site. A geocoder may ask that such work go slower.
    let isScheduled: Bool

    /// - Parameters:
    ///   - earlier: The story's rows that are in the queue already.
    ///   - new: The rows that this import would queue for the story.
    ///   - sparedPlaceIDs: Places from other spreadsheets. Their rows stay in the queue though `new` lacks them.
    func replace(_ earlier: [ReviewRow], with new: [PlaceLocator.RowToQueue], sparing sparedPlaceIDs: Set<String>)
        throws
    {
        if earlier.isEmpty, new.isEmpty { return }
        let wantedIDs = sparedPlaceIDs.union(new.map(\.row.placeID))
        for row in earlier where isObsolete(row, wantedIDs: wantedIDs) {
            if try !isStillWantedByEditor(row) { try edit.removeFromReview(row) }
        }

        // An article's feed may give no location for it at every fetch. That needs no review while a spreadsheet's rows
        // for the article are waiting in the queue.
        let hasOpenRowsOfSheet = earlier.contains { !$0.isStorysOwnPlace && $0.state == .open }
        let skipsBlankRows = stored != nil && !imported.isAuthoritativeForOtherPlaces && hasOpenRowsOfSheet
        // If the story is new, all the earlier rows were removed above, so there are none to compare with.
        let earlierByPlaceID = stored == nil ? [:] : earlier.byPlaceID
        for entry in new {
            if skipsBlankRows, entry.row.doubt == .blank { continue }
            if let same = earlierByPlaceID[entry.row.placeID], addsNothing(entry.row, to: same) { continue }
            try queue(entry)
        }
    }

    /// A story that an editor sent to the queue stays there until it has a place. Its row is from no file, and so has no
    /// number.
    private func isStillWantedByEditor(_ row: ReviewRow) throws -> Bool {
        guard stored != nil, row.rowNumber == 0 else { return false }
        return try edit.connection.stories.record(id: row.storyID)?.story.places.isEmpty == true
    }

    private func isObsolete(_ row: ReviewRow, wantedIDs: Set<String>) -> Bool {
        // If the story is new, any rows under its id are left over from a deleted story that had the same id.
        if stored == nil { return true }
        guard row.state == .open, !wantedIDs.contains(row.placeID) else { return false }
        // A file removes only the rows that it is the source of. For example, a feed is not the source of rows that a
        // spreadsheet added to one of its articles. But any import may remove a blank row for the story's own place,
        // since such a row holds no location to lose.
        return row.isStorysOwnPlace
            ? imported.isAuthoritativeForOwnPlace || row.doubt == .blank : imported.isAuthoritativeForOtherPlaces
    }

    /// Whether a row says the same as the queue's earlier one. A row does add something if it asks for its story to be
    /// published once it is placed, and the earlier row is still open and does not ask for that. So does
    /// an open row that has moved among its story's rows.
    private func addsNothing(_ row: ReviewRow, to earlier: ReviewRow) -> Bool {
        let newlyPublishes = earlier.state == .open && row.publishesWhenPlaced && !earlier.publishesWhenPlaced
        let hasMoved = earlier.state == .open && earlier.placeJSON != row.placeJSON
        return earlier.givesSamePlace(as: row) && !newlyPublishes && !hasMoved
    }

    private func queue(_ entry: PlaceLocator.RowToQueue) throws {
        // The story's earlier state goes into the history even if only its rows change, so that an undo finds it.
        if let stored { try edit.recordHistory(of: stored.id, as: stored) }
        try edit.putInReview(entry.row)
        if let address = entry.address, entry.row.doubt == .waiting {
            // A row's `subject` is its address in normalised form.
            try edit.connection.geocodes.queue(address, as: entry.row.subject, isScheduled: isScheduled, at: edit.now)
        }
    }
}
