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

    /// The index at which to insert the place. It allows for earlier rows that are not in the story yet.
    func index(in story: Story) -> Int {
        let missingCount = earlierIDsInReview.subtracting(story.placeIDs).count
        return min(max(placeIndex - missingCount, 0), story.places.count)
    }
}
