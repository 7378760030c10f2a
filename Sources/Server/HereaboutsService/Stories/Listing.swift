import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// One place in one tile, with its JSON ready to be joined to others. Encoding at each request would cost ten times the
/// rest of the request.
struct Listing {
    let tile: Int
    /// The place's position in its story.
    let number: Int
    /// Set in the one tile that holds the centre, which answers for the place in searches.
    let center: Coordinate?
    /// The story's object, left open where its places go.
    let head: String
    let place: String
    /// The place's object in a search result, left open where its distance goes.
    let summary: String

    /// A story's text is repeated for each place in each tile.
    private static let mostBytes = 16 << 20

    static func all(of story: Story, head: JSONValue, places: [JSONValue], where isListed: (Place) -> Bool)
        throws(FieldError) -> [Listing]
    {
        let head = opened(head) + #","places":["#
        var (listings, bytes) = ([Listing](), 0)
        for (number, place) in story.places.enumerated() where isListed(place) {
            let (center, json) = (place.area.bounds.center, places[number].line)
            guard head.utf8.count + json.utf8.count <= Sheet.pageBytes - 200 else {
                throw FieldError(
                    "places[\(number)] and the story's text would not fit in a page of a tile. Simplify it",
                    field: "places")
            }
            let summary = opened(
                place.circleJSON + ["id": place.id, "story": story.id, "title": place.title ?? story.title])
            let home = Tile(containing: center)
            // The centre of a ring or a multipolygon may be in a tile that it does not touch.
            for tile in Set(Tile.touching(place.area) + [home].compactMap { $0 }) {
                // Searches give no deals, since whoever calls them has not agreed to any.
                let isHome = tile == home && story.kind == .story
                listings.append(
                    Listing(
                        tile: tile.key, number: number, center: isHome ? center : nil, head: head, place: json,
                        summary: isHome ? summary : ""))
                bytes += head.utf8.count + json.utf8.count
            }
            guard bytes <= mostBytes else {
                throw FieldError(
                    "the story would take over \(mostBytes >> 20) MB of tiles. Make its places fewer or smaller",
                    field: "places")
            }
        }
        return listings
    }

    private static func opened(_ object: JSONValue) -> String {
        String(decoding: object.bytes.dropLast(), as: UTF8.self)
    }
}
