import Foundation
import HereaboutsGeo
import HereaboutsModel

/// The places that the phone knows, packed for searching.
///
/// It holds what decisions need and none of the stories' text, so that 100,000 places take a few megabytes.
package struct Catalog: Sendable {
    /// A place's position in this catalogue. It means nothing in another.
    package typealias Index = Int

    /// What many places have in common, stored once.
    struct Terms: Hashable {
        var categories: [String]
        var publisher: String
        var priority: Int
        var schedule: Schedule
        var kind: Story.Kind
        var dwell: Duration?
    }

    private struct Entry {
        var bounds: GeoCircle
        var story: Int32
        var terms: Int32
    }

    /// How far round the phone the catalogue is whole. Past that there may be places that it has not been given.
    package let sightMeters: Double

    private var entries: [Entry] = []
    private var terms: [Terms] = []
    private var published: [Date?] = []
    private var placeIDs = StringTable()
    private var storyIDs = StringTable()
    private let index: SpatialIndex

    /// Packs the stories. A place whose circle is invalid is never found.
    package init(_ stories: [Story] = [], sightMeters: Double = .infinity) {
        self.sightMeters = sightMeters
        index = SpatialIndex(stories.flatMap { $0.places.map(\.area) })
        entries.reserveCapacity(stories.reduce(0) { $0 + $1.places.count })
        published = stories.map(\.published)
        var positions: [Terms: Int32] = [:]
        for (number, story) in zip(Int32(0)..., stories) {
            storyIDs.append(story.id)
            var shared = Terms(
                categories: story.categories.map(\.topic), publisher: story.publisher?.topic ?? "",
                priority: story.priority, schedule: story.schedule, kind: story.kind)
            for place in story.places {
                shared.dwell = place.dwell
                let position = positions[shared] ?? Int32(terms.count)
                if position == terms.count {
                    positions[shared] = position
                    terms.append(shared)
                }
                placeIDs.append(place.id)
                entries.append(Entry(bounds: place.area.bounds, story: number, terms: position))
            }
        }
    }

    package var count: Int { entries.count }

    /// Places in order of the distance to their edges.
    package func nearest(to point: Coordinate, within meters: Double = .infinity) -> SpatialIndex.Search {
        index.nearest(to: point, within: meters)
    }

    package func key(of place: Index) -> PlaceKey { PlaceKey(story: storyID(of: place), place: placeIDs[place]) }
    package func bounds(of place: Index) -> GeoCircle { entries[place].bounds }
    package func area(of place: Index) -> Area { index.polygonArea(of: place) ?? Area(entries[place].bounds) }

    func storyID(of place: Index) -> String { storyIDs[Int(entries[place].story)] }
    func published(of place: Index) -> Date? { published[Int(entries[place].story)] }
    func terms(of place: Index) -> Terms { terms[Int(entries[place].terms)] }
}

/// Many strings in one buffer. A `String` of over 15 bytes, such as a UUID, would cost an allocation of its own.
private struct StringTable: Sendable {
    private var bytes: [UInt8] = []
    private var starts = [0]

    mutating func append(_ string: String) {
        bytes.append(contentsOf: string.utf8)
        starts.append(bytes.count)
    }

    subscript(position: Int) -> String {
        String(decoding: bytes[starts[position]..<starts[position + 1]], as: UTF8.self)
    }
}

extension String {
    /// The form in which categories and publishers are compared.
    package var topic: String { trimmed.lowercased() }
}
