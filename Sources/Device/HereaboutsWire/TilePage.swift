import Foundation
import HereaboutsModel
import HereaboutsText

/// One page of a tile, as `docs/server.md` describes it.
package struct TilePage {
    package static let version = 1

    package let stories: [Story]
    package let number: Int
    package let count: Int
    package let edition: String

    package init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: Self.version, isRequired: true)
        _ = try fields.required("stories", .list(of: .object))
        stories = try fields.each("stories") { _, story throws(FieldError) in try Story(story) }
        (number, count) = (
            try fields.required("page", .integer(in: 1...10_000)),
            try fields.required("pages", .integer(in: 1...10_000))
        )
        edition = try fields.required("edition", .string)
    }

    /// Joins the parts of each story, which come from several pages and tiles. The first part's text wins.
    package static func merge(_ parts: some Sequence<Story>) -> [Story] {
        var (stories, positions, seen) = ([Story](), [String: Int](), Set<PlaceKey>())
        for var part in parts {
            part.places.removeAll { [id = part.id] in !seen.insert(PlaceKey(story: id, place: $0.id)).inserted }
            if let position = positions[part.id] {
                stories[position].places += part.places
            } else {
                positions[part.id] = stories.count
                stories.append(part)
            }
        }
        return stories
    }
}
