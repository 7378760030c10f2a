import Foundation

/// An area with an outline and any number of holes.
///
/// Edges are the shortest lines between their ends, so a polygon may cross the antimeridian or hold a pole. Rings may
/// wind either way, and need not repeat their first point.
public struct GeoPolygon: Hashable, Sendable {
    /// The outer ring, without a closing point.
    public let outline: [Coordinate]
    /// The rings cut out of the area, without closing points.
    public let holes: [[Coordinate]]

    package let bounds: GeoCircle
    private let frame: TangentFrame
    private let rings: [[UnitVector]]
    private let flatRings: [[SIMD2<Double>]]

    package static let mostVertices = 50_000

    /// Creates a polygon.
    ///
    /// - Throws: ``GeometryError`` if a coordinate is invalid, a ring has fewer than three distinct points, there are
    ///   over 50,000 points, or the polygon does not fit in a circle of 2,000 km radius.
    public init(outline: [Coordinate], holes: [[Coordinate]] = []) throws(GeometryError) {
        let count = holes.reduce(outline.count) { $0 + $1.count }
        guard count <= Self.mostVertices else {
            throw GeometryError("the polygon has \(count) points, and the limit is \(Self.mostVertices). Simplify it")
        }
        self.outline = try Self.opened(outline)
        self.holes = try holes.map(Self.opened)
        rings = ([self.outline] + self.holes).map { $0.map(UnitVector.init) }
        guard let bounds = Self.circle(round: rings.flatMap { $0 }),
            bounds.radiusMeters <= GeoCircle.largestRadiusMeters
        else { throw GeometryError("the polygon does not fit in a circle of 2,000 km radius") }
        let frame = TangentFrame(at: bounds.center)
        (self.bounds, self.frame) = (bounds, frame)
        flatRings = rings.map { $0.map(frame.project) }
    }

    func contains(_ point: UnitVector) -> Bool {
        guard frame.origin.distance(to: point) <= bounds.radiusMeters else { return false }
        let flat = frame.project(point)
        return Self.ring(flatRings[0], holds: flat) && !flatRings.dropFirst().contains { Self.ring($0, holds: flat) }
    }

    /// Metres to the nearest edge: negative inside.
    func edgeDistance(from point: UnitVector) -> Double {
        var least = Double.infinity
        for ring in rings {
            var start = ring[ring.count - 1]
            for end in ring {
                least = min(least, Self.squaredChord(from: point, toArcFrom: start, to: end))
                start = end
            }
        }
        let meters = Earth.meters(overChord: least.squareRoot())
        return contains(point) ? -meters : meters
    }

    private static func opened(_ ring: [Coordinate]) throws(GeometryError) -> [Coordinate] {
        var points: [Coordinate] = []
        for point in ring where point != points.last {
            try point.validate()
            points.append(point)
        }
        if points.first == points.last { _ = points.popLast() }
        guard Set(points).count >= 3 else { throw GeometryError("a polygon's ring needs three distinct points") }
        return points
    }

    /// Centred on the middle of the bounding box, which densely drawn stretches of the outline cannot pull aside.
    private static func circle(round points: [UnitVector]) -> GeoCircle? {
        let box = Box(points)
        guard let center = (box.low + box.high).normalized else { return nil }
        let chord = points.reduce(0) { max($0, center.squaredChord(to: $1)) }.squareRoot()
        return GeoCircle(center: center.coordinate, radiusMeters: Earth.meters(overChord: chord) + 0.001)
    }

    private static func ring(_ ring: [SIMD2<Double>], holds point: SIMD2<Double>) -> Bool {
        var (isInside, a) = (false, ring[ring.count - 1])
        for b in ring {
            if (a.y > point.y) != (b.y > point.y), point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) {
                isInside.toggle()
            }
            a = b
        }
        return isInside
    }

    /// The start of the arc is left to the edge before it.
    private static func squaredChord(from point: UnitVector, toArcFrom start: UnitVector, to end: UnitVector) -> Double
    {
        // Crossing with the difference keeps its precision on edges a few centimetres long.
        let normal = start.cross(end - start)
        guard normal.cross(start).dot(point) > 0, end.cross(normal).dot(point) > 0 else {
            return point.squaredChord(to: end)
        }
        let squaredSine = min(normal.dot(point) * normal.dot(point) / normal.dot(normal), 1)
        return 2 * squaredSine / (1 + (1 - squaredSine).squareRoot())
    }
}
