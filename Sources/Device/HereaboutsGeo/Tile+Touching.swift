import Foundation

// Finds the map tiles that an area touches, which means that it overlaps them at all. Tiles are the squares, about 7 km
// on a side, by which phones download stories. The server puts a place in every tile that the place touches, and a
// phone downloads the tiles that a circle around the phone touches.
extension Tile {
    /// `overlaps` divides a tile into ever smaller boxes. It stops at a box whose corners are nearer than this to its
    /// middle, and counts that box as touched.
    private static let precisionMeters = 10.0

    /// Every tile that the area touches, from south to north and then from west to east. A tile that the area misses by
    /// under 10 m may be among them. An invalid area touches none.
    package static func touching(_ area: Area) -> [Tile] {
        guard area.isValid else { return [] }

        // The polygons of one area may lie far apart, so each is taken by itself.
        let parts = area.isCircle ? [area] : area.polygons.map(Area.init)
        return Set(parts.flatMap(tilesTouching)).sorted()
    }

    private static func tilesTouching(part: Area) -> [Tile] {
        let enclosingCircle = part.bounds
        let candidates = tilesInBoundingBox(of: enclosingCircle)
        // A part whose bounding box lies within one tile must touch that tile.
        if candidates.count == 1 { return candidates }

        return candidates.filter { tile in overlaps(part, latitudes: tile.latitudes, longitudes: tile.longitudes) }
    }

    /// The tiles between a circle's least and greatest latitudes, and between its least and greatest longitudes.
    private static func tilesInBoundingBox(of circle: GeoCircle) -> [Tile] {
        let center = circle.center
        let radiusRadians = circle.radiusMeters / Earth.radiusMeters
        let halfHeightDegrees = radiusRadians.radiansToDegrees

        let halfWidthDegrees: Double
        let holdsPole = abs(center.latitude) + halfHeightDegrees >= 90
        if holdsPole {
            halfWidthDegrees = 180
        } else {
            // Meridians draw together towards the poles, so the same radius spans more degrees of longitude there.
            let sineOfHalfWidth = sin(radiusRadians) / cos(center.latitude.degreesToRadians)
            halfWidthDegrees = asin(min(sineOfHalfWidth, 1)).radiansToDegrees
        }

        let southRow = row(at: center.latitude - halfHeightDegrees)
        let northRow = row(at: center.latitude + halfHeightDegrees)
        return (southRow...northRow).flatMap { row in
            tiles(inRow: row, west: center.longitude - halfWidthDegrees, east: center.longitude + halfWidthDegrees)
        }
    }

    /// The tiles of one row between two longitudes, either of which may lie past the antimeridian.
    private static func tiles(inRow row: Int, west: Double, east: Double) -> [Tile] {
        let count = columnCount(inRow: row)
        let westColumn = unwrappedColumn(at: west, columnCount: count)
        let eastColumn = unwrappedColumn(at: east, columnCount: count)

        // For a circle that holds a pole, the range goes more than once round the Earth, so it is cut to one row's
        // worth.
        let columns = (westColumn...eastColumn).prefix(count)
        // A column past the antimeridian is negative, or `count` or more, so it is wrapped back into the row.
        return columns.compactMap { column in Tile(row: row, column: (column + count) % count) }
    }

    /// Whether the area overlaps a box of latitudes and longitudes.
    ///
    /// The answer is no if the area is further from the box's middle than any corner is, and yes if the middle is
    /// inside the area. Otherwise the box is cut into quarters, and each is tested in the same way. This needs nothing
    /// but distances, so it works for any shape.
    private static func overlaps(_ area: Area, latitudes: ClosedRange<Double>, longitudes: ClosedRange<Double>) -> Bool
    {
        let middle = Coordinate(middleOf: latitudes, longitudes)

        // The two east corners are as far from the middle as the two west ones.
        let southWest = Coordinate(latitude: latitudes.lowerBound, longitude: longitudes.lowerBound)
        let northWest = Coordinate(latitude: latitudes.upperBound, longitude: longitudes.lowerBound)
        let metersToFarthestCorner = max(middle.distance(to: southWest), middle.distance(to: northWest))

        // The distance to the area's edge is negative inside the area.
        let metersToArea = area.edgeDistance(from: middle)
        if metersToArea > metersToFarthestCorner { return false }
        if metersToArea <= 0 { return true }
        if metersToFarthestCorner < precisionMeters { return true }

        let south = latitudes.lowerBound...middle.latitude
        let north = middle.latitude...latitudes.upperBound
        let west = longitudes.lowerBound...middle.longitude
        let east = middle.longitude...longitudes.upperBound
        return overlaps(area, latitudes: south, longitudes: west)
            || overlaps(area, latitudes: south, longitudes: east)
            || overlaps(area, latitudes: north, longitudes: west)
            || overlaps(area, latitudes: north, longitudes: east)
    }
}
