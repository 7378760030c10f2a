import Foundation

/// A map square about 7 km on a side: the unit of download.
///
/// Rows are a sixteenth of a degree tall, counted from the south pole. Each is cut, eastward from longitude -180, into
/// `floor(5760 × cos(latitude of its middle))` columns. Web Mercator tiles would shrink towards the poles, and a
/// request for one would then give away a finer position in Tromsø than in Quito.
package struct Tile: Hashable, Comparable, Sendable, CustomStringConvertible {
    package let row: Int
    package let column: Int

    package static let rowCount = 2880
    private static let rowDegrees = 180 / Double(rowCount)

    package static func columnCount(inRow row: Int) -> Int {
        Int(2 * Double(rowCount) * cos((-90 + (Double(row) + 0.5) * rowDegrees) * .pi / 180))
    }

    package init?(row: Int, column: Int) {
        guard (0..<Self.rowCount).contains(row), (0..<Self.columnCount(inRow: row)).contains(column) else { return nil }
        (self.row, self.column) = (row, column)
    }

    /// The tile that holds a point, or nil if the point is invalid.
    package init?(containing point: Coordinate) {
        guard point.isValid else { return nil }
        let row = Self.row(at: point.latitude)
        let columns = Self.columnCount(inRow: row)
        self.init(row: row, column: Int((point.longitude + 180) / 360 * Double(columns)) % columns)
    }

    package var description: String { "\(row)/\(column)" }

    package var latitudes: ClosedRange<Double> {
        (-90 + Double(row) * Self.rowDegrees)...(-90 + Double(row + 1) * Self.rowDegrees)
    }

    package var longitudes: ClosedRange<Double> {
        let columns = Double(Self.columnCount(inRow: row))
        return (-180 + 360 * Double(column) / columns)...(-180 + 360 * Double(column + 1) / columns)
    }

    package var middle: Coordinate {
        Coordinate(
            latitude: (latitudes.lowerBound + latitudes.upperBound) / 2,
            longitude: (longitudes.lowerBound + longitudes.upperBound) / 2)
    }

    package static func < (a: Tile, b: Tile) -> Bool { (a.row, a.column) < (b.row, b.column) }

    /// Every tile that the area touches, in order. A tile that it misses by under 10 m may be among them.
    package static func touching(_ area: Area) -> [Tile] {
        guard (try? area.validate()) != nil else { return [] }
        let parts = area.polygons.isEmpty ? [area] : area.polygons.map(Area.init)
        let tiles = parts.flatMap { part in
            let candidates = candidates(round: part.bounds)
            return candidates.count == 1 ? candidates : candidates.filter { touches(part, $0.latitudes, $0.longitudes) }
        }
        return Set(tiles).sorted()
    }

    private static func row(at latitude: Double) -> Int {
        min(max(Int((latitude + 90) / rowDegrees), 0), rowCount - 1)
    }

    private static func candidates(round circle: GeoCircle) -> [Tile] {
        let (center, angle) = (circle.center, circle.radiusMeters / Earth.radiusMeters)
        let degrees = angle * 180 / .pi
        let holdsPole = abs(center.latitude) + degrees >= 90
        let halfWidth = holdsPole ? 180 : asin(min(sin(angle) / cos(center.latitude * .pi / 180), 1)) * 180 / .pi
        return (row(at: center.latitude - degrees)...row(at: center.latitude + degrees)).flatMap { row in
            let columns = columnCount(inRow: row)
            let column = { (longitude: Double) in Int(((longitude + 180) / 360 * Double(columns)).rounded(.down)) }
            return (column(center.longitude - halfWidth)...column(center.longitude + halfWidth)).prefix(columns)
                .compactMap { Tile(row: row, column: ($0 + columns) % columns) }
        }
    }

    /// Quarters the box until the distance from its middle settles the matter, which works for any shape.
    private static func touches(_ area: Area, _ rows: ClosedRange<Double>, _ columns: ClosedRange<Double>) -> Bool {
        let middle = Coordinate(
            latitude: (rows.lowerBound + rows.upperBound) / 2, longitude: (columns.lowerBound + columns.upperBound) / 2)
        let reach = max(
            middle.distance(to: Coordinate(latitude: rows.lowerBound, longitude: columns.lowerBound)),
            middle.distance(to: Coordinate(latitude: rows.upperBound, longitude: columns.lowerBound)))
        let distance = area.edgeDistance(from: middle)
        if distance > reach { return false }
        if distance <= 0 || reach < 10 { return true }
        return [rows.lowerBound...middle.latitude, middle.latitude...rows.upperBound].contains { half in
            touches(area, half, columns.lowerBound...middle.longitude)
                || touches(area, half, middle.longitude...columns.upperBound)
        }
    }
}

extension Tile {
    /// One number for the row and the column.
    package var key: Int { row << 16 | column }

    package init?(key: Int) {
        self.init(row: key >> 16, column: key & 0xFFFF)
    }
}
