import Foundation
import HereaboutsGeo

/// Where ``PlaceSync`` downloads stories from. It gives the address of each ``Resource``.
package enum Source: Equatable, Sendable {
    /// A server, or a folder that `hereabouts tiles` wrote, whether hosted or bundled.
    case tiles(URL)
    /// One GeoJSON file, hosted or bundled.
    case geoJSON(URL)

    /// Takes an address that ends in `.json` or `.geojson` for a GeoJSON file, and any other for a server or folder.
    package init(_ url: URL) {
        let isGeoJSON = ["json", "geojson"].contains(url.pathExtension.lowercased())
        self = isGeoJSON ? .geoJSON(url) : .tiles(url)
    }

    package var url: URL {
        switch self {
        case .tiles(let url), .geoJSON(let url): url
        }
    }

    /// What to call a GeoJSON source in an error message.
    var fileName: String { url.lastPathComponent }

    /// Returns the address of a resource.
    ///
    /// - Parameter page: Which page of a tile, counted from 1. Other resources have only one.
    package func url(of resource: Resource, page: Int = 1) -> URL {
        switch resource {
        case .config:
            return url.appendingPathComponent("v1/config.json")
        case .tile(let tile):
            let pageSuffix = page == 1 ? "" : "-\(page)"
            return url.appendingPathComponent("v1/tiles/\(tile)\(pageSuffix).json")
        case .stories:
            return url.appendingPathComponent("v1/catalog/stories.json")
        case .deals:
            return url.appendingPathComponent("v1/catalog/deals.json")
        case .places:
            return url
        }
    }
}
