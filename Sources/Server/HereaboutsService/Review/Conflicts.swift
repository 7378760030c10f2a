import HereaboutsModel
import HereaboutsStore
import HereaboutsText

// A conflict's two values are the story's own, and that of its baseline, which is what the source last said.
extension Conflict {
    /// The field's value in one version of the story. Nil if that has none.
    func value(in story: Story) -> JSONValue? {
        guard let placeID else { return story.head[field] }
        return story.places.first { $0.id == placeID }?.json[field]
    }

    /// Whether nothing is left to choose: the values agree, or the place is gone.
    func isSettled(between story: Story, and baseline: Story) -> Bool {
        let isPlaceGone = placeID.map { id in ![story, baseline].allSatisfy { $0.places.contains { $0.id == id } } }
        return isPlaceGone == true || value(in: story) == value(in: baseline)
    }

    /// Such as `blurb`, or `title of the place "pier"`.
    var description: String { field + (placeID.map { " of the place \($0.quoted)" } ?? "") }

    fileprivate func takeValue(from baseline: Story, into story: inout Story) {
        guard let placeID else {
            Story.mergeableFields.first { $0.name == field }?.copy(baseline, &story)
            return
        }
        guard let source = baseline.places.byID[placeID],
            let index = story.places.firstIndex(where: { $0.id == placeID })
        else { return }
        Place.mergeableFields.first { $0.name == field }?.copy(source, &story.places[index])
    }
}

extension Connection {
    private static let withConflicts = "stories WHERE has_conflicts = 1 AND status <> 'withdrawn'"

    func conflictedStoryCount() throws -> Int { try number("SELECT COUNT(*) FROM \(Self.withConflicts)") }

    func conflictedStories(limit: Int) throws -> [StoryRecord] {
        try rows(
            "SELECT \(StoryRecord.columns) FROM \(Self.withConflicts) ORDER BY id LIMIT ?", [limit],
            as: StoryRecord.init)
    }
}

extension Edit {
    /// Settles all of a story's conflicts, by a person's choice.
    ///
    /// - Parameter fields: The conflicts in which the source's value is taken. In the rest the editor's stays.
    @discardableResult
    func settleConflicts(of record: StoryRecord, takingFromSource fields: [Conflict]) throws -> Result {
        var story = try record.story
        let baseline = try record.baseline
        for conflict in fields { conflict.takeValue(from: baseline, into: &story) }
        var safeguards = record.safeguards
        safeguards.conflicts = []
        return try write(story, as: nil, by: .person, over: record, origin: record.origin, safeguards: safeguards)
    }
}
