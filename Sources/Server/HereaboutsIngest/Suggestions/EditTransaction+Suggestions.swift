import HereaboutsGeo
import HereaboutsModel
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

// What an editor can do to many posts at once. Each method returns a count of stories for each reason why it left them,
// or left them unpublished.
extension EditTransaction {
    /// Places each sure post that a filter finds at its best suggestion. It teaches no name, since nobody has looked.
    ///
    /// - Parameters:
    ///   - expectedCount: How many sure posts the editor was shown. The change is refused if there are more or fewer.
    ///   - isPublishing: Whether to publish the drafts although their import did not ask for that.
    package func acceptSureSuggestions(search: String, expectedCount: Int, isPublishing: Bool) throws -> [String: Int] {
        let rows = try openRows(matching: ReviewFilter(finding: .sure, search: search), expectedCount: expectedCount)
        var countsByReason: [String: Int] = [:]
        var acceptedCount = 0
        for row in rows {
            do {
                let reasonNotPublished = try acceptBestSuggestion(for: row, isPublishing: isPublishing)
                acceptedCount += 1
                if let reasonNotPublished {
                    countsByReason["it is placed and stays a draft, since \(reasonNotPublished)", default: 0] += 1
                }
            } catch let error as FieldError {
                countsByReason[error.description, default: 0] += 1
            }
        }
        historyLabel.summary = "Accepted \(acceptedCount) sure \(acceptedCount == 1 ? "suggestion" : "suggestions")"
        return countsByReason
    }

    /// Puts stories that have no place into the review queue, where they get suggestions.
    package func sendToReview(_ selection: BulkEdit.Selection) throws -> [String: Int] {
        var countsByReason: [String: Int] = [:]
        var sentCount = 0
        for id in try selection.ids(in: connection) {
            guard let record = try connection.stories.record(id: id) else { continue }
            if let reason = try reasonNotToReview(record) {
                countsByReason[reason, default: 0] += 1
            } else {
                try putInReview(ReviewRow(unplaced: record))
                sentCount += 1
            }
        }
        historyLabel.summary = "Sent \(sentCount) \(sentCount == 1 ? "story" : "stories") to Review"
        return countsByReason
    }

    /// Throws a `FieldError`, having written nothing, if the suggestion may not be accepted in bulk.
    ///
    /// - Returns: The reason why the story could not be published. Nil if it was published, or was not meant to be.
    private func acceptBestSuggestion(for row: ReviewRow, isPublishing: Bool) throws -> String? {
        guard let post = try connection.posts.post(id: row.storyID), let best = post.suggestions.first, !post.isStale
        else { throw FieldError("it is being searched again. Try once more in a moment") }
        let record = try connection.stories.existingRecord(id: row.storyID)
        let sensitiveCategories = try gate.sensitiveCategories
        if let objection = try BulkObjection(to: best, for: post, record, sensitiveCategories: sensitiveCategories) {
            throw FieldError("it must be accepted by itself, since \(objection.rawValue)")
        }

        // A draft that was written here may be unfinished, or a contributor's, so no bulk accept publishes it.
        let isHeldBack = isPublishing && !record.origin.isImported
        let area = try best.area
        let reasonNotPublished = try place(
            row, at: area.bounds.center, covering: area, by: .person(.placedAlone),
            isPublishing: isPublishing && !isHeldBack)
        return isHeldBack ? "it was written here and not imported" : reasonNotPublished
    }

    private func reasonNotToReview(_ record: StoryRecord) throws -> String? {
        if record.status == .withdrawn { return "it is withdrawn" }
        if try !record.story.places.isEmpty { return "it has a place" }
        return try connection.reviewRows.openCount(ofStory: record.id) > 0 ? "it is in Review already" : nil
    }
}

extension ReviewRow {
    /// Makes an open row for a stored story that has no place. It has no row number, and publishes nothing by itself.
    fileprivate init(unplaced record: StoryRecord) {
        let placeholder = Place(id: record.id, latitude: 0, longitude: 0)
        self.init(
            storyID: record.id, placeID: record.id, state: .open, doubt: .blank,
            subject: Self.subject(ofPlace: record.id, ofStory: record.id), address: "",
            placeJSON: placeholder.json.serialized, givenPosition: nil, positionPlacedByHand: nil,
            file: record.origin.isImported ? record.origin.source : "Written here", rowNumber: 0,
            publishesWhenPlaced: false)
    }
}
