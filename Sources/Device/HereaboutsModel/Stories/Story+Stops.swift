// A server publishes a story in parts, one for each tile that its places are in. The stops of a tour are therefore
// numbered, so that a phone can put them in order again, and can tell whether it has them all.
extension Story {
    /// The most stops that a server accepts in a tour. That is more than a day's walk.
    package static let mostStops = 100

    /// False if this is only a part of a published tour.
    package var hasEveryStop: Bool { places.count >= stopCount ?? 0 }

    /// The story with no numbers on its stops, as it is stored and edited.
    package var withoutStopNumbers: Story {
        var story = self
        story.stopCount = nil
        for index in places.indices { story.places[index].stopNumber = nil }
        return story
    }

    /// The story with the stops that are public numbered from 1. Any other story than a tour gets no numbers.
    package func numberingStops(where isPublic: (Place) -> Bool) -> Story {
        var story = withoutStopNumbers
        guard isTour else { return story }
        let publicIndices = places.indices.filter { isPublic(places[$0]) }
        for (number, index) in zip(1..., publicIndices) { story.places[index].stopNumber = number }
        story.stopCount = publicIndices.count
        return story
    }

    /// Puts numbered stops in order. Places with no number keep their order.
    package mutating func sortStops() {
        places.sort { ($0.stopNumber ?? .max) < ($1.stopNumber ?? .max) }
    }
}
