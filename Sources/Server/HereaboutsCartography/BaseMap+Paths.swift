import HereaboutsGeo

// Chooses the tiles that a page embeds, to show some paths with no server.
extension BaseMap {
    /// Even a path that stays at one spot gets the zooms from its district down to its block.
    private static let districtZoom = 14
    private static let blockZoom = 17
    /// How many tiles beside and above a path's own it takes to fill a page's map, which is wider than it is high.
    private static let columnsBesidePath = 2
    private static let rowsAbovePath = 1

    /// The tiles round some paths, from a zoom that shows them all to the closest that keeps their number within a
    /// limit. A zoom has all its tiles or none. The result is empty if no path touches the map.
    package func tiles(along paths: [[Coordinate]], atMost limit: Int) -> [MapTile] {
        let projected = paths.map { $0.map(WebMercator.point) }
        let extent = Box(around: projected.joined()).size.max()
        let widestZoom = (0...Self.districtZoom).last { extent * Double(1 << $0) <= 1 } ?? 0
        // Repeating the last point makes a line even of a path that has only one.
        let lines = projected.flatMap { bounds.clip(line: $0 + $0.suffix(1)) }

        var chosen: [MapTile] = []
        for zoom in widestZoom...Self.blockZoom {
            let crossed = Set(lines.flatMap { Self.cells(crossedBy: $0, zoom: zoom) })
            let tiles = Set(crossed.flatMap { Self.tiles(around: $0, zoom: zoom) }).filter(covers)
            guard chosen.count + tiles.count <= limit else { break }
            chosen += tiles.sorted { ($0.row, $0.column) < ($1.row, $1.column) }
        }
        return chosen
    }

    /// The columns and rows of points along a line, which are no further apart than a tile is wide.
    private static func cells(crossedBy line: [Point], zoom: Int) -> Set<SIMD2<Int>> {
        let points = line.map { $0 * Double(1 << zoom) }
        var cells: Set<SIMD2<Int>> = []
        for (start, end) in zip(points, points.dropFirst()) {
            let stepCount = Int((end - start).length) + 1
            for step in 0...stepCount {
                cells.insert(SIMD2(start + (end - start) * Double(step) / Double(stepCount), rounding: .down))
            }
        }
        return cells
    }

    private static func tiles(around cell: SIMD2<Int>, zoom: Int) -> [MapTile] {
        (-rowsAbovePath...rowsAbovePath).flatMap { down in
            (-columnsBesidePath...columnsBesidePath).compactMap { right in
                MapTile(zoom: zoom, column: cell.x + right, row: cell.y + down)
            }
        }
    }
}
