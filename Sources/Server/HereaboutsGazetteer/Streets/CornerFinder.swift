import HereaboutsGeo

/// Finds where roads meet. It goes by their courses and not by shared nodes, so a bridge over a road makes a corner.
struct CornerFinder: Sendable {
    /// Roads that come this near meet, allowing for a divided road or a short link.
    private static let meetingMeters = 40.0
    /// Roads that come this near nearly meet, as where one ends at a square.
    private static let nearlyMeetingMeters = 150.0
    private static let meetingConfidence = 0.98
    private static let nearlyMeetingConfidence = 0.55
    /// Meetings that are this near to each other are one junction.
    private static let junctionMeters = 200.0

    let reader: RoadReader

    /// Every corner of a road that one name may mean with a road that another may.
    func corners(of firsts: [RoadCandidate], and seconds: [RoadCandidate]) throws -> [Reading] {
        var readings: [Reading] = []
        for first in firsts.prefix(RoadCandidate.mostTried) {
            for second in seconds.prefix(RoadCandidate.mostTried) {
                readings += try corners(of: first, and: second)
            }
        }
        return readings
    }

    /// The stretch of a road between two others.
    func stretches(of roads: [RoadCandidate], between starts: [RoadCandidate], and ends: [RoadCandidate]) throws
        -> [Reading]
    {
        try roads.prefix(RoadCandidate.mostTried).compactMap { candidate in
            guard let start = try bestCorner(of: candidate, among: starts),
                let end = try bestCorner(of: candidate, among: ends)
            else { return nil }

            let pattern = reader.language(of: candidate.road.name).stretchName
            let name = pattern.replacing("{street}", with: candidate.road.displayName)
                .replacing("{first}", with: start.road.displayName)
                .replacing("{second}", with: end.road.displayName)

            let from = start.match.circle.center
            let to = end.match.circle.center
            let radius = max(from.distance(to: to) / 2, Reading.usualRadiusMeters)
            let circle = GeoCircle(center: from.moved(share: 0.5, towards: to), radiusMeters: radius)
            let confidence = min(start.match.confidence, end.match.confidence)
            return Reading(PlaceMatch(name: name, kind: .block, circle: circle, confidence: confidence)).narrowed
        }
    }

    private func bestCorner(of road: RoadCandidate, among others: [RoadCandidate]) throws
        -> (road: Road, match: PlaceMatch)?
    {
        let all = try others.prefix(RoadCandidate.mostTried).flatMap { other in
            try corners(of: road, and: other).map { (road: other.road, match: $0.match) }
        }
        return all.max { $0.match.confidence < $1.match.confidence }
    }

    private func corners(of first: RoadCandidate, and second: RoadCandidate) throws -> [Reading] {
        guard first.road.id != second.road.id, let bounds = first.road.bounds, let otherBounds = second.road.bounds,
            bounds.edgeDistance(from: otherBounds.center) <= otherBounds.radiusMeters + Self.nearlyMeetingMeters
        else { return [] }

        let approaches = Self.approaches(
            of: try segments(of: first.road, near: otherBounds), to: try segments(of: second.road, near: bounds))
        let meetings = approaches.filter { $0.meters <= Self.meetingMeters }
        let points = meetings.isEmpty ? approaches.prefix(1).map(\.point) : Self.junctions(of: meetings.map(\.point))

        // That two roads meet is itself evidence that they are the ones meant.
        let fit = (first.fit * second.fit).squareRoot()
        let confidence = fit * (meetings.isEmpty ? Self.nearlyMeetingConfidence : Self.meetingConfidence)
        let name = "\(first.road.displayName) & \(second.road.displayName)"
        return points.map { point in
            let circle = GeoCircle(center: reader.plane.coordinate(at: point), radiusMeters: Reading.usualRadiusMeters)
            return Reading(PlaceMatch(name: name, kind: .corner, circle: circle, confidence: confidence))
        }
    }

    private func segments(of road: Road, near circle: GeoCircle) throws -> [Segment] {
        let center = reader.plane.point(at: circle.center)
        let reach = circle.radiusMeters + 2 * Self.nearlyMeetingMeters
        return try reader.centerline(of: road).segments.filter {
            $0.nearestPoint(to: center).distance(to: center) <= reach
        }
    }

    /// Where two roads nearly meet, the closest first.
    private static func approaches(of segments: [Segment], to others: [Segment]) -> [(point: Point, meters: Double)] {
        var approaches: [(point: Point, meters: Double)] = []
        for segment in segments {
            // Only a segment that reaches into this box can be near.
            let low = pointwiseMin(segment.start, segment.end) - nearlyMeetingMeters
            let high = pointwiseMax(segment.start, segment.end) + nearlyMeetingMeters
            for other in others {
                let isOutside =
                    any(pointwiseMax(other.start, other.end) .< low)
                    || any(pointwiseMin(other.start, other.end) .> high)
                if isOutside { continue }

                let approach = segment.closestApproach(to: other)
                if approach.meters <= nearlyMeetingMeters { approaches.append(approach) }
            }
        }
        return approaches.sorted { $0.meters < $1.meters }
    }

    /// The first point of each junction.
    private static func junctions(of points: [Point]) -> [Point] {
        var junctions: [Point] = []
        for point in points where !junctions.contains(where: { $0.distance(to: point) <= junctionMeters }) {
            junctions.append(point)
        }
        return junctions
    }
}
