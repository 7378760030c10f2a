import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsStories
import HereaboutsWire

/// Makes a ``LoadedTile`` from one tile's listings, which must come story by story. It joins their JSON into pages:
///
///     {"version":1,"stories":[HEAD PLACE,PLACE]},HEAD PLACE]}],"page":1,"pages":1,"edition":"…"}
struct TileBuilder {
    /// Room for the text that closes a page.
    private static let trailerBytes = 100

    let isProvisional: Bool
    private(set) var validity = Validity()
    private(set) var retailPlaces: [LoadedTile.PlaceLocation] = []
    private(set) var catalogBytes = 0
    // These three have an element for each place that is centred in the tile.
    private(set) var points: [PointTree.Point] = []
    private(set) var centeredPlaces: [LoadedTile.PlaceLocation] = []
    private(set) var summaries: [[UInt8]] = []

    /// In seconds since 1970.
    private let now: Double
    private var fullPages: [[UInt8]] = []
    private var page: [UInt8] = []
    /// Where in `page` the head of the latest story is.
    private var openHead: Range<Int32> = 0..<0

    /// - Parameter isProvisional: Whether the listings come from an older tile, and not from the database.
    init(now: Date, isProvisional: Bool = false) {
        self.now = now.timeIntervalSince1970
        self.isProvisional = isProvisional
    }

    /// Notes when a listing starts and ends, in seconds since 1970, and returns whether it is live and so to be added.
    mutating func noteLifetime(from start: Double?, until end: Double?) -> Bool {
        var isLive = true
        if let start {
            validity.narrow(by: start, at: now)
            if now < start { isLive = false }
        }
        if let end {
            validity.narrow(by: end, at: now)
            if end <= now { isLive = false }
        }
        return isLive
    }

    /// Writes a place into the pages, and returns where it is.
    ///
    /// - Parameter isRetail: Whether it is the place of a deal or a shop.
    mutating func addPlace(_ place: [UInt8], storyHead: [UInt8], isRetail: Bool) -> LoadedTile.PlaceLocation {
        let bytesNeeded = storyHead.count + place.count + Self.trailerBytes
        if !page.isEmpty, page.count + bytesNeeded > Listing.pageBytes { endPage() }

        if !page.isEmpty, page[openHead.asIndices].elementsEqual(storyHead) {
            page.append(UInt8(ascii: ","))
        } else {
            page += (page.isEmpty ? #"{"version":1,"stories":["# : "]},").utf8
            openHead = appendToPage(storyHead)
        }
        let placeRange = appendToPage(place)
        let location = LoadedTile.PlaceLocation(page: Int32(fullPages.count), head: openHead, place: placeRange)
        if isRetail { retailPlaces.append(location) }
        return location
    }

    /// Makes a place that has just been added one that searches can find.
    mutating func addCenter(_ center: Coordinate, of location: LoadedTile.PlaceLocation, summary: [UInt8]) {
        let previous = centeredPlaces.last
        let isSameStory = previous?.page == location.page && previous?.head == location.head
        catalogBytes += location.place.count + (isSameStory ? 0 : location.head.count)
        points.append(PointTree.Point(UnitVector(center), item: centeredPlaces.count))
        centeredPlaces.append(location)
        summaries.append(summary)
    }

    /// Adds a listing that is in memory, if it is live.
    mutating func add(_ listing: Listing, of story: Story) {
        let start = story.listedFrom?.timeIntervalSince1970
        guard noteLifetime(from: start, until: story.schedule.end?.timeIntervalSince1970) else { return }
        let location = addPlace(
            Array(listing.place.utf8), storyHead: Array(listing.head.utf8), isRetail: story.kind != .story)
        if let center = listing.center { addCenter(center, of: location, summary: Array(listing.summary.utf8)) }
    }

    /// Nil if nothing is live in the tile at any time.
    mutating func finish() -> LoadedTile? {
        if !page.isEmpty { endPage() }
        guard !fullPages.isEmpty || !validity.isUnbounded || isProvisional else { return nil }

        // Each page names the edition of the whole, so that a reader can tell if the tile changed between two pages.
        let edition = Sodium.hash(fullPages.flatMap { Sodium.hash($0).utf8 })
        let files = zip(1..., fullPages).map { number, page in
            let trailer = #"]}],"page":\#(number),"pages":\#(fullPages.count),"edition":"\#(edition)"}"#
            // The page is kept for a long time, so it gets no more memory than it needs.
            var bytes: [UInt8] = []
            bytes.reserveCapacity(page.count + trailer.utf8.count)
            bytes += page
            bytes += trailer.utf8
            return PublicFile(bytes, tag: "\(edition)-\(number)")
        }
        return LoadedTile(pages: files, self)
    }

    private mutating func appendToPage(_ bytes: [UInt8]) -> Range<Int32> {
        let start = page.count
        page += bytes
        return Int32(start)..<Int32(page.count)
    }

    private mutating func endPage() {
        fullPages.append(page)
        page = []
    }
}
