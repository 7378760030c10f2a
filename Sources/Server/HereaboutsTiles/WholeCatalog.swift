import HereaboutsStore
import HereaboutsStories

/// Everything that is public, in two files. Every reader fetches both, so no request says where anyone is.
///
/// Each file has the form of a tile's page. Deals change by the minute, so they have a small file of their own.
package struct WholeCatalog: Sendable {
    /// The most that a phone may be asked to download after each edit: 1.25 MB.
    private static let largestDownloadBytes = 1280 << 10
    /// The most that a phone may be asked to parse at each launch, however well it compresses.
    private static let largestBytes = 16 << 20
    /// Every node must decide alike, so an estimate of the download counts only when it is this many times the limit.
    private static let estimateMargin = 1.5

    package let stories: PublicFile
    /// Deals and shops.
    package let deals: PublicFile

    /// Joins the tiles. Nil if they are too large to be worth compressing.
    ///
    /// - Parameters:
    ///   - earlier: A catalogue whose files are used again if they have not changed, which saves compressing them.
    ///   - hopelessBytes: The ``hopelessBytes`` of an earlier catalogue.
    init?(_ tiles: [Int: LoadedTile], after earlier: WholeCatalog?, hopelessBytes: Int) {
        let estimatedBytes = tiles.values.reduce(0) { total, tile in total + tile.catalogBytes }
        guard estimatedBytes <= min(Self.largestBytes, hopelessBytes) else { return nil }
        let inOrder = tiles.sorted { $0.key < $1.key }.map(\.value)
        stories = Self.file(of: inOrder.flatMap(\.storyJSON), reusing: earlier?.stories)

        // A deal is listed in every tile that it touches.
        var seen: Set<LoadedTile.PlaceJSON> = []
        let distinctDeals = inOrder.flatMap(\.retailJSON).filter { seen.insert($0).inserted }
        deals = Self.file(of: distinctDeals, reusing: earlier?.deals)
    }

    /// Whether a phone may be asked to fetch the catalogue.
    var isSmallEnough: Bool { bytes <= Self.largestBytes && downloadBytes <= Self.largestDownloadBytes }

    /// The size from which a catalogue that compresses like this one is sure to be too large.
    var hopelessBytes: Int {
        if isSmallEnough { return .max }
        let compression = Double(bytes) / Double(downloadBytes)
        return Int(Double(Self.largestDownloadBytes) * compression * Self.estimateMargin)
    }

    private var bytes: Int { stories.bytes.count + deals.bytes.count }
    private var downloadBytes: Int { stories.downloadBytes + deals.downloadBytes }

    /// A story whose places are in several tiles comes in several parts, which a reader joins as it would for tiles.
    private static func file(of places: [LoadedTile.PlaceJSON], reusing earlier: PublicFile?) -> PublicFile {
        var bytes = Array(#"{"version":1,"stories":["#.utf8)
        var openHead: ArraySlice<UInt8>?
        for json in places {
            if json.head == openHead {
                bytes += ",".utf8
            } else {
                if openHead != nil { bytes += "]},".utf8 }
                bytes += json.head
                openHead = json.head
            }
            bytes += json.place
        }
        if openHead != nil { bytes += "]}".utf8 }

        let edition = Sodium.hash(bytes)
        bytes += #"],"page":1,"pages":1,"edition":"\#(edition)"}"#.utf8
        if let earlier, earlier.bytes == bytes { return earlier }
        return PublicFile(bytes, tag: edition)
    }
}
