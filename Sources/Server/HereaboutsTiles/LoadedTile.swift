import Foundation
import HereaboutsModel
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// One tile in memory: its pages as they are served, and the places that are centred in it. An edit replaces it whole.
final class LoadedTile: Sendable {
    /// Where one place's JSON lies in the pages. The numbers are small, since there is one of these for every place.
    struct PlaceLocation {
        let page: Int32
        /// The bytes of the place's story, up to where its places go.
        let head: Range<Int32>
        let place: Range<Int32>
    }

    /// One place's JSON, and that of its story up to where the places go.
    struct PlaceJSON: Hashable {
        let head: ArraySlice<UInt8>
        let place: ArraySlice<UInt8>
    }

    /// The answer for any tile that has nothing in it.
    static let emptyPage = PublicFile(
        Array(#"{"version":1,"stories":[],"page":1,"pages":1,"edition":"empty"}"#.utf8), tag: "empty")

    let pages: [PublicFile]
    let centers: PlaceCenters
    let validity: Validity
    /// About how many bytes the tile's stories add to a whole catalogue.
    let catalogBytes: Int
    /// Whether the tile was made without the database, and so may lack stories that have started.
    let isProvisional: Bool
    /// The places that are centred here, in the order of `centers`.
    private let centeredPlaces: [PlaceLocation]
    /// The places of deals and shops that touch the tile.
    private let retailPlaces: [PlaceLocation]

    init(pages: [PublicFile], _ builder: TileBuilder) {
        let tree = PointTree(builder.points)
        self.pages = pages
        centers = PlaceCenters(tree, summaries: builder.summaries)
        validity = builder.validity
        catalogBytes = builder.catalogBytes
        isProvisional = builder.isProvisional
        centeredPlaces = tree.points.map { builder.centeredPlaces[Int($0.item)] }
        retailPlaces = builder.retailPlaces
    }

    /// The stories' places that are centred here, in the order of the pages. No other tile gives the same ones.
    var storyJSON: [PlaceJSON] {
        centeredPlaces.sorted { ($0.page, $0.place.lowerBound) < ($1.page, $1.place.lowerBound) }.map(json(at:))
    }

    /// The places of deals and shops that touch the tile.
    var retailJSON: [PlaceJSON] { retailPlaces.map(json(at:)) }

    /// The story of one of the `centers`, with only that place.
    func story(ofCenter index: Int) throws -> Story {
        let json = json(at: centeredPlaces[index])
        var parser = JSONParser(Array(json.head) + json.place + Array("]}".utf8))
        return try Story(JSONFields(parser.document(file: "a listing")))
    }

    /// The tile without the stories that are not live now. This needs no database, but cannot add those that have
    /// started.
    ///
    /// - Parameter key: The tile's own key.
    func droppingWhatIsNotLive(at now: Date, key: Int) -> LoadedTile? {
        var builder = TileBuilder(now: now, isProvisional: true)
        // The pages were written by this program, so they parse. If one did not, its stories would only be missing.
        let stories = pages.flatMap { (try? TilePage(JSONValue(Data($0.bytes))).stories) ?? [] }
        for story in stories {
            let listings = try? Listing.all(of: story, head: story.head, places: story.places.map(\.json)) { _ in true }
            for listing in listings ?? [] where listing.tile == key { builder.add(listing, of: story) }
        }
        return builder.finish()
    }

    private func json(at location: PlaceLocation) -> PlaceJSON {
        let page = pages[Int(location.page)].bytes
        return PlaceJSON(head: page[location.head.asIndices], place: page[location.place.asIndices])
    }
}

extension Range<Int32> {
    var asIndices: Range<Int> { Int(lowerBound)..<Int(upperBound) }
}
