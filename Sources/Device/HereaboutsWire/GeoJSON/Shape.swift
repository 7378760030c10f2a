import HereaboutsGeo

/// Where a file says that a place is. The caller turns it into the ground that the place covers, by giving a point a
/// radius or by using the polygons as they are.
package enum Shape: Equatable, Sendable {
    /// A point, which has no radius yet and has not been checked to lie on the Earth. That is left to the caller, since
    /// an import keeps a point whose latitude and longitude are swapped, for a person to correct.
    case point(Coordinate)
    /// One or more polygons.
    case area(Area)
}
