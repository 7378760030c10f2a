import HereaboutsGeo
import HereaboutsHTTP

/// The places centred in one tile, with all that a search needs to answer for them.
struct Centers: Sendable {
    let box: Box
    /// A point's item is where its summary ends.
    let tree: PointTree
    /// In the tree's order, so that the places of one answer lie together in memory.
    private let summaries: [UInt8]

    /// - Parameter tree: Its items are positions in `summaries`.
    init(_ tree: PointTree, summaries: [[UInt8]]) {
        var (joined, tree) = ([UInt8](), tree)
        joined.reserveCapacity(summaries.reduce(0) { $0 + $1.count })
        tree.replaceItems { item in
            joined += summaries[item]
            return joined.count
        }
        (self.summaries, self.tree, box) = (joined, tree, Box(tree.points.lazy.map(\.position)))
    }

    /// - Parameter index: The place's position in the tree.
    @inline(__always)
    func appendSummary(at index: Int, to body: inout BodyWriter) {
        body.append(summaries, in: (index == 0 ? 0 : Int(tree.points[index - 1].item))..<Int(tree.points[index].item))
    }
}
