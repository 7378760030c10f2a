import HereaboutsModel
import HereaboutsStories

/// Where a row's place belongs among the places of its story, so that they end up in the order of their file whichever
/// is found first.
struct RowSlot {
    /// How many of the story's places came before the row in its file.
    private let placeIndex: Int
    /// The ids of those of them that are in the review queue too.
    private let earlierIDsInReview: Set<String>

    /// Nil if the row has no recorded index.
    init?(of row: ReviewRow, in store: ReviewRowStore) throws {
        guard let placeIndex = row.placeIndex else { return nil }
        let earlierRows = try store.all(ofStory: row.storyID).filter { ($0.placeIndex ?? .max) < placeIndex }
        self.placeIndex = placeIndex
        earlierIDsInReview = Set(earlierRows.map(\.placeID))
    }

    /// The index at which to insert the place. An editor may have added or removed places, so it goes after the nearest
    /// of the file's earlier places that the story still has.
    ///
    /// - Parameter baseline: The story as its file gives it, still without this place.
    func index(in story: Story, baseline: Story) -> Int {
        let missingCount = earlierIDsInReview.subtracting(baseline.placeIDs).count
        let earlierIDs = baseline.places.prefix(max(placeIndex - missingCount, 0)).map(\.id)
        let presentIDs = story.placeIDs
        guard let previousID = earlierIDs.last(where: presentIDs.contains) else { return 0 }
        return story.places.prefix { $0.id != previousID }.count + 1
    }
}
