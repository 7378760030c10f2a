import HereaboutsGeo
import HereaboutsModel

/// The places nearest to a point, nearest first.
///
/// A match holds its sheet by number, since counting references to sheets that every core shares is slow.
struct Nearest: PointVisitor {
    struct Match {
        /// A position in `sheets`.
        let sheet: Int
        let index: Int
        let squaredChord: Double

        var meters: Double { Earth.meters(overChord: squaredChord.squareRoot()) }
    }

    private(set) var matches: [Match] = []
    private(set) var sheets: [Sheet] = []
    private(set) var bound = Double.infinity
    private let count: Int

    /// - Parameter middles: The middles of the tiles that have sheets, each with its key.
    init(_ count: Int, to point: Coordinate, in all: [Int: Sheet], middles: PointTree) {
        var tiles = TileVisitor(all: all, target: UnitVector(point), nearest: Nearest(count: count))
        // The point's own tile gives a tight bound at once.
        if let home = Tile(containing: point)?.key {
            tiles.visit(0, item: Int32(home), squaredChord: 0)
            tiles.home = Int32(home)
        }
        middles.search(near: tiles.target, with: &tiles)
        self = tiles.nearest
    }

    private init(count: Int) {
        self.count = count
        matches.reserveCapacity(count)
        sheets.reserveCapacity(4)
    }

    mutating func visit(_ index: Int, item: Int32, squaredChord: Double) {
        let match = Match(sheet: sheets.count, index: index, squaredChord: squaredChord)
        if matches.count < count { matches.append(match) }
        var position = matches.count - 1
        while position > 0, matches[position - 1].squaredChord > squaredChord {
            matches[position] = matches[position - 1]
            position -= 1
        }
        matches[position] = match
        // A tie is no better, or a million places at one point would all be visited.
        if matches.count == count { bound = matches[count - 1].squaredChord.nextDown }
    }

    fileprivate mutating func search(_ sheet: Sheet, near target: UnitVector) {
        sheet.tree.search(near: target, with: &self)
        sheets.append(sheet)
    }
}

private struct TileVisitor: PointVisitor {
    /// No point of a tile is this far from its middle, even at a pole.
    private static let reach = 7000 / Earth.radiusMeters

    let all: [Int: Sheet]
    let target: UnitVector
    var nearest: Nearest
    var home: Int32 = -1
    var bound = Double.infinity

    mutating func visit(_ index: Int, item: Int32, squaredChord: Double) {
        guard item != home, let sheet = all[Int(item)], sheet.box.squaredChord(to: target) <= nearest.bound else {
            return
        }
        nearest.search(sheet, near: target)
        let chord = max(nearest.bound, 0).squareRoot() + Self.reach
        bound = chord * chord
    }
}
