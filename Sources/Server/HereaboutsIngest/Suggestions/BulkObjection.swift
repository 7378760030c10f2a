import HereaboutsImport
import HereaboutsModel
import HereaboutsStories

/// Why a post's best suggestion may be accepted only by an editor who is looking at that post.
enum BulkObjection: String {
    case houseNumber = "it is a house number in a sensitive story"
    case locationWithheld = "its source has withheld its location"
    case placeRemoved = "an editor took a place out of the story"
    case wordsRemoved = "an editor took words that name the place out of the story"

    /// Nil if nothing speaks against accepting the suggestion in bulk.
    init?(to suggestion: Suggestion, for post: StoredPost, _ record: StoryRecord, sensitiveCategories: CategoryMatcher)
        throws
    {
        if post.isLocationWithheld {
            self = .locationWithheld
        } else if !record.safeguards.removedPlaceIDs.isEmpty {
            self = .placeRemoved
        } else if !record.safeguards.removedWords.isDisjoint(with: suggestion.words.words) {
            self = .wordsRemoved
        } else if suggestion.mayBeHouseNumber, Self.isSensitive(try record.story, post, sensitiveCategories) {
            self = .houseNumber
        } else {
            return nil
        }
    }

    private static func isSensitive(_ story: Story, _ post: StoredPost, _ sensitiveCategories: CategoryMatcher) -> Bool
    {
        let labels = story.categories + [story.title]
        if labels.contains(where: sensitiveCategories.matches) { return true }
        return (labels + [story.blurb, post.text]).contains { SensitiveWords.first(in: $0) != nil }
    }
}
