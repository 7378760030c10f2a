import HereaboutsModel
import HereaboutsStories

/// Finds the stories that look like a given one. Two stories look alike if they share more than half of the words of
/// the longer title, and also have either the same link or their first places at the same spot.
/// ``NearbyIndex`` decides what counts as the same spot (within 50 m). A story's other places are not compared.
///
/// Each story is added with a value, which is what a search gives back.
struct LookalikeIndex<Value> {
    private struct Entry {
        let titleWords: Set<String>
        let value: Value
    }

    private var entriesByLink: [String: [Entry]] = [:]
    private var entriesByPosition = NearbyIndex<Entry>()

    mutating func add(_ value: Value, for story: Story) {
        let entry = Entry(titleWords: story.title.words, value: value)
        if let link = story.link { entriesByLink[link.absoluteString, default: []].append(entry) }
        if let place = story.places.first { entriesByPosition.add(entry, at: place.area.bounds.center) }
    }

    /// The values of the stories that look like this one. A story that matches by both link and position is given
    /// twice, so the result must not be used for counting.
    func values(forStoriesLike story: Story) -> [Value] {
        var candidates = story.link.flatMap { entriesByLink[$0.absoluteString] } ?? []
        if let place = story.places.first {
            candidates += entriesByPosition.values(atSameSpotAs: place.area.bounds.center)
        }
        guard !candidates.isEmpty else { return [] }

        let titleWords = story.title.words
        let matches = candidates.filter { entry in
            let sharedCount = entry.titleWords.intersection(titleWords).count
            return 2 * sharedCount > max(entry.titleWords.count, titleWords.count)
        }
        return matches.map(\.value)
    }
}
