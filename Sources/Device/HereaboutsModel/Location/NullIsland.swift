import HereaboutsGeo

/// The position at latitude 0 and longitude 0, which mapmakers call Null Island.
///
/// A GPS receiver may report it until it has found its real position, so the code that reads recorded tracks uses this
/// type to drop such points.
package enum NullIsland {
    private static let center = Coordinate(latitude: 0, longitude: 0)
    /// A track that comes this close may really have passed through the position.
    private static let nearbyMeters = 10_000.0

    /// Whether a point is exactly 0, 0.
    package static func contains(_ point: Coordinate) -> Bool {
        point == center
    }

    /// Whether a track has points at 0, 0 that must be false, because it has other points and they are all far away.
    package static func isSpurious(among points: some Collection<Coordinate>) -> Bool {
        guard points.contains(where: contains) else { return false }
        let otherPoints = points.lazy.filter { !contains($0) }
        guard !otherPoints.isEmpty else { return false }
        return otherPoints.allSatisfy { $0.distance(to: center) > nearbyMeters }
    }
}
