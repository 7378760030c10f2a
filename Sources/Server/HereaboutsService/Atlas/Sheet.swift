import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore

/// One tile in memory: its pages as they are served, and the places centred in it. An edit replaces the whole sheet.
final class Sheet: Sendable {
    /// Where a place's JSON lies in the pages.
    fileprivate struct Entry {
        var page: Int32
        var head: Range<Int32>
        var place: Range<Int32>
    }

    static let pageBytes = 256 << 10
    static let emptyPage = Document(
        Array(#"{"version":1,"stories":[],"page":1,"pages":1,"edition":"empty"}"#.utf8), tag: "empty")

    let pages: [Document]
    let centers: Centers
    /// When one of its stories next starts or ends, in seconds since 1970.
    let validUntil: Double
    /// In the order of the centres' tree.
    private let entries: [Entry]

    fileprivate init(pages: [Document], tree: PointTree, validUntil: Double, entries: [Entry], summaries: [[UInt8]]) {
        (self.pages, self.validUntil, centers) = (pages, validUntil, Centers(tree, summaries: summaries))
        self.entries = tree.points.map { entries[Int($0.item)] }
    }

    /// The story with only this place.
    func story(at index: Int) throws -> Story {
        let entry = entries[index]
        let page = pages[Int(entry.page)].bytes
        var parser = JSONParser(Array(page[entry.head.wide]) + page[entry.place.wide] + Array("]}".utf8))
        return try Story(JSONFields(parser.document(file: "a listing")))
    }

    /// Takes a tile's listings in order, and keeps those that are live.
    struct Builder {
        static let columns = "tile, starts, ends, lat, lon, head, place, summary"
        /// Room for the end of a page.
        private static let trailerBytes = 100

        private let now: Double
        private var validUntil = Double.infinity
        private var pages: [[UInt8]] = []
        private var page: [UInt8] = []
        private var head: Range<Int32> = 0..<0
        private var points: [PointTree.Point] = []
        private var entries: [Entry] = []
        private var summaries: [[UInt8]] = []

        init(now: Double) {
            self.now = now
        }

        mutating func add(_ row: Row) {
            let (start, end) = (row.double(1) ?? -.infinity, row.double(2) ?? .infinity)
            if now < end { validUntil = min(validUntil, now < start ? start : end) }
            guard start <= now, now < end else { return }
            let (story, place) = (row.bytes(5), row.bytes(6))
            if !page.isEmpty, page.count + story.count + place.count + Self.trailerBytes > Sheet.pageBytes { endPage() }
            if !page.isEmpty, page[head.wide].elementsEqual(story) {
                page.append(UInt8(ascii: ","))
            } else {
                page += (page.isEmpty ? #"{"version":1,"stories":["# : "]},").utf8
                head = page.add(story)
            }
            let range = page.add(place)
            guard let latitude = row.double(3), let longitude = row.double(4) else { return }
            points.append(
                PointTree.Point(UnitVector(Coordinate(latitude: latitude, longitude: longitude)), item: entries.count))
            entries.append(
                Entry(page: Int32(pages.count), head: head, place: range))
            summaries.append(row.bytes(7))
        }

        /// Nil if nothing is live in the tile, or ever will be.
        mutating func finish() -> Sheet? {
            if !page.isEmpty { endPage() }
            guard !pages.isEmpty || validUntil.isFinite else { return nil }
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
            return Sheet(
                pages: documents, tree: PointTree(points), validUntil: validUntil, entries: entries,
                summaries: summaries)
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
