import Foundation
import HereaboutsGeo

/// A position on a flat map, with x to the right and y downwards.
typealias Point = SIMD2<Double>

extension Point {
    var length: Double { (x * x + y * y).squareRoot() }

    /// The direction, in radians clockwise from the right.
    var angle: Double { atan2(y, x) }
}

/// The projection of web maps. The *world* is a square from 0 to 1, whose origin is its north-west corner.
enum WebMercator {
    /// The latitude at which the map is cut off to make it square.
    private static let largestLatitude = 85.051_128_78

    static func point(of coordinate: Coordinate) -> Point {
        let latitude = min(max(coordinate.latitude, -largestLatitude), largestLatitude)
        let northing = asinh(tan(latitude * .pi / 180))
        return Point(0.5 + coordinate.longitude / 360, 0.5 - northing / (2 * .pi))
    }

    /// A point outside the world is moved to its edge.
    static func coordinate(of point: Point) -> Coordinate {
        let inside = point.clamped(lowerBound: .zero, upperBound: .one)
        let northing = (0.5 - inside.y) * 2 * .pi
        return Coordinate(latitude: atan(sinh(northing)) * 180 / .pi, longitude: (inside.x - 0.5) * 360)
    }
}
