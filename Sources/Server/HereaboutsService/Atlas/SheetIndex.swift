import Foundation
import HereaboutsGeo

/// The sheets, laid out so that a search passes over most of them without touching their memory.
struct SheetIndex: Sendable {
    /// The middles of the tiles, each with its key.
    fileprivate let middles: PointTree
    /// From a tile's key to its position in `middles`, `centers` and `sheets`.
    fileprivate let positions: [Int: Int]
    let sheets: [Sheet]
    /// Copied out of the sheets, which saves a search a cache miss for each.
    let centers: [Centers]

    /// - Parameter earlier: An index whose tree is used again, if it has the same tiles.
    init(_ all: [Int: Sheet], after earlier: SheetIndex?) {
        if let earlier, earlier.positions.count == all.count, all.keys.allSatisfy({ earlier.positions[$0] != nil }) {
            (middles, positions) = (earlier.middles, earlier.positions)
        } else {
            middles = PointTree(
                all.keys.sorted().compactMap { key in
                    Tile(key: key).map { PointTree.Point(UnitVector($0.middle), item: key) }
                })
            positions = Dictionary(uniqueKeysWithValues: middles.points.enumerated().map { (Int($1.item), $0) })
        }
        sheets = middles.points.compactMap { all[Int($0.item)] }
        centers = sheets.map(\.centers)
    }

    /// The places with the nearest centres, nearest first.
    func nearest(_ count: Int, to point: Coordinate) -> [Neighbor] {
        var tiles = TileVisitor(centers: centers, target: UnitVector(point), places: PlaceVisitor(count: count))
        // The point's own tile gives a tight bound at once, and in a town is the only one needed.
        if let tile = Tile(containing: point), let home = positions[tile.key] {
            tiles.visit(home, squaredChord: 0)
            tiles.home = home
            let clearance = tile.clearance(of: point) / Earth.radiusMeters
            if tiles.places.bound < clearance * clearance { return tiles.places.found }
        }
        middles.search(near: tiles.target, with: &tiles)
        return tiles.places.found
    }
}

/// A place that a search found. It holds its sheet by number, since counting references that every core shares is slow.
struct Neighbor {
    /// A position in the index's `sheets`.
    let sheet: Int
    /// A position in that sheet's tree.
    let index: Int
    let squaredChord: Double

    var meters: Double { Earth.meters(overChord: squaredChord.squareRoot()) }
}

private struct PlaceVisitor: PointVisitor {
    private(set) var found: [Neighbor] = []
    private(set) var bound = Double.infinity
    var sheet = 0
    private let count: Int

    init(count: Int) {
        self.count = count
        found.reserveCapacity(count)
    }

    mutating func visit(_ index: Int, squaredChord: Double) {
        let neighbor = Neighbor(sheet: sheet, index: index, squaredChord: squaredChord)
        if found.count < count { found.append(neighbor) }
        var position = found.count - 1
        while position > 0, found[position - 1].squaredChord > squaredChord {
            found[position] = found[position - 1]
            position -= 1
        }
        found[position] = neighbor
        // A tie is no better, or a million places at one point would all be visited.
        if found.count == count { bound = found[count - 1].squaredChord.nextDown }
    }
}

private struct TileVisitor: PointVisitor {
    /// No point of a tile is this far from its middle, even at a pole.
    private static var reach: Double { 7000 / Earth.radiusMeters }

    let centers: [Centers]
    let target: UnitVector
    var places: PlaceVisitor
    var home = -1
    var bound = Double.infinity

    mutating func visit(_ position: Int, squaredChord: Double) {
        guard position != home, centers[position].box.squaredChord(to: target) <= places.bound else { return }
        places.sheet = position
        centers[position].tree.search(near: target, with: &places)
        let chord = max(places.bound, 0).squareRoot() + Self.reach
        bound = chord * chord
    }
}

extension Tile {
    /// Metres from a point inside within which there is no other tile, with a little to spare.
    fileprivate func clearance(of point: Coordinate) -> Double {
        // Meridians converge too quickly near a pole, and longitude 180 belongs to the tile at -180.
        guard abs(point.latitude) < 85, point.longitude < 180 else { return 0 }
        let (rows, columns) = (latitudes, longitudes)
        let across = min(point.longitude - columns.lowerBound, columns.upperBound - point.longitude)
        let along = min(point.latitude - rows.lowerBound, rows.upperBound - point.latitude)
        return max(min(along, across * cos(point.latitude * .pi / 180)) * .pi / 180 * Earth.radiusMeters - 1, 0)
    }
}
