import Foundation
import HereaboutsGeo

/// A position as OpenStreetMap keeps it, in ten-millionths of a degree. `x` is the longitude and `y` the latitude.
struct MapPoint: Equatable {
    static let unitsPerDegree = 10_000_000.0
    /// The units of latitude in a metre.
    static let unitsPerMeter = unitsPerDegree * 180 / (.pi * Earth.radiusMeters)
    static let halfTurn = 1_800_000_000

    var x: Int
    var y: Int

    var coordinate: Coordinate {
        Coordinate(latitude: Double(y) / Self.unitsPerDegree, longitude: Double(x) / Self.unitsPerDegree)
    }

    /// How long a unit of longitude is here, as a share of a unit of latitude. It is above 0 even at a pole.
    var eastScale: Double { max(cos(coordinate.latitude * .pi / 180), 1e-6) }

    /// The way from here to another point on a flat map, in units of latitude. It may cross the antimeridian.
    func offset(to other: MapPoint, eastScale: Double) -> SIMD2<Double> {
        var east = other.x - x
        if abs(east) > Self.halfTurn {
            east -= 2 * Self.halfTurn * east.signum()
        }
        return SIMD2(Double(east) * eastScale, Double(other.y - y))
    }

    /// The distance to the nearest part of a line, in metres. It is meant for lines that are near.
    func meters(to line: [MapPoint]) -> Double {
        let scale = eastScale
        let offsets = line.map { offset(to: $0, eastScale: scale) }
        let squares = zip(offsets, offsets.dropFirst()).map { squaredDistanceFromOrigin(toSegmentFrom: $0, to: $1) }
        return (squares.min() ?? .infinity).squareRoot() / Self.unitsPerMeter
    }
}

extension MapPoint {
    /// A number that is out of range becomes the nearest that is in range.
    init(_ coordinate: Coordinate) {
        x = Self.units(ofDegrees: coordinate.longitude, limit: 180)
        y = Self.units(ofDegrees: coordinate.latitude, limit: 90)
    }

    static func units(ofDegrees degrees: Double, limit: Double) -> Int {
        guard !degrees.isNaN else { return 0 }
        return Int((min(max(degrees, -limit), limit) * unitsPerDegree).rounded())
    }
}

func squaredDistanceFromOrigin(toSegmentFrom start: SIMD2<Double>, to end: SIMD2<Double>) -> Double {
    let east = end.x - start.x
    let north = end.y - start.y
    let squaredLength = east * east + north * north
    let share = squaredLength > 0 ? min(max(-(start.x * east + start.y * north) / squaredLength, 0), 1) : 0
    let nearestX = start.x + share * east
    let nearestY = start.y + share * north
    return nearestX * nearestX + nearestY * nearestY
}
