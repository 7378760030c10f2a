import Foundation

/// A point on the Earth, as a direction from the Earth's centre. All distances and searches are worked out on these,
/// because in three dimensions the poles and the antimeridian need no special case.
///
/// The x axis points to latitude 0 and longitude 0, the y axis to longitude 90° east, and the z axis to the north pole.
///
/// A vector that is made from a ``Coordinate`` has length 1. Sums, differences and products use the same type without
/// keeping that length, and ``normalized`` restores it.
///
/// The members that are marked `@inlinable` can be compiled into callers in other modules, to save a call.
@usableFromInline package struct UnitVector: Hashable, Sendable {
    @usableFromInline package var x: Double
    @usableFromInline package var y: Double
    @usableFromInline package var z: Double

    /// A vector that is no longer than this is only rounding error, and has no direction.
    private static let negligibleLength = 1e-12

    @inlinable package init(x: Double, y: Double, z: Double) {
        self.x = x
        self.y = y
        self.z = z
    }

    package init(_ coordinate: Coordinate) {
        let latitude = coordinate.latitude.degreesToRadians
        let longitude = coordinate.longitude.degreesToRadians
        self.init(x: cos(latitude) * cos(longitude), y: cos(latitude) * sin(longitude), z: sin(latitude))
    }

    /// The point on the Earth that lies in this direction.
    package var coordinate: Coordinate {
        let latitude = atan2(z, hypot(x, y))
        let longitude = atan2(y, x)
        return Coordinate(latitude: latitude.radiansToDegrees, longitude: longitude.radiansToDegrees)
    }

    /// The same direction at length 1, or nil if the vector is too short to have a direction, as the sum of two
    /// opposite points is.
    package var normalized: UnitVector? {
        let length = dot(self).squareRoot()
        guard length > Self.negligibleLength else { return nil }
        return self * (1 / length)
    }

    /// The squared length of the straight line through the Earth (the *chord*) to another point, in Earth radii. It
    /// orders points as ``distance(to:)`` does, and costs less.
    @inlinable @inline(__always) package func squaredChord(to other: UnitVector) -> Double {
        let difference = self - other
        return difference.dot(difference)
    }

    /// The distance to another point along the ground, in metres.
    @inlinable package func distance(to other: UnitVector) -> Double {
        Earth.meters(overChord: squaredChord(to: other).squareRoot())
    }

    /// The component along an axis: 0 for x, 1 for y and 2 for z. K-d trees use it to split points.
    @inlinable @inline(__always) package subscript(axis: Int) -> Double {
        switch axis {
        case 0: x
        case 1: y
        default: z
        }
    }

    // MARK: Vector arithmetic

    @inlinable @inline(__always) package func dot(_ other: UnitVector) -> Double {
        x * other.x + y * other.y + z * other.z
    }

    func cross(_ other: UnitVector) -> UnitVector {
        UnitVector(x: y * other.z - z * other.y, y: z * other.x - x * other.z, z: x * other.y - y * other.x)
    }

    @inlinable package static func + (a: UnitVector, b: UnitVector) -> UnitVector {
        UnitVector(x: a.x + b.x, y: a.y + b.y, z: a.z + b.z)
    }

    @inlinable @inline(__always) package static func - (a: UnitVector, b: UnitVector) -> UnitVector {
        UnitVector(x: a.x - b.x, y: a.y - b.y, z: a.z - b.z)
    }

    @inlinable package static func * (vector: UnitVector, factor: Double) -> UnitVector {
        UnitVector(x: vector.x * factor, y: vector.y * factor, z: vector.z * factor)
    }
}
