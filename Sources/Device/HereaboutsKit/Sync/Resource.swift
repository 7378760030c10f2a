import Foundation
import HereaboutsGeo

/// One thing that ``PlaceSync`` downloads, caches and revalidates as a whole.
package enum Resource: Hashable, Sendable {
    /// The publisher's config, which says how the stories are laid out.
    case config
    /// The single file of a GeoJSON source.
    case places
    /// Every story of a catalogue that is small enough to download whole.
    case stories
    /// Every deal of a catalogue that is small enough to download whole.
    case deals
    /// The stories and deals in one map square of a larger catalogue.
    case tile(Tile)

    /// The name of the resource's file in the cache, and its key in the cache's index. Phones hold files with these
    /// names, so they must not change.
    var cacheKey: String {
        switch self {
        case .config: "config"
        case .places: "places"
        case .stories: "stories"
        case .deals: "deals"
        case .tile(let tile): "tile-\(tile.row)-\(tile.column)"
        }
    }
}
