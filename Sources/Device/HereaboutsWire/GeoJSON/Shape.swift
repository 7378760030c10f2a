import HereaboutsGeo

/// Where a file says that a place is, before it has become the place's area.
package enum Shape: Equatable, Sendable {
    /// A point, which has no radius yet and has not been checked to lie on the Earth.
    case point(Coordinate)
    /// One or more polygons.
    case area(Area)
}
