import Foundation
import HereaboutsGeo
import HereaboutsText

/// A box of latitudes and longitudes. One whose west is greater than its east crosses the antimeridian.
struct Extent: Sendable, JSONConvertible {
    var west: Double
    var south: Double
    var east: Double
    var north: Double

    init(west: Double, south: Double, east: Double, north: Double) {
        (self.west, self.south, self.east, self.north) = (west, south, east, north)
    }

    /// Round some circles. Near a pole or the antimeridian it takes every longitude.
    init?(round circles: [GeoCircle]) {
        guard !circles.isEmpty else { return nil }
        self.init(west: 180, south: 90, east: -180, north: -90)
        for circle in circles {
            let (center, degrees) = (circle.center, circle.radiusMeters / Earth.radiusMeters * 180 / .pi)
            let width = degrees / cos(min(abs(center.latitude) + degrees, 90) * .pi / 180)
            let wraps = abs(center.longitude) + width > 180
            (south, north) = (min(south, center.latitude - degrees), max(north, center.latitude + degrees))
            (west, east) =
                wraps ? (-180, 180) : (min(west, center.longitude - width), max(east, center.longitude + width))
        }
    }

    var longitudes: [ClosedRange<Double>] { west <= east ? [west...east] : [west...180, -180...east] }
    var json: JSONValue { [west, south, east, north].json }
}

extension Call {
    func box(_ name: String) throws(FieldError) -> Extent? {
        try parameter(name, "west,south,east,north in degrees, with south no greater than north") { text in
            let edges = text.split(separator: ",", omittingEmptySubsequences: false).map {
                Numeral.parse($0.trimmed) ?? .nan
            }
            guard edges.count == 4, zip(edges, [180, 90, 180, 90]).allSatisfy({ abs($0) <= $1 }), edges[1] <= edges[3]
            else { return nil }
            return Extent(west: edges[0], south: edges[1], east: edges[2], north: edges[3])
        }
    }
}
