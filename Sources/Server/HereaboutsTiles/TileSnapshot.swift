import Foundation
import HereaboutsGeo
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// Everything that is public at one moment, in memory. It is built from listings alone, which drafts do not have.
///
/// A snapshot never changes. An edit makes another that shares the untouched tiles, so readers never wait.
package final class TileSnapshot: Sendable {
    /// What the database holds for phones, apart from the listings.
    private struct SiteState {
        let revision: Int
        let config: AlertConfig
        /// The ids of stories that were lately taken down, hashed so that the public config does not repeat them.
        let takedowns: [String]
        /// The credit for the geocoder's data. Nil if it needs none.
        let attribution: String?

        init(_ connection: Connection) throws {
            revision = try connection.site.revision()
            config = try connection.site.config()
            attribution = try connection.site.settings().geocoderCredit
            takedowns = try connection.takedowns.storyIDs().map(\.derivedID).sorted()
        }
    }

    /// Nil if there is too much to fetch whole, so that readers ask for tiles.
    package let wholeCatalog: WholeCatalog?
    /// The file that a phone fetches first: the alert config, and how to fetch the rest.
    package let config: PublicFile
    package let placeCount: Int
    /// The tiles that have any listing that is live or will be, by key.
    let tiles: [Int: LoadedTile]
    let validity: Validity
    let index: TileIndex

    private let siteState: SiteState
    private let hasProvisionalTiles: Bool
    /// The size from which a whole catalogue is sure to be too large. It saves compressing one at every edit.
    private let hopelessCatalogBytes: Int

    /// Reads every listing.
    convenience init(_ connection: Connection, at now: Date) throws {
        let tiles = try connection.tiles.load(keys: 0...Int.max, at: now)
        self.init(tiles: tiles, try SiteState(connection), after: nil)
    }

    /// - Parameter earlier: The snapshot that this one replaces, from which unchanged parts are taken.
    private init(tiles: [Int: LoadedTile], _ siteState: SiteState, after earlier: TileSnapshot?) {
        self.tiles = tiles
        self.siteState = siteState
        validity = tiles.values.reduce(Validity()) { validity, tile in validity.intersection(tile.validity) }
        hasProvisionalTiles = tiles.values.contains(where: \.isProvisional)
        placeCount = tiles.values.reduce(0) { count, tile in count + tile.centers.count }
        index = TileIndex(tiles, after: earlier?.index)

        let earlierHopelessBytes = earlier?.hopelessCatalogBytes ?? .max
        let candidate = WholeCatalog(tiles, after: earlier?.wholeCatalog, hopelessBytes: earlierHopelessBytes)
        hopelessCatalogBytes = candidate?.hopelessBytes ?? earlierHopelessBytes
        wholeCatalog = candidate?.isSmallEnough == true ? candidate : nil
        config = Self.configFile(for: tiles, siteState, isWhole: wholeCatalog != nil)
    }

    /// The last write that the snapshot shows.
    package var revision: Int { siteState.revision }
    package var alertsEnabled: Bool { siteState.config.alertsEnabled }
    package var tileCount: Int { tiles.count }

    /// One page of a tile, counted from 1. An empty tile has a first page. Nil if there is no such page.
    package func page(_ number: Int, of tile: Tile) -> PublicFile? {
        let pages = tiles[tile.key]?.pages ?? []
        if pages.isEmpty, number == 1 { return LoadedTile.emptyPage }
        return pages.indices.contains(number - 1) ? pages[number - 1] : nil
    }

    /// A snapshot of the present. Only the tiles that were edited, or in which a story has started or ended, are read.
    func refreshed(_ connection: Connection, at now: Date) throws -> TileSnapshot {
        let storedRevision = try connection.site.revision()
        if storedRevision == revision, validity.contains(now), !hasProvisionalTiles { return self }
        // The database has been put back to an earlier state.
        if storedRevision < revision { return try TileSnapshot(connection, at: now) }

        var staleKeys = Set(try connection.listings.tiles(changedAfter: revision))
        for (key, tile) in tiles where tile.isProvisional || !tile.validity.contains(now) { staleKeys.insert(key) }
        var updated = tiles
        for key in staleKeys { updated[key] = try connection.tiles.load(keys: key...key, at: now)[key] }
        return TileSnapshot(tiles: updated, try SiteState(connection), after: self)
    }

    /// A snapshot for when the database cannot be read. Stories that should have started wait for the database, but
    /// none outstays its time.
    func droppingWhatIsNotLive(at now: Date) -> TileSnapshot {
        var updated = tiles
        for (key, tile) in tiles where !tile.validity.contains(now) {
            updated[key] = tile.droppingWhatIsNotLive(at: now, key: key)
        }
        return TileSnapshot(tiles: updated, siteState, after: self)
    }

    private static func configFile(for tiles: [Int: LoadedTile], _ siteState: SiteState, isWhole: Bool) -> PublicFile {
        let coverage = Coverage(tiles.compactMap { key, tile in tile.pages.isEmpty ? nil : Tile(key: key) })
        let delivery: JSONValue = [
            "version": 1, "catalog": isWhole ? "whole" : "tiles", "coverage": coverage,
            "attribution": siteState.attribution,
            // A phone with the whole catalogue sees for itself what has gone.
            "taken_down": isWhole ? nil : siteState.takedowns,
        ]
        return PublicFile((siteState.config.json + delivery).bytes)
    }
}
