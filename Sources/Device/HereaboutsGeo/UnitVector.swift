import Foundation

/// The Earth as the geometry sees it: a sphere.
@usableFromInline package enum Earth {
    /// The IUGG mean radius.
    @inlinable package static var radiusMeters: Double { 6_371_008.8 }

    /// The length of the arc over a chord of the unit sphere.
    @inlinable package static func meters(overChord chord: Double) -> Double {
        2 * radiusMeters * asin(min(chord / 2, 1))
    }

    /// The chord of the unit sphere under an arc.
    package static func chord(underMeters meters: Double) -> Double {
        2 * sin(min(meters / radiusMeters, .pi) / 2)
    }
}

/// A direction from the Earth's centre. In three dimensions the poles and the antimeridian need no special case.
@usableFromInline package struct UnitVector: Hashable, Sendable {
    @usableFromInline package var x: Double
    @usableFromInline package var y: Double
    @usableFromInline package var z: Double

    @inlinable package init(x: Double, y: Double, z: Double) {
        (self.x, self.y, self.z) = (x, y, z)
    }

    package init(_ coordinate: Coordinate) {
        let (latitude, longitude) = (coordinate.latitude * .pi / 180, coordinate.longitude * .pi / 180)
        self.init(x: cos(latitude) * cos(longitude), y: cos(latitude) * sin(longitude), z: sin(latitude))
    }

    package var coordinate: Coordinate {
        Coordinate(latitude: atan2(z, hypot(x, y)) * 180 / .pi, longitude: atan2(y, x) * 180 / .pi)
    }

    @inlinable @inline(__always) package func squaredChord(to other: UnitVector) -> Double {
        (self - other).dot(self - other)
    }

    @inlinable package func distance(to other: UnitVector) -> Double {
        Earth.meters(overChord: squaredChord(to: other).squareRoot())
    }

    @inlinable @inline(__always) package func dot(_ other: UnitVector) -> Double {
        x * other.x + y * other.y + z * other.z
    }

    func cross(_ other: UnitVector) -> UnitVector {
        UnitVector(x: y * other.z - z * other.y, y: z * other.x - x * other.z, z: x * other.y - y * other.x)
    }

    /// The same direction at length 1, or nil where the parts of a sum have cancelled out.
    package var normalized: UnitVector? {
        let length = dot(self).squareRoot()
        return length > 1e-12 ? self * (1 / length) : nil
    }

    @inlinable @inline(__always) package subscript(axis: Int) -> Double { axis == 0 ? x : axis == 1 ? y : z }

    @inlinable package static func + (a: UnitVector, b: UnitVector) -> UnitVector {
        UnitVector(x: a.x + b.x, y: a.y + b.y, z: a.z + b.z)
    }

    @inlinable @inline(__always) package static func - (a: UnitVector, b: UnitVector) -> UnitVector {
        UnitVector(x: a.x - b.x, y: a.y - b.y, z: a.z - b.z)
    }

    @inlinable package static func * (a: UnitVector, factor: Double) -> UnitVector {
        UnitVector(x: a.x * factor, y: a.y * factor, z: a.z * factor)
    }
}

/// North and east as seen from one point.
package struct TangentFrame: Hashable, Sendable {
    package let origin: UnitVector
    package let north: UnitVector
    package let east: UnitVector

    package init(at coordinate: Coordinate) {
        let longitude = coordinate.longitude * .pi / 180
        origin = UnitVector(coordinate)
        east = UnitVector(x: -sin(longitude), y: cos(longitude), z: 0)
        north = origin.cross(east)
    }

    package func point(north northMeters: Double, east eastMeters: Double) -> UnitVector {
        let meters = (northMeters * northMeters + eastMeters * eastMeters).squareRoot()
        guard meters > 0 else { return origin }
        let angle = meters / Earth.radiusMeters
        return origin * cos(angle) + (north * northMeters + east * eastMeters) * (sin(angle) / meters)
    }

    /// The gnomonic projection, which keeps great circles straight. It holds for the hemisphere round the origin.
    func project(_ point: UnitVector) -> SIMD2<Double> {
        SIMD2(east.dot(point), north.dot(point)) / origin.dot(point)
    }
}
