import HereaboutsGeo
import HereaboutsOSM

// Names a point, such as a pin that an editor has dropped.
extension Gazetteer {
    /// A pin this near to a place's point, a house or a corner is on it.
    private static let onSpotMeters = 25.0
    /// A pin this near to the middle of two streets is where they cross.
    private static let inJunctionMeters = 6.0
    /// A pin is named after a street that is at most this far away.
    private static let farthestStreetMeters = 200.0
    /// A place that is wider than this says little about where in it a pin is, so a nearby street is preferred.
    private static let widestTellingRadiusMeters = 1000.0

    /// The name of the place, corner, address or street at a point. Nil if there is nothing near.
    package func name(of coordinate: Coordinate) throws -> String? {
        let streets = try roadsByDistance(from: coordinate)
        // A pin in the middle of a junction is not named after the shop on its corner.
        if let corner = Self.corner(among: streets, withinMeters: Self.inJunctionMeters) { return corner }

        let around = try placesAround(coordinate)
        if let place = around.first, place.bounds.radiusMeters <= Self.widestTellingRadiusMeters { return place.name }
        if let corner = Self.corner(among: streets, withinMeters: Self.onSpotMeters) { return corner }
        return try address(at: coordinate) ?? streets.first?.road.displayName ?? around.first?.name
    }

    private static func corner(among streets: [(road: Road, meters: Double)], withinMeters meters: Double) -> String? {
        let touching = streets.filter { $0.meters <= meters && !$0.road.isPath }.map(\.road)
        guard let first = touching.first, let second = touching.first(where: { $0.name.base != first.name.base }) else {
            return nil
        }
        return "\(first.displayName) & \(second.displayName)"
    }

    /// The places that hold a point or stand at it, the smallest first, and then the nearest.
    private func placesAround(_ coordinate: Coordinate) throws -> [MapPlace] {
        let nearby = try map.places(near: coordinate, withinMeters: Self.onSpotMeters).filter { !$0.isLocality }
        let around = try nearby.filter { place in
            if place.bounds.center.distance(to: coordinate) <= Self.onSpotMeters { return true }
            return try map.outline(ofPlace: place.id).contains { Area($0).contains(coordinate) }
        }
        return around.sorted {
            ($0.bounds.radiusMeters, $0.bounds.center.distance(to: coordinate))
                < ($1.bounds.radiusMeters, $1.bounds.center.distance(to: coordinate))
        }
    }

    private func roadsByDistance(from coordinate: Coordinate) throws -> [(road: Road, meters: Double)] {
        let point = roads.plane.point(at: coordinate)
        let nearby = try roads.roads(near: coordinate, withinMeters: Self.farthestStreetMeters).map { road in
            (road: road, meters: try roads.centerline(of: road).distance(to: point))
        }
        return nearby.filter { $0.meters <= Self.farthestStreetMeters }.sorted { $0.meters < $1.meters }
    }

    private func address(at coordinate: Coordinate) throws -> String? {
        let mapped = try map.addresses(near: coordinate, withinMeters: Self.onSpotMeters).filter { !$0.isInterpolated }
        let nearest = mapped.min { $0.coordinate.distance(to: coordinate) < $1.coordinate.distance(to: coordinate) }
        guard let nearest, nearest.coordinate.distance(to: coordinate) <= Self.onSpotMeters else { return nil }

        let language = roads.language(of: StreetName(Word.split(nearest.streetName)[...]))
        let withNumber = language.addressName.replacing("{number}", with: nearest.number)
        return withNumber.replacing("{street}", with: nearest.streetName)
    }
}
