import HereaboutsGeo
import HereaboutsOSM
import Synchronization

/// Draws a local map as the tiles of a web map, and keeps those that were asked for lately.
///
/// The work has three steps. A ``Sheet`` reads the shapes of a block of tiles, ``LabelLayout`` places their names, and
/// ``TilePainter`` draws one tile of the sheet in the colours of ``MapStyle``.
package final class BaseMap: Sendable {
    private struct Picture: Hashable {
        let tile: MapTile
        let density: MapTile.Density
    }

    /// Raise this when a change alters the pictures, since browsers keep a tile for as long as its address is the same.
    private static let styleVersion = 1
    private static let largestCacheBytes = 64_000_000
    /// With the lists that hold it, a point takes about 40 bytes.
    private static let mostCachedPoints = 2_000_000
    /// What a cache's own records cost, so that any number of empty tiles or sheets cannot be kept for nothing.
    private static let entryOverhead = 1000

    package let map: LocalMap
    /// What the map covers of the world of ``WebMercator``.
    let bounds: Box
    private let sea: [[Point]]
    private let pictures = Mutex(
        BoundedCache<Picture, [UInt8]>(largestCost: largestCacheBytes) { $0.count + entryOverhead })
    private let sheets = Mutex(
        BoundedCache<Sheet.ID, Sheet>(largestCost: mostCachedPoints) { $0.pointCount + entryOverhead })

    package init(map: LocalMap) throws {
        self.map = map
        bounds = Box(around: [map.summary.southWest, map.summary.northEast].map(WebMercator.point))
        let coastlines = try map.coastlines().map { $0.map(WebMercator.point) }
        sea = Sea.rings(coastlines: coastlines, mapBounds: bounds)
    }

    /// A name for the pictures of a map, which changes whenever they do.
    package static func edition(of summary: MapSummary) -> String { "\(summary.id)-\(styleVersion)" }

    /// Whether the tile shows any of the map.
    package func covers(_ tile: MapTile) -> Bool { bounds.overlaps(tile.bounds) }

    /// The tile as a PNG file. It is transparent beyond the map's bounds.
    package func png(of tile: MapTile, density: MapTile.Density) throws -> [UInt8] {
        let picture = Picture(tile: tile, density: density)
        if let cached = pictures.withLock({ $0.value(for: picture) }) { return cached }
        let png = try TilePainter.png(of: tile, in: sheet(containing: tile), density: density)
        pictures.withLock { $0.insert(png, for: picture) }
        return png
    }

    /// The lock is held while a sheet is made, since the threads that wait nearly always want that same sheet.
    private func sheet(containing tile: MapTile) throws -> Sheet {
        let id = Sheet.ID(containing: tile)
        return try sheets.withLock { cache in
            if let cached = cache.value(for: id) { return cached }
            let sheet = try Sheet(id, of: map, worldBounds: bounds, sea: sea)
            cache.insert(sheet, for: id)
            return sheet
        }
    }
}
