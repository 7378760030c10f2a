import HereaboutsModel
import HereaboutsStore

/// The stories that an editor took down or took words out of, for recognising one that returns under another id.
///
/// That happens when a row with no id is corrected, or when the same story comes from a second source.
struct Lookalikes {
    /// Two geocoders, or two roundings, put one address about this far apart at most.
    static let sameSpotMeters = 50.0

    private var index = LookalikeIndex<Safeguards>()

    init(_ connection: Connection) throws {
        try connection.forEach("SELECT \(StoryRecord.columns) FROM stories WHERE safeguards IS NOT NULL") { row in
            let record = try StoryRecord(row)
            guard record.safeguards.wasTakenDown || !record.safeguards.removedWords.isEmpty else { return }
            add(versions: [try record.story, try record.baseline], record.safeguards)
        }
        try connection.forEach("SELECT \(DeletedStory.columns) FROM deleted_stories") { row in
            let deleted = try DeletedStory(row)
            add(versions: [deleted.story, deleted.baseline], deleted.safeguards)
        }
    }

    /// The safeguards that a new story takes over from those that it looks like. Nil if it looks like none.
    func inheritedSafeguards(of story: Story) -> Safeguards? {
        let matches = index.values(forStoriesLike: story)
        return matches.isEmpty ? nil : Safeguards(inheritedFrom: matches)
    }

    private mutating func add(versions: [Story], _ safeguards: Safeguards) {
        for story in Set(versions) { index.add(safeguards, for: story) }
    }
}
