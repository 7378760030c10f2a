/// Works out the sea from coastlines. OpenStreetMap has no outline of the sea, but only lines with land on their left,
/// and an extract cuts those off at its edge.
///
/// Each cut line is continued to a frame round the map and closed along it. Filled by the even-odd rule, the rings
/// then divide the map into two colours, and the lines' direction says which of those is the sea.
enum Sea {
    /// How many stretches of coast vote on which colour is the sea, so that one which is mapped backwards is outvoted.
    private static let voterCount = 15
    /// How far from the coast a vote is taken, and how far outside everything the frame is. This share of the world is
    /// about 4 cm.
    private static let smallDistance = 1e-9

    /// The rings that enclose the sea by the even-odd rule. All points are in the world of ``WebMercator``.
    static func rings(coastlines: [[Point]], mapBounds: Box) -> [[Point]] {
        let coasts = Line.join(coastlines)
        guard !coasts.isEmpty else { return [] }
        let frame = Box(around: mapBounds.corners + coasts.joined()).expanded(by: smallDistance)
        let rings = coasts.map { close($0, along: frame, mapBounds: mapBounds) }

        let pointsAtSea = pointsOffshore(of: coastlines)
        let enclosedCount = pointsAtSea.count { isEnclosed($0, by: rings) }
        let enclosesSea = 2 * enclosedCount > pointsAtSea.count
        // One more ring round everything swaps the two colours.
        return enclosesSea ? rings : rings + [frame.corners]
    }

    private static func close(_ coast: [Point], along frame: Box, mapBounds: Box) -> [Point] {
        guard let first = coast.first, let last = coast.last, first != last else { return coast }
        let exit = wayOut(from: last, to: frame, mapBounds: mapBounds)
        let entry = wayOut(from: first, to: frame, mapBounds: mapBounds)
        var ring = coast + [exit.point]
        var side = exit.side
        while side != entry.side {
            side = (side + 1) % frame.corners.count
            ring.append(frame.corners[side])
        }
        return ring + [entry.point]
    }

    /// Where a loose end meets the frame, if it leaves the map by the nearest side. Sides are numbered clockwise from
    /// the top, so that each starts at the corner of the same number.
    private static func wayOut(from end: Point, to frame: Box, mapBounds: Box) -> (side: Int, point: Point) {
        let ways = [
            (distance: end.y - mapBounds.topLeft.y, point: Point(end.x, frame.topLeft.y)),
            (distance: mapBounds.bottomRight.x - end.x, point: Point(frame.bottomRight.x, end.y)),
            (distance: mapBounds.bottomRight.y - end.y, point: Point(end.x, frame.bottomRight.y)),
            (distance: end.x - mapBounds.topLeft.x, point: Point(frame.topLeft.x, end.y)),
        ]
        let side = ways.indices.min { ways[$0].distance < ways[$1].distance } ?? 0
        return (side, ways[side].point)
    }

    /// Points just to the right of the coastlines that have the most detail.
    private static func pointsOffshore(of coastlines: [[Point]]) -> [Point] {
        let voters = coastlines.filter { $0.count > 1 }.sorted { $0.count > $1.count }.prefix(voterCount)
        return voters.compactMap { line in
            let start = line[line.count / 2 - 1]
            let step = line[line.count / 2] - start
            guard step.length > 0 else { return nil }
            let right = Point(-step.y, step.x) / step.length
            return start + step / 2 + right * smallDistance
        }
    }

    /// Whether a ray to the right of the point crosses the rings an odd number of times.
    private static func isEnclosed(_ point: Point, by rings: [[Point]]) -> Bool {
        var isInside = false
        for ring in rings {
            var previous = ring[ring.count - 1]
            for corner in ring {
                if (previous.y > point.y) != (corner.y > point.y) {
                    let share = (point.y - previous.y) / (corner.y - previous.y)
                    if previous.x + (corner.x - previous.x) * share > point.x { isInside.toggle() }
                }
                previous = corner
            }
        }
        return isInside
    }
}
