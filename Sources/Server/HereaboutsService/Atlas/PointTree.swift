import HereaboutsGeo

/// A k-d tree of points, packed into one array. `SpatialIndex` ranks shapes by their edges, at several times the cost.
struct PointTree: Sendable {
    struct Point {
        var position: UnitVector
        var item: Int32
        /// The axis on which this point, as the middle of its range, divides the rest.
        fileprivate var axis: Int32 = 0

        init(_ position: UnitVector, item: Int) {
            (self.position, self.item) = (position, Int32(item))
        }
    }

    private static let leafSize = 8
    private(set) var points: [Point]

    init(_ points: [Point]) {
        // A copy has none of the spare room that appending leaves.
        self.points = points.map { $0 }
        build(points.indices)
    }

    /// Visits every point within `bound`, a squared chord, roughly nearest first. `visit` returns the new bound.
    @inline(__always)
    func search(near target: UnitVector, within bound: Double, visit: (Point, Double) -> Double) {
        var bound = bound
        search(points.indices, target, &bound, visit)
    }

    private func search(
        _ range: Range<Int>, _ target: UnitVector, _ bound: inout Double, _ visit: (Point, Double) -> Double
    ) {
        guard range.count > Self.leafSize else {
            for index in range {
                let distance = points[index].position.squaredChord(to: target)
                if distance <= bound { bound = visit(points[index], distance) }
            }
            return
        }
        let middle = range.lowerBound + range.count / 2
        let gap = target[Int(points[middle].axis)] - points[middle].position[Int(points[middle].axis)]
        let (lower, upper) = (range.lowerBound..<middle, middle + 1..<range.upperBound)
        search(gap < 0 ? lower : upper, target, &bound, visit)
        guard gap * gap <= bound else { return }
        search(middle..<middle + 1, target, &bound, visit)
        search(gap < 0 ? upper : lower, target, &bound, visit)
    }

    private mutating func build(_ range: Range<Int>) {
        guard range.count > Self.leafSize else { return }
        let (middle, axis) = (range.lowerBound + range.count / 2, Box(points[range].lazy.map(\.position)).widestAxis)
        points.select(middle, in: range) { $0.position[axis] }
        points[middle].axis = Int32(axis)
        build(range.lowerBound..<middle)
        build(middle + 1..<range.upperBound)
    }
}
