/// Finds areas in order of the distance to their edges, anywhere on Earth.
///
/// A packed k-d tree over the centres of the areas' bounding circles. Each node knows the largest radius under it, so
/// a wide area is found by its edge however far off its centre is. The index is immutable: build another to change it.
package struct SpatialIndex: Sendable {
    /// An area that a search found.
    package struct Match: Equatable, Sendable {
        /// The area's position in the array that the index was built from.
        package let item: Int
        /// Metres to the area's edge: negative inside.
        package let edgeDistance: Double
    }

    private struct Entry {
        var center: UnitVector
        var radiusMeters: Double
        var item: Int32
        var isPolygon: Bool
    }

    private struct Node {
        var box: Box
        var largestRadius: Double
        var entries: Range<Int>
        /// The first child follows its parent. A leaf has no second.
        var secondChild: Int?
    }

    private static let leafSize = 16
    private var entries: [Entry]
    private var nodes: [Node] = []
    private var polygonAreas: [Int32: Area] = [:]

    /// Indexes the areas. An invalid one is never found.
    package init(_ areas: [Area]) {
        entries = []
        entries.reserveCapacity(areas.count)
        for (item, area) in zip(Int32(0)..., areas) where (try? area.validate()) != nil {
            let (bounds, isPolygon) = (area.bounds, !area.polygons.isEmpty)
            entries.append(
                Entry(
                    center: UnitVector(bounds.center), radiusMeters: bounds.radiusMeters, item: item,
                    isPolygon: isPolygon))
            if isPolygon { polygonAreas[item] = area }
        }
        if !entries.isEmpty { build(entries.indices) }
    }

    /// The areas whose edges are within `limit` metres, nearest first. The search goes only as far as it is read.
    package func nearest(to point: Coordinate, within limit: Double = .infinity) -> Search {
        Search(index: self, point: point, limit: limit)
    }

    /// The area at a position, if it is made of polygons.
    package func polygonArea(of item: Int) -> Area? { polygonAreas[Int32(item)] }

    private mutating func build(_ range: Range<Int>) {
        let (position, box) = (nodes.count, Box(entries[range].lazy.map(\.center)))
        let largestRadius = entries[range].reduce(0) { max($0, $1.radiusMeters) }
        nodes.append(Node(box: box, largestRadius: largestRadius, entries: range))
        guard range.count > Self.leafSize else { return }
        let middle = range.lowerBound + range.count / 2
        let axis = box.widestAxis
        entries.select(middle, in: range) { $0.center[axis] }
        build(range.lowerBound..<middle)
        nodes[position].secondChild = nodes.count
        build(middle..<range.upperBound)
    }
}

extension SpatialIndex {
    /// A best-first walk of the tree.
    package struct Search: Sequence, IteratorProtocol {
        private enum Step {
            case open(node: Int)
            /// Queued by its bounding circle; the costly exact distance waits until it is next.
            case measure(item: Int32)
            case report(item: Int32)
        }

        private let index: SpatialIndex
        private let point: Coordinate
        private let vector: UnitVector
        private let limit: Double
        private var queue = Heap<Step>()

        fileprivate init(index: SpatialIndex, point: Coordinate, limit: Double) {
            (self.index, self.point, self.vector, self.limit) = (index, point, UnitVector(point), limit)
            if !index.nodes.isEmpty, point.isValid { enqueue(node: 0) }
        }

        package mutating func next() -> Match? {
            while let (distance, step) = queue.popLeast() {
                switch step {
                case .open(let node): open(node)
                case .measure(let item):
                    if let area = index.polygonAreas[item] {
                        enqueue(.report(item: item), at: area.edgeDistance(from: point))
                    }
                case .report(let item): return Match(item: Int(item), edgeDistance: distance)
                }
            }
            return nil
        }

        private mutating func open(_ node: Int) {
            if let secondChild = index.nodes[node].secondChild {
                enqueue(node: node + 1)
                enqueue(node: secondChild)
                return
            }
            for position in index.nodes[node].entries {
                let entry = index.entries[position]
                let step = entry.isPolygon ? Step.measure(item: entry.item) : .report(item: entry.item)
                enqueue(step, at: vector.distance(to: entry.center) - entry.radiusMeters)
            }
        }

        private mutating func enqueue(node: Int) {
            enqueue(
                .open(node: node), at: index.nodes[node].box.distance(from: vector) - index.nodes[node].largestRadius)
        }

        private mutating func enqueue(_ step: Step, at distance: Double) {
            if distance <= limit { queue.insert(step, key: distance) }
        }
    }
}
