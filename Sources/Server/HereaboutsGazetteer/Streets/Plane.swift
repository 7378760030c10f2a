import Foundation
import HereaboutsGeo

/// Metres east and north of the middle of a map.
typealias Point = SIMD2<Double>

/// A flat picture of a map's region, in which the geometry of streets is simple. Within 300 km of its middle, at
/// the latitudes where most people live, lengths are right to about 5%.
struct Plane: Sendable {
    private static let metersPerDegreeOfLatitude = 111_195.0
    /// This keeps the scale finite at the poles.
    private static let leastLongitudeScale = 0.01

    private let origin: Coordinate
    private let metersPerDegree: SIMD2<Double>

    init(around origin: Coordinate) {
        self.origin = origin
        let longitudeScale = max(cos(origin.latitude * .pi / 180), Self.leastLongitudeScale)
        metersPerDegree = SIMD2(longitudeScale, 1) * Self.metersPerDegreeOfLatitude
    }

    func point(at coordinate: Coordinate) -> Point {
        let degreesEast = remainder(coordinate.longitude - origin.longitude, 360)
        return SIMD2(degreesEast, coordinate.latitude - origin.latitude) * metersPerDegree
    }

    func coordinate(at point: Point) -> Coordinate {
        let degrees = point / metersPerDegree
        return Coordinate(
            latitude: min(max(origin.latitude + degrees.y, -90), 90),
            longitude: remainder(origin.longitude + degrees.x, 360))
    }
}

extension Point {
    func distance(to other: Point) -> Double {
        (self - other).dot(self - other).squareRoot()
    }

    func dot(_ other: Point) -> Double { x * other.x + y * other.y }

    /// For two directions of length 1, this is the sine of the angle between them.
    func cross(_ other: Point) -> Double { x * other.y - y * other.x }
}

/// A straight piece of a street, which is longer than 0.
struct Segment: Sendable {
    let start: Point
    let end: Point

    var length: Double { start.distance(to: end) }
    var direction: Point { (end - start) / length }
    var middle: Point { (start + end) / 2 }

    func nearestPoint(to point: Point) -> Point {
        let span = end - start
        let share = (point - start).dot(span) / span.dot(span)
        return start + span * min(max(share, 0), 1)
    }

    /// Where two segments come closest, and how far apart they are there.
    func closestApproach(to other: Segment) -> (point: Point, meters: Double) {
        let span = end - start
        let otherSpan = other.end - other.start
        // For parallel segments these shares are not finite, and so are in no range.
        let share = (other.start - start).cross(otherSpan) / span.cross(otherSpan)
        let otherShare = (other.start - start).cross(span) / span.cross(otherSpan)
        if (0...1).contains(share), (0...1).contains(otherShare) { return (start + span * share, 0) }

        // Segments that do not cross are closest at an end of one of them.
        let pairs = [
            (start, other.nearestPoint(to: start)), (end, other.nearestPoint(to: end)),
            (other.start, nearestPoint(to: other.start)), (other.end, nearestPoint(to: other.end)),
        ]
        let closest = pairs.min { $0.0.distance(to: $0.1) < $1.0.distance(to: $1.1) } ?? pairs[0]
        return ((closest.0 + closest.1) / 2, closest.0.distance(to: closest.1))
    }
}

/// The course of a street.
struct Centerline: Sendable {
    let segments: [Segment]

    init(_ lines: [[Coordinate]], in plane: Plane) {
        let all = lines.flatMap { line in
            let points = line.map(plane.point)
            return zip(points, points.dropFirst()).map(Segment.init)
        }
        segments = all.filter { $0.length > 0 }
    }

    /// The point of the street that is nearest to another, and the street's direction there.
    func nearest(to target: Point) -> (point: Point, direction: Point)? {
        var best: (segment: Segment, point: Point, meters: Double)?
        for segment in segments {
            let point = segment.nearestPoint(to: target)
            let meters = point.distance(to: target)
            if meters < best?.meters ?? .infinity { best = (segment, point, meters) }
        }
        return best.map { ($0.point, $0.segment.direction) }
    }

    func distance(to target: Point) -> Double {
        nearest(to: target)?.point.distance(to: target) ?? .infinity
    }
}
