/// Everything within a distance of a point. The prefix keeps it apart from SwiftUI's `Circle`.
public struct GeoCircle: Hashable, Sendable, Codable {
    /// The middle of the circle.
    public var center: Coordinate
    /// The distance from the centre to the edge, along the ground.
    public var radiusMeters: Double

    /// Creates a circle, of 100 m unless stated.
    public init(center: Coordinate, radiusMeters: Double = 100) {
        self.center = center
        self.radiusMeters = radiusMeters
    }
}

extension GeoCircle {
    /// The largest radius of a circle, or of the circle round one polygon.
    package static let largestRadiusMeters = 2_000_000.0

    /// Metres to the edge: negative inside.
    package func edgeDistance(from point: Coordinate) -> Double {
        center.distance(to: point) - radiusMeters
    }

    /// The smallest circle that holds both.
    package func union(_ other: GeoCircle) -> GeoCircle {
        let apart = center.distance(to: other.center)
        if apart + other.radiusMeters <= radiusMeters { return self }
        if apart + radiusMeters <= other.radiusMeters { return other }
        let radius = (apart + radiusMeters + other.radiusMeters) / 2
        return GeoCircle(
            center: center.moved(meters: radius - radiusMeters, bearing: center.bearing(to: other.center)),
            radiusMeters: radius)
    }

    package func validate() throws(GeometryError) {
        try center.validate()
        guard radiusMeters > 0, radiusMeters <= Self.largestRadiusMeters else {
            throw GeometryError("radius \(radiusMeters) must be above 0 and at most 2,000,000 metres")
        }
    }
}
