import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// A story with all that its row and its listings hold. Making one needs no database, so an import does it on every core.
struct EncodedStory: Sendable {
    let story: Story
    let status: StoryRecord.Status
    let document: String
    let listings: [Listing]
    let search: String
    let categories: String
    /// The centres, as "lat lon lat lon", for the editor's map.
    let pins: String
    let extent: Extent?
    /// The uploaded images that it uses, each with whether a listing shows it.
    let images: [String: Bool]

    /// Throws a `FieldError` if the story passes a limit.
    init(_ story: Story, as status: StoryRecord.Status, silencing silenced: [SilencedPlace]) throws(FieldError) {
        try story.checkLimits()
        guard status != .published || !story.places.isEmpty else {
            throw FieldError("a published story needs a place", field: "places")
        }
        let (head, places) = (story.head, story.places.map(\.json))
        (self.story, self.status, document) = (story, status, (head + ["places": JSONValue.array(places)]).line)
        let silencedIDs = Set(silenced.map(\.place.id))
        let isListed = { (place: Place) in status == .published && !silencedIDs.contains(place.id) }
        listings = status == .published ? try Listing.all(of: story, head: head, places: places, where: isListed) : []
        images = UploadedImage.uses(in: story, where: isListed)
        let words =
            [story.id, story.title, story.blurb, story.publisher ?? ""] + story.categories
            + story.places.flatMap { [$0.title, $0.blurb] }.compactMap { $0 }
        search = words.joined(separator: " ").searchable
        categories = story.categories.isEmpty ? "" : "|\(story.categories.joined(separator: "|").searchable)|"
        let circles = story.places.map(\.area.bounds)
        pins = circles.map { "\($0.center.latitude) \($0.center.longitude)" }.joined(separator: " ")
        extent = Extent(round: circles)
    }
}

extension Coordinate {
    static func pins(in text: String) -> [Coordinate] {
        let numbers = text.utf8.split(separator: 32).compactMap { Double(Substring($0)) }
        return stride(from: 1, to: numbers.count, by: 2).map {
            Coordinate(latitude: numbers[$0 - 1], longitude: numbers[$0])
        }
    }
}
