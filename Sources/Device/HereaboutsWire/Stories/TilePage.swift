import Foundation
import HereaboutsModel
import HereaboutsText

/// One page of the stories in a map tile (a square about 7 km on a side), as a phone downloads it. `docs/protocol.md`
/// describes the format.
///
/// A page holds only some of a story's places, so one story may be split over several pages and several tiles.
/// ``merge(_:)`` puts the parts together again.
package struct TilePage {
    /// The version of the format that this release writes, and the newest that it reads.
    package static let version = 1
    /// A page is refused if its number, or its count of pages, is outside this range.
    private static let pageNumberRange = 1...10_000

    /// The stories, each with only those of its places that are on this page.
    package let stories: [Story]
    /// The number of this page, counted from 1.
    package let number: Int
    /// How many pages the tile has.
    package let pageCount: Int
    /// A label that changes whenever the tile's stories do. If two pages differ in it, the tile changed during the
    /// download, and the phone must start again.
    package let edition: String

    package init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: Self.version, isRequired: true)
        // This only checks that the list is there. `mapObjects` reads a missing list as an empty one, so a broken page
        // would pass for a tile with no stories.
        _ = try fields.required("stories", .list(of: .object))
        stories = try fields.mapObjects("stories") { _, storyFields throws(FieldError) in try Story(storyFields) }
        number = try fields.required("page", .integer(in: Self.pageNumberRange))
        pageCount = try fields.required("pages", .integer(in: Self.pageNumberRange))
        edition = try fields.required("edition", .string)
    }

    /// Joins the parts of each story into one story, which has each place once.
    ///
    /// Where parts disagree, the first wins. The stories are in the order in which they first appear, and a tour's
    /// stops are in the order of their numbers.
    package static func merge(_ parts: some Sequence<Story>) -> [Story] {
        var stories: [Story] = []
        var indexByStoryID: [String: Int] = [:]
        var seenPlaces: Set<PlaceKey> = []
        for var part in parts {
            let storyID = part.id
            part.places.removeAll { place in
                let isNew = seenPlaces.insert(PlaceKey(story: storyID, place: place.id)).inserted
                return !isNew
            }
            if let index = indexByStoryID[storyID] {
                stories[index].places += part.places
            } else {
                indexByStoryID[storyID] = stories.count
                stories.append(part)
            }
        }
        for index in stories.indices where stories[index].isTour { stories[index].sortStops() }
        return stories
    }
}
