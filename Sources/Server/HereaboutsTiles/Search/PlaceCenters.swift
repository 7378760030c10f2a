import HereaboutsGeo

/// The places that are centred in one tile, with all that a search needs in order to answer for them.
struct PlaceCenters: Sendable {
    /// The box round the centres, by which a search can pass over the whole tile.
    let box: Box
    /// Each point's `item` is the offset in `summaries` at which its summary ends.
    let tree: PointTree
    /// The places' summaries one after another, in the tree's order, so that those of one answer lie together in
    /// memory.
    private let summaries: [UInt8]

    /// - Parameter tree: A tree in which each point's `item` is the index of its summary.
    init(_ tree: PointTree, summaries: [[UInt8]]) {
        var joined: [UInt8] = []
        joined.reserveCapacity(summaries.reduce(0) { total, summary in total + summary.count })
        var tree = tree
        tree.replaceItems { index in
            joined += summaries[index]
            return joined.count
        }
        self.summaries = joined
        self.tree = tree
        box = Box(tree.points.lazy.map(\.position))
    }

    var count: Int { tree.points.count }

    /// Writes a place's object for a search result, left open where its distance goes.
    ///
    /// - Parameter index: The place's position in the tree.
    @inline(__always)
    func appendSummary(at index: Int, to json: inout ByteWriter) {
        let start = index == 0 ? 0 : Int(tree.points[index - 1].item)
        let end = Int(tree.points[index].item)
        json.append(summaries, in: start..<end)
    }
}
