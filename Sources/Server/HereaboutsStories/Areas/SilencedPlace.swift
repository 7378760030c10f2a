import HereaboutsModel
import HereaboutsText

/// A place that will not alert, because it reaches into a no-alert area: ground such as a school, where nothing may
/// alert. The place stays in its story, but is left out of everything public.
package struct SilencedPlace: Sendable, JSONConvertible {
    let storyID: String
    let storyTitle: String
    package let place: Place
    let areaName: String

    package var json: JSONValue {
        ["story": storyID, "place": place.id, "title": place.title ?? storyTitle, "area": areaName]
    }

    package var explanation: String {
        "the place \(place.id.quoted) will not alert, since it reaches into the no-alert area \(areaName.quoted)"
    }
}

/// The places that one write leaves silenced, for telling its author. All are counted, but only the first `mostNamed`
/// are kept in `named`.
package struct SilencedPlaces: JSONConvertible {
    private static let mostNamed = 100

    private var count = 0
    /// The places that are listed one by one for the author.
    package private(set) var named: [SilencedPlace] = []

    mutating func add(_ places: [SilencedPlace]) {
        count += places.count
        named += places.prefix(Self.mostNamed - named.count)
    }

    /// The JSON members that the API adds to its answer to the write. There are none if no place is silenced.
    package var json: JSONValue { named.isEmpty ? [:] : ["silenced": named, "silenced_count": count] }

    /// Such as "2 places silenced by a no-alert area". Nil if there are none.
    package var summary: String? {
        if named.isEmpty { return nil }
        return "\(count) \(count == 1 ? "place" : "places") silenced by a no-alert area"
    }
}

extension [NoAlertArea] {
    /// The places of a story that any of these areas silences.
    package func silencedPlaces(of story: Story) -> [SilencedPlace] {
        guard !isEmpty else { return [] }
        return story.places.compactMap { place in
            guard let area = first(where: { $0.silences(place.area) }) else { return nil }
            return SilencedPlace(storyID: story.id, storyTitle: story.title, place: place, areaName: area.name)
        }
    }

    /// A story with only the places that none of these areas silences.
    package func removingSilencedPlaces(from story: Story) -> Story {
        var story = story
        story.places.removeAll { place in contains { $0.silences(place.area) } }
        return story
    }
}
