import HereaboutsModel
import HereaboutsStories

/// Finds the stories that look like a given one: they have most of its title's words, and its link or its position.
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
