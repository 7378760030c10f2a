import Foundation
import HereaboutsGeo
import HereaboutsText

/// A box of latitudes and longitudes, in degrees. A box whose west is greater than its east crosses the antimeridian.
package struct CoordinateBounds: Hashable, Sendable, JSONConvertible {
    /// The longitude of the antimeridian.
    package static let largestLongitude = 180.0
    /// The latitude of a pole.
    package static let largestLatitude = 90.0

    package private(set) var west: Double
    package private(set) var south: Double
    package private(set) var east: Double
    package private(set) var north: Double

    package init(west: Double, south: Double, east: Double, north: Double) {
        self.west = west
        self.south = south
        self.east = east
        self.north = north
    }

    /// The box round some circles, or nil if there are none.
    ///
    /// If a circle reaches a pole or the antimeridian, or nearly so, the box spans every longitude, from -180 to 180.
    /// Its latitudes are not clamped, so they go beyond 90 degrees if a circle covers a pole.
    package init?(round circles: [GeoCircle]) {
        guard !circles.isEmpty else { return nil }
        // The box starts inside out, so that the first circle sets every edge.
        self.init(
            west: Self.largestLongitude, south: Self.largestLatitude, east: -Self.largestLongitude,
            north: -Self.largestLatitude)
        for circle in circles { include(circle) }
    }

    package var latitudes: ClosedRange<Double> { south...north }

    /// One range, or two if the box crosses the antimeridian.
    package var longitudes: [ClosedRange<Double>] {
        west <= east ? [west...east] : [west...Self.largestLongitude, -Self.largestLongitude...east]
    }

    package func contains(_ point: Coordinate) -> Bool {
        latitudes.contains(point.latitude) && longitudes.contains { $0.contains(point.longitude) }
    }

    /// The edges in the order of a GeoJSON bounding box.
    package var json: JSONValue { [west, south, east, north].json }

    private mutating func include(_ circle: GeoCircle) {
        let center = circle.center
        // The radius in degrees of latitude.
        let halfHeight = circle.radiusMeters / Earth.radiusMeters * 180 / .pi
        south = min(south, center.latitude - halfHeight)
        north = max(north, center.latitude + halfHeight)

        // A degree of longitude is shortest at the circle's edge that is nearest to a pole. Measuring there gives the
        // most degrees, so the box is sure to hold the circle.
        let highestLatitude = min(abs(center.latitude) + halfHeight, Self.largestLatitude)
        let halfWidth = halfHeight / cos(highestLatitude * .pi / 180)
        if abs(center.longitude) + halfWidth > Self.largestLongitude {
            west = -Self.largestLongitude
            east = Self.largestLongitude
        } else {
            west = min(west, center.longitude - halfWidth)
            east = max(east, center.longitude + halfWidth)
        }
    }
}
