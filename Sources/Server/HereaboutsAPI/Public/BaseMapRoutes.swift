import HereaboutsCartography
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsMaps
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// Serves the *base map*, the streets under the pins of the editor and the public site, as PNG tiles that are drawn
/// from the local map.
///
/// A tile's address starts with the *edition*, which changes with the map, so a browser may keep a tile for good.
struct BaseMapRoutes: RouteGroup {
    /// A year, which is the longest that caches are expected to honour.
    private static let cacheSeconds = 31_536_000

    let site: Site

    /// One view of a map takes dozens of tiles, so each counts as a tenth of a request towards the rate limit.
    var routes: [Route] {
        [
            Route(
                "GET", "/v1/base-map/{edition}/{zoom}/{column}/{file}", access: .anyone, work: .baseMapTiles,
                rateLimitCost: .oneTenth, tile)
        ]
    }

    /// What a page needs to show the base map. Nil if the site does not draw its own.
    static func json(for site: Site, settings: SiteSettings) -> JSONValue? {
        // A map that cannot be opened must not keep anyone from signing in, or from the stories.
        guard settings.drawsLocalMap, let summary = try? site.maps.currentIfReady()?.map.summary else { return nil }
        return [
            "tiles": "/v1/base-map/\(BaseMap.edition(of: summary))/{z}/{x}/{y}{r}.png",
            "south_west": json(of: summary.southWest), "north_east": json(of: summary.northEast),
        ]
    }

    private static func json(of corner: Coordinate) -> JSONValue { ["lat": corner.latitude, "lon": corner.longitude] }

    private func tile(_ context: RequestContext) throws -> Response {
        let (tile, density) = try Self.requestedTile(context)
        let settings = try site.database.read { try $0.site.settings() }
        guard settings.drawsLocalMap, let baseMap = try site.maps.current()?.baseMap() else {
            throw HTTPError.notFound("this site draws no base map")
        }
        guard baseMap.covers(tile) else { throw HTTPError.notFound("the tile is outside the map") }

        let response = Response(type: "image/png", body: try baseMap.png(of: tile, density: density))
        // A page that was opened before the map was replaced gets the new map's tiles, but not to keep.
        guard context.pathParameter("edition") == BaseMap.edition(of: baseMap.map.summary) else {
            return response.uncached()
        }
        return response.with("Cache-Control", "public, max-age=\(Self.cacheSeconds), immutable")
    }

    /// The file's name is the row and ".png", with "@2x" between them for double density.
    private static func requestedTile(_ context: RequestContext) throws(HTTPError) -> (MapTile, MapTile.Density) {
        let file = context.pathParameter("file")
        let isDouble = file.hasSuffix("@2x.png")
        let suffix = isDouble ? "@2x.png" : ".png"
        guard file.hasSuffix(suffix), let row = Int(file.dropLast(suffix.count)),
            let zoom = Int(context.pathParameter("zoom")), let column = Int(context.pathParameter("column")),
            let tile = MapTile(zoom: zoom, column: column, row: row)
        else {
            let zooms = "\(MapTile.zooms.lowerBound) to \(MapTile.zooms.upperBound)"
            throw .notFound("there is no such tile. Ask for ZOOM/COLUMN/ROW.png, with a zoom from \(zooms)")
        }
        return (tile, isDouble ? .double : .single)
    }
}
