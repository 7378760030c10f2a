import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// The span of time in which no story starts or ends, in seconds since 1970. A clock can leave it in either direction.
struct Validity: Sendable {
    private(set) var from = -Double.infinity
    private(set) var until = Double.infinity

    var isUnbounded: Bool { from == -.infinity && until == .infinity }

    func contains(_ now: Date) -> Bool { from <= now.timeIntervalSince1970 && now.timeIntervalSince1970 < until }

    /// Takes account of a story's start or end.
    mutating func narrow(by moment: Double, at now: Double) {
        if moment <= now { from = max(from, moment) } else { until = min(until, moment) }
    }

    func intersection(_ other: Validity) -> Validity {
        Validity(from: max(from, other.from), until: min(until, other.until))
    }
}

/// One tile in memory: its pages as they are served, and the places centred in it. An edit replaces the whole sheet.
final class Sheet: Sendable {
    /// Where a place's JSON lies in the pages.
    fileprivate struct Entry {
        var page: Int32
        var head: Range<Int32>
        var place: Range<Int32>
    }

    /// One place's JSON, and that of its story up to where the places go.
    struct Part: Hashable {
        let head: ArraySlice<UInt8>
        let place: ArraySlice<UInt8>
    }

    static let pageBytes = 256 << 10
    static let emptyPage = Document(
        Array(#"{"version":1,"stories":[],"page":1,"pages":1,"edition":"empty"}"#.utf8), tag: "empty")

    let pages: [Document]
    let centers: Centers
    let validity: Validity
    /// About how many bytes its stories add to a whole catalogue.
    let catalogBytes: Int
    /// Whether it was made without the database, and so may lack stories that have started.
    let isProvisional: Bool
    /// In the order of the centres' tree.
    private let entries: [Entry]
    /// The places of deals and shops.
    private let retailEntries: [Entry]

    private init(pages: [Document], _ builder: Builder) {
        let tree = PointTree(builder.points)
        self.pages = pages
        centers = Centers(tree, summaries: builder.summaries)
        validity = builder.validity
        catalogBytes = builder.catalogBytes
        isProvisional = builder.isProvisional
        entries = tree.points.map { builder.entries[Int($0.item)] }
        retailEntries = builder.retailEntries
    }

    /// The stories' places that are centred here, in the order of the pages. No other tile gives the same.
    var storyParts: [Part] {
        entries.sorted { ($0.page, $0.place.lowerBound) < ($1.page, $1.place.lowerBound) }.map(part)
    }

    /// The places of deals and shops that touch the tile.
    var retailParts: [Part] { retailEntries.map(part) }

    /// The story with only this place.
    func story(at index: Int) throws -> Story {
        let part = part(entries[index])
        var parser = JSONParser(Array(part.head) + part.place + Array("]}".utf8))
        return try Story(JSONFields(parser.document(file: "a listing")))
    }

    /// The sheet without the stories that are not live now. It needs no database, but cannot add those that have started.
    ///
    /// - Parameter key: That of its own tile.
    func droppingWhatIsNotLive(at now: Date, key: Int) -> Sheet? {
        var builder = Builder(now: now, isProvisional: true)
        // The pages were written here, so they can be read. If one could not be, its stories would only be missing.
        let stories = pages.flatMap { (try? TilePage(JSONValue(Data($0.bytes))).stories) ?? [] }
        for story in stories {
            let listings = try? Listing.all(of: story, head: story.head, places: story.places.map(\.json)) { _ in true }
            for listing in listings ?? [] where listing.tile == key { builder.add(listing, of: story) }
        }
        return builder.finish()
    }

    private func part(_ entry: Entry) -> Part {
        let page = pages[Int(entry.page)].bytes
        return Part(head: page[entry.head.wide], place: page[entry.place.wide])
    }

    /// Takes a tile's listings in order, and keeps those that are live.
    struct Builder {
        static let columns = "tile, starts, ends, lat, lon, head, place, summary, is_retail"
        /// Room for the end of a page.
        private static let trailerBytes = 100

        private let now: Double
        fileprivate let isProvisional: Bool
        fileprivate var validity = Validity()
        fileprivate var points: [PointTree.Point] = []
        fileprivate var entries: [Entry] = []
        fileprivate var retailEntries: [Entry] = []
        fileprivate var summaries: [[UInt8]] = []
        fileprivate var catalogBytes = 0
        private var pages: [[UInt8]] = []
        private var page: [UInt8] = []
        private var head: Range<Int32> = 0..<0

        init(now: Date, isProvisional: Bool = false) {
            self.now = now.timeIntervalSince1970
            self.isProvisional = isProvisional
        }

        mutating func add(_ row: Row) {
            guard isLive(from: row.double(1), until: row.double(2)) else { return }
            let entry = write(story: row.bytes(5), place: row.bytes(6), isRetail: row.int(8) != 0)
            if let center = row.coordinate(3) { addCenter(center, entry, summary: row.bytes(7)) }
        }

        mutating func add(_ listing: Listing, of story: Story) {
            guard
                isLive(from: story.listedFrom?.timeIntervalSince1970, until: story.schedule.end?.timeIntervalSince1970)
            else { return }
            let entry = write(
                story: Array(listing.head.utf8), place: Array(listing.place.utf8), isRetail: story.kind != .story)
            if let center = listing.center { addCenter(center, entry, summary: Array(listing.summary.utf8)) }
        }

        /// Nil if nothing is live in the tile, at any time.
        mutating func finish() -> Sheet? {
            if !page.isEmpty { endPage() }
            guard !pages.isEmpty || !validity.isUnbounded || isProvisional else { return nil }
            // Each page names the edition of the whole, so that a reader can tell if the tile changed between two pages.
            let edition = Sodium.hash(pages.flatMap { Sodium.hash($0).utf8 })
            let documents = pages.enumerated().map { index, page in
                let trailer = #"]}],"page":\#(index + 1),"pages":\#(pages.count),"edition":"\#(edition)"}"#
                var bytes: [UInt8] = []
                bytes.reserveCapacity(page.count + trailer.utf8.count)
                bytes += page
                bytes += trailer.utf8
                return Document(bytes, tag: "\(edition)-\(index + 1)")
            }
            return Sheet(pages: documents, self)
        }

        /// Also notes when the answer would change.
        private mutating func isLive(from start: Double?, until end: Double?) -> Bool {
            if let start { validity.narrow(by: start, at: now) }
            if let end { validity.narrow(by: end, at: now) }
            return start ?? -.infinity <= now && now < end ?? .infinity
        }

        private mutating func write(story: [UInt8], place: [UInt8], isRetail: Bool) -> Entry {
            if !page.isEmpty, page.count + story.count + place.count + Self.trailerBytes > Sheet.pageBytes { endPage() }
            if !page.isEmpty, page[head.wide].elementsEqual(story) {
                page.append(UInt8(ascii: ","))
            } else {
                page += (page.isEmpty ? #"{"version":1,"stories":["# : "]},").utf8
                head = page.add(story)
            }
            let entry = Entry(page: Int32(pages.count), head: head, place: page.add(place))
            if isRetail { retailEntries.append(entry) }
            return entry
        }

        private mutating func addCenter(_ center: Coordinate, _ entry: Entry, summary: [UInt8]) {
            let isSameStory = entries.last.map { $0.page == entry.page && $0.head == entry.head } ?? false
            catalogBytes += entry.place.count + (isSameStory ? 0 : entry.head.count)
            points.append(PointTree.Point(UnitVector(center), item: entries.count))
            entries.append(entry)
            summaries.append(summary)
        }

        private mutating func endPage() {
            pages.append(page)
            page = []
        }
    }
}

extension Range<Int32> {
    fileprivate var wide: Range<Int> { Int(lowerBound)..<Int(upperBound) }
}

extension [UInt8] {
    fileprivate mutating func add(_ bytes: [UInt8]) -> Range<Int32> {
        self += bytes
        return Int32(count - bytes.count)..<Int32(count)
    }
}
