/// An upright rectangle on a flat map, which can cut lines and rings down to itself.
struct Box {
    var topLeft: Point
    var bottomRight: Point

    var size: Point { bottomRight - topLeft }

    /// Clockwise from the top left.
    var corners: [Point] { [topLeft, Point(bottomRight.x, topLeft.y), bottomRight, Point(topLeft.x, bottomRight.y)] }

    /// The box with a margin all round. A negative margin makes it smaller.
    func expanded(by margin: Double) -> Box { Box(topLeft: topLeft - margin, bottomRight: bottomRight + margin) }

    func contains(_ point: Point) -> Bool {
        topLeft.x <= point.x && point.x <= bottomRight.x && topLeft.y <= point.y && point.y <= bottomRight.y
    }

    func overlaps(_ other: Box) -> Bool {
        let overlapsAcross = topLeft.x <= other.bottomRight.x && other.topLeft.x <= bottomRight.x
        return overlapsAcross && topLeft.y <= other.bottomRight.y && other.topLeft.y <= bottomRight.y
    }

    // MARK: Clipping

    /// The stretches of a line that are inside the box.
    func clip(line: [Point]) -> [[Point]] {
        if line.count > 1, line.allSatisfy(contains) { return [line] }
        var stretches: [[Point]] = []
        for (start, end) in zip(line, line.dropFirst()) {
            guard let inside = clipSegment(from: start, to: end) else { continue }
            if stretches.last?.last == inside.start {
                stretches[stretches.count - 1].append(inside.end)
            } else {
                stretches.append([inside.start, inside.end])
            }
        }
        return stretches
    }

    /// A ring that encloses the same part of the box, and nothing outside it. This is Sutherland and Hodgman's
    /// algorithm, which cuts along one side at a time.
    func clip(ring: [Point]) -> [Point] {
        if ring.allSatisfy(contains) { return ring }
        var clipped = ring
        for axis in 0...1 {
            clipped = Self.cut(clipped) { $0[axis] - topLeft[axis] }
            clipped = Self.cut(clipped) { bottomRight[axis] - $0[axis] }
        }
        return clipped
    }

    /// Liang and Barsky's algorithm, which narrows the share of the segment that is inside, one axis at a time.
    private func clipSegment(from start: Point, to end: Point) -> (start: Point, end: Point)? {
        let step = end - start
        var entry = 0.0
        var exit = 1.0
        for axis in 0...1 {
            if step[axis] == 0 {
                if start[axis] < topLeft[axis] || start[axis] > bottomRight[axis] { return nil }
                continue
            }
            let atOneSide = (topLeft[axis] - start[axis]) / step[axis]
            let atOtherSide = (bottomRight[axis] - start[axis]) / step[axis]
            entry = max(entry, min(atOneSide, atOtherSide))
            exit = min(exit, max(atOneSide, atOtherSide))
        }
        guard entry < exit else { return nil }
        // An end that is inside is returned exactly, so that the next segment is seen to continue from it.
        return (start + step * entry, exit == 1 ? end : start + step * exit)
    }

    /// - Parameter depth: How far a point is inside one side of the box. It is negative for a point outside.
    private static func cut(_ ring: [Point], depth: (Point) -> Double) -> [Point] {
        guard var previous = ring.last else { return [] }
        var kept: [Point] = []
        for point in ring {
            let depthBefore = depth(previous)
            let depthNow = depth(point)
            if (depthBefore < 0) != (depthNow < 0) {
                kept.append(previous + (point - previous) * (depthBefore / (depthBefore - depthNow)))
            }
            if depthNow >= 0 { kept.append(point) }
            previous = point
        }
        return kept
    }
}

extension Box {
    /// The smallest box that holds some points. With no points, it overlaps nothing.
    init(around points: some Sequence<Point>) {
        self.init(topLeft: Point(repeating: .infinity), bottomRight: Point(repeating: -.infinity))
        for point in points {
            topLeft = Point(min(topLeft.x, point.x), min(topLeft.y, point.y))
            bottomRight = Point(max(bottomRight.x, point.x), max(bottomRight.y, point.y))
        }
    }
}
