import HereaboutsGeo
import HereaboutsImport
import HereaboutsModel
import HereaboutsStories
import HereaboutsText

/// Finds positions for the rows of one imported story that have none, or a doubtful one. It uses what people and the
/// geocoder have said before, and lists the rest for the review queue.
///
/// - A *pending* place is one that has no trusted position yet.
/// - A row's *doubt* is the reason why it is not on the map yet, such as an address that was not found. The doubt
///   `waiting` means that the geocoder has not been asked yet, and `blank` that the row gave no location at all.
/// - A row's *subject* is its address in normalised form.
/// - A row is *dismissed* if an editor has chosen to leave it out.
struct PlaceLocator {
    /// A row that is to be in the review queue.
    struct RowToQueue {
        let row: ReviewRow
        /// What the geocoder is to be asked. Nil if the row has no address.
        let address: Address?
    }

    /// The rows that could not be located, and how the import's report counts them.
    struct Result {
        var toQueue: [RowToQueue] = []
        var problems: [RowProblem] = []
        /// How many rows wait for the geocoder.
        var waitingCount = 0
        /// How many rows wait for a person.
        var reviewCount = 0
        /// How many rows an editor has left out, or whose places an editor has removed from the story.
        var dismissedCount = 0
    }

    /// The report's note on a row whose file gives another position than the one that an editor chose.
    static let keptPinNote = "its position differs from where an editor put the pin, which stays"

    private let importer: StoryImporter
    /// The story's rows in the review queue from earlier imports, settled or not.
    private let earlierRowsByPlaceID: [String: ReviewRow]
    private let versions: EarlierVersions?
    private let blankedIDs: Set<String>
    private let removedIDs: Set<String>
    private let publishesWhenPlaced: Bool

    /// - Parameters:
    ///   - versions: The stored story, and what its source last said. Nil if the site has never had the story.
    ///   - blankedIDs: The places whose location the source once gave and has now left blank. They go to review
    ///     even if the stored story has a position for them.
    ///   - removedIDs: The places that an editor took out, which are not looked for again.
    ///   - publishesWhenPlaced: Whether the story is to be published once it has a place. Each queued row records this.
    init(
        importer: StoryImporter, reviewRows: [ReviewRow], versions: EarlierVersions?, blankedIDs: Set<String>,
        removedIDs: Set<String>, publishesWhenPlaced: Bool
    ) {
        self.importer = importer
        self.versions = versions
        self.blankedIDs = blankedIDs
        self.removedIDs = removedIDs
        self.publishesWhenPlaced = publishesWhenPlaced
        earlierRowsByPlaceID = reviewRows.byPlaceID
    }

    /// Moves each pending place that can be located into the story itself.
    func locatePlaces(of imported: inout ImportedStory) throws -> Result {
        try keepPinsPlacedInReview(&imported)
        var result = Result()
        var stillPending: [ImportedStory.PendingPlace] = []
        let rowOrder = imported.placeIDsInRowOrder
        // A story's only place needs no index.
        let indicesByID = rowOrder.count > 1 ? Dictionary(zip(rowOrder, 0...)) { first, _ in first } : [:]
        for pending in imported.pendingPlaces {
            var row = ReviewRow(
                pending, at: indicesByID[pending.place.id], ofStory: imported.story.id,
                publishesWhenPlaced: publishesWhenPlaced)
            if let point = try knownPosition(of: &row, hasAddress: pending.address != nil) {
                imported.story.places.append(try row.place(at: point))
            } else {
                stillPending.append(pending)
                add(row, address: pending.address, to: &result)
            }
        }
        imported.pendingPlaces = stillPending
        imported.story.places = imported.story.places.ordered(by: rowOrder)
        return result
    }

    /// A place that a person has put on the map stays there, even if its row now has a position.
    private func keepPinsPlacedInReview(_ imported: inout ImportedStory) throws {
        for (index, place) in imported.story.places.enumerated() {
            guard let earlier = earlierRowsByPlaceID[place.id], let pin = earlier.positionPlacedByHand else { continue }
            imported.story.places[index].area = try earlier.place(at: pin).area

            let center = place.area.bounds.center
            // `givenPosition` is what the file said when the row was queued, which the editor has already overruled.
            let hasFileChangedPosition = earlier.givenPosition != center
            let isAwayFromPin = pin.distance(to: center) > sameSpotMeters
            if hasFileChangedPosition, isAwayFromPin { imported.addNote(Self.keptPinNote) }
        }
    }

    /// Where a person or the geocoder has put a row. Nil if neither has, or if the row was dismissed. If the geocoder
    /// is in doubt, the row takes on that doubt.
    private func knownPosition(of row: inout ReviewRow, hasAddress: Bool) throws -> Coordinate? {
        let connection = importer.connection
        var earlier = earlierRowsByPlaceID[row.placeID]
        // What a person decided was for the address that the row had then.
        if row.doubt == .waiting, earlier?.subject != row.subject { earlier = nil }
        let wasDismissed = earlier?.state == .dismissed

        var position = earlier?.positionPlacedByHand
        if position == nil, hasAddress { position = try connection.reviewRows.positionPlacedByHand(for: row.subject) }

        if row.doubt == .waiting, let answer = try connection.geocodes.answer(about: row.subject) {
            // The expectedRegion is the area in which the site's addresses are expected to be.
            switch answer.verdict(in: importer.expectedRegion) {
            case .doubtful(.noAnswer) where !importer.isScheduled && !wasDismissed:
                // When a person imports an address again, the geocoder gets another chance at it. The scheduled fetch
                // of a feed does not count. `edit` is nil in a dry run.
                try importer.edit?.connection.geocodes.requeue(row.subject, at: importer.gate.now)
            case .doubtful(let doubt):
                row.doubt = doubt
            case .found(let found):
                position = position ?? found
            }
        }
        return wasDismissed ? nil : position
    }

    /// Adds a row that could not be located to the result's rows and counts, as far as it belongs in them.
    private func add(_ row: ReviewRow, address: Address?, to result: inout Result) {
        if removedIDs.contains(row.placeID) {
            result.dismissedCount += 1
            return
        }
        if needsNoReview(row) { return }
        result.toQueue.append(RowToQueue(row: row, address: address))

        // A dismissed row that gives the same location as before is not reported again. It may be in `toQueue` all the
        // same, since `ReviewQueueUpdate` skips a row that adds nothing to the earlier one.
        if let earlier = earlierRowsByPlaceID[row.placeID], earlier.state == .dismissed, earlier.givesSamePlace(as: row)
        {
            result.dismissedCount += 1
            return
        }
        // One row may give several points, and is counted only for its first.
        if !row.placeID.isIDOfExtraPoint {
            if row.doubt == .waiting { result.waitingCount += 1 } else { result.reviewCount += 1 }
        }
        result.problems.append(RowProblem(.review, InputError(file: row.file, row: row.rowNumber, row.explanation)))
    }

    /// Whether the stored story has what the row lacks, from an editor or from another file.
    private func needsNoReview(_ row: ReviewRow) -> Bool {
        guard let versions, !blankedIDs.contains(row.placeID) else { return false }
        if versions.wasPlacedByEditor(row.placeID) { return true }
        guard row.doubt == .blank else { return false }
        let places = versions.current.places
        // An article that came with no location has a blank row under the story's own id, which any place makes good.
        // Another row needs the place with its id.
        return row.isStorysOwnPlace ? !places.isEmpty : places.contains { $0.id == row.placeID }
    }
}
