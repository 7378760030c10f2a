import HereaboutsGeo
import HereaboutsWire

extension Shape {
    /// A circle that covers the shape. A point's has no radius.
    var bounds: GeoCircle {
        switch self {
        case .point(let point): GeoCircle(center: point, radiusMeters: 0)
        case .area(let area): area.bounds
        }
    }

    var center: Coordinate {
        switch self {
        case .point(let point): point
        case .area(let area): area.bounds.center
        }
    }
}

extension [Shape] {
    /// Nil unless the list is one point and nothing else.
    var onlyPoint: Coordinate? {
        guard count == 1, case .point(let point) = self[0] else { return nil }
        return point
    }
}
