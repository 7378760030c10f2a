import Foundation
import HereaboutsGeo

/// Where a phone gets its places.
package enum Source: Equatable, Sendable {
    /// A server, or a folder that `hereabouts tiles` wrote, whether hosted or bundled.
    case tiles(URL)
    /// One file, hosted or bundled.
    case geoJSON(URL)

    /// An address that ends in `.json` or `.geojson` is taken for a file of places.
    package init(_ url: URL) {
        self = ["json", "geojson"].contains(url.pathExtension.lowercased()) ? .geoJSON(url) : .tiles(url)
    }

    package var url: URL {
        switch self {
        case .tiles(let url), .geoJSON(let url): url
        }
    }

    var fileName: String { url.lastPathComponent }

    package func url(of resource: Resource, page: Int = 1) -> URL {
        switch resource {
        case .config: url.appendingPathComponent("v1/config.json")
        case .tile(let tile): url.appendingPathComponent("v1/tiles/\(tile)\(page == 1 ? "" : "-\(page)").json")
        case .stories: url.appendingPathComponent("v1/catalog/stories.json")
        case .deals: url.appendingPathComponent("v1/catalog/deals.json")
        case .places: url
        }
    }
}

/// Something that is downloaded, kept and revalidated as a whole.
package enum Resource: Hashable, Sendable {
    case config
    /// A GeoJSON file.
    case places
    /// The two files of a catalogue that is fetched whole.
    case stories, deals
    case tile(Tile)

    /// Its name in the cache.
    var name: String {
        switch self {
        case .config: "config"
        case .places: "places"
        case .stories: "stories"
        case .deals: "deals"
        case .tile(let tile): "tile-\(tile.row)-\(tile.column)"
        }
    }
}
