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

    private static let leafSize = 12
    private(set) var points: [Point]

    init(_ points: [Point]) {
        // A copy has none of the spare room that appending leaves.
        self.points = points.map { $0 }
        build(points.indices)
    }

    /// Gives each point another item, in the tree's order.
    mutating func replaceItems(_ replacement: (Int) -> Int) {
        for index in points.indices { points[index].item = Int32(replacement(Int(points[index].item))) }
    }

    /// Visits every point within the visitor's bound, roughly nearest first.
    func search(near target: UnitVector, with visitor: inout some PointVisitor) {
        search(points.indices, target, &visitor)
    }

    private func search(_ range: Range<Int>, _ target: UnitVector, _ visitor: inout some PointVisitor) {
        guard range.count > Self.leafSize else {
            for index in range {
                let distance = points[index].position.squaredChord(to: target)
                if distance <= visitor.bound { visitor.visit(index, squaredChord: distance) }
            }
            return
        }
        let middle = range.lowerBound + range.count / 2
        let gap = target[Int(points[middle].axis)] - points[middle].position[Int(points[middle].axis)]
        let (lower, upper) = (range.lowerBound..<middle, middle + 1..<range.upperBound)
        search(gap < 0 ? lower : upper, target, &visitor)
        guard gap * gap <= visitor.bound else { return }
        let distance = points[middle].position.squaredChord(to: target)
        if distance <= visitor.bound { visitor.visit(middle, squaredChord: distance) }
        search(gap < 0 ? upper : lower, target, &visitor)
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

/// What a search reports to. A closure would put its state on the heap, and count references at every point.
protocol PointVisitor {
    /// The squared chord beyond which points are of no interest. It may shrink during a search.
    var bound: Double { get }

    /// - Parameter index: The point's position in the tree's `points`.
    mutating func visit(_ index: Int, squaredChord: Double)
}
