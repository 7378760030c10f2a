import Foundation
import HereaboutsImport
import HereaboutsModel
import HereaboutsStories
import HereaboutsText

// Withdraws the stored stories that their source has unpublished, or no longer lists.
extension StoryImporter {
    private static let unpublishedCause = "its source no longer publishes it"
    // A plug-in for a paywall or a second language can shorten a site's list. So if the missing posts are more than
    // both of these, an editor must confirm that they are gone.
    private static let mostWithdrawnUnasked = 20
    private static let largestShareWithdrawnUnasked = 0.1

    /// Returns true if a story is not to be imported, because it is unpublished or in an excluded category. Its stored
    /// version is then withdrawn.
    func withdrawIfUnwanted(_ imported: ImportedStory, stored: StoryRecord?) throws -> Bool {
        if imported.isUnpublished {
            if let stored { try withdraw(stored, because: Self.unpublishedCause) }
            return true
        }
        guard let category = imported.excludedCategory else { return false }
        // It is withdrawn only when it first moves to the category, so that an editor can publish it again.
        if let stored, try !stored.story.categories.contains(category) {
            let cause = "its category \(category.quoted) was excluded from its import"
            try withdraw(stored, because: cause, addingCategory: category)
        }
        return true
    }

    /// Withdraws the posts that a source would have listed if they were still published: any of a whole site's, and a
    /// feed's newer ones.
    ///
    /// - Parameter isConfirmed: Whether an editor has said that this is right, however many they are.
    func withdrawPostsMissing(from records: Records, isConfirmed: Bool) throws {
        // Files of one name may be any two feeds, but an address is always the same one.
        let isFeedAtAddress = records.completeSince != nil && URL(webAddress: records.file) != nil
        guard records.isWholeSite || isFeedAtAddress else { return }
        let stored = try connection.storyMatches.stories(
            ofSource: records.file.sourceName, publishedAfter: records.isWholeSite ? nil : records.completeSince)

        let missing = stored.filter { !listedPostIDs.contains($0.id) }
        let missingCount = missing.count { !$0.isWithdrawn }
        let shareLimit = Self.largestShareWithdrawnUnasked * Double(stored.count { !$0.isWithdrawn })
        let areMany = missingCount > Self.mostWithdrawnUnasked && Double(missingCount) > shareLimit
        if areMany, !isConfirmed {
            report.missing += missingCount
            let message = """
                it no longer lists \(missingCount) of its stories. So many is likelier a fault of the site, and they \
                stay as they are. If they are gone, import it again and choose to withdraw them (--withdraw-missing)
                """
            report.problems.append(RowProblem(.note, InputError(file: records.file, message)))
            return
        }
        for story in missing {
            guard let record = try connection.stories.record(id: story.id) else { continue }
            try withdraw(record, because: Self.unpublishedCause)
        }
    }

    /// The cause is recorded even if the story is withdrawn already, so that no undo publishes it.
    private func withdraw(_ record: StoryRecord, because cause: String, addingCategory category: String? = nil) throws {
        var story = try record.story
        if let category { story.categories = story.categories.prefix(Story.mostCategories - 1) + [category] }
        var origin = record.origin
        origin.baseline = origin.baseline ?? record.document
        var safeguards = record.safeguards
        safeguards.setSourceProblem(cause)

        try edit?.write(story, as: .withdrawn, by: .automatic, over: record, origin: origin, safeguards: safeguards)
        if record.status != .withdrawn { report.withdrawn += 1 }
    }
}
