import Foundation

/// The directions north and east as seen from one point on the Earth: a flat map that touches the sphere there.
///
/// ``Coordinate`` uses it for bearings and offsets, and ``GeoPolygon`` to do plane geometry on its rings.
package struct TangentFrame: Hashable, Sendable {
    /// The point at which the map touches the Earth.
    package let origin: UnitVector
    /// The directions that point north and east from the origin, along the ground. Each has length 1.
    package let north: UnitVector
    package let east: UnitVector

    package init(at coordinate: Coordinate) {
        let longitude = coordinate.longitude.degreesToRadians
        origin = UnitVector(coordinate)
        east = UnitVector(x: -sin(longitude), y: cos(longitude), z: 0)
        north = origin.cross(east)
    }

    /// The point at an offset in metres from the origin, reached along one great circle.
    package func point(north northMeters: Double, east eastMeters: Double) -> UnitVector {
        let meters = (northMeters * northMeters + eastMeters * eastMeters).squareRoot()
        guard meters > 0 else { return origin }

        // The move turns the origin through this angle about the Earth's centre, towards `offset`. Dividing `offset` by
        // `meters` gives it length 1.
        let angle = meters / Earth.radiusMeters
        let offset = north * northMeters + east * eastMeters
        return origin * cos(angle) + offset * (sin(angle) / meters)
    }

    /// Where a point falls on the flat map, with x to the east and y to the north.
    ///
    /// This is the gnomonic projection, which draws great circles as straight lines, so a polygon's edges stay straight
    /// on the map. The units are Earth radii. It holds only for the hemisphere that is centred on the origin.
    func project(_ point: UnitVector) -> SIMD2<Double> {
        SIMD2(east.dot(point), north.dot(point)) / origin.dot(point)
    }
}
