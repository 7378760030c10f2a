import HereaboutsGeo

/// One square picture of a web map. At zoom 0 one tile shows the world, and each further zoom has twice as many each
/// way. These are not the tiles in which stories are published.
package struct MapTile: Hashable, Sendable {
    /// How many of an image's pixels there are, each way, for one pixel of a page.
    package enum Density: Int, Sendable {
        case single = 1
        case double = 2
    }

    package static let zooms = 0...19
    /// The side of a tile, in pixels of a page.
    package static let side = 256.0

    package let zoom: Int
    /// Counted eastwards from longitude -180.
    package let column: Int
    /// Counted southwards.
    package let row: Int

    /// Nil if there is no such tile.
    package init?(zoom: Int, column: Int, row: Int) {
        guard Self.zooms.contains(zoom) else { return nil }
        let indices = 0..<(1 << zoom)
        guard indices.contains(column), indices.contains(row) else { return nil }
        self.zoom = zoom
        self.column = column
        self.row = row
    }

    /// Nil if the zoom or the coordinate is out of range.
    package init?(containing coordinate: Coordinate, zoom: Int) {
        guard coordinate.isValid, Self.zooms.contains(zoom) else { return nil }
        let position = WebMercator.point(of: coordinate) * Double(1 << zoom)
        self.init(zoom: zoom, column: Int(position.x), row: Int(position.y))
    }

    package var northWest: Coordinate { WebMercator.coordinate(of: bounds.topLeft) }
    package var southEast: Coordinate { WebMercator.coordinate(of: bounds.bottomRight) }

    /// What it shows of the world of ``WebMercator``.
    var bounds: Box {
        let topLeft = Point(Double(column), Double(row))
        let tilesAcrossWorld = Double(1 << zoom)
        return Box(topLeft: topLeft / tilesAcrossWorld, bottomRight: (topLeft + 1) / tilesAcrossWorld)
    }
}
