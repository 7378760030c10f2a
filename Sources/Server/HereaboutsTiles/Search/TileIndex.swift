import Foundation
import HereaboutsGeo

/// Finds the places nearest to a point among all of a snapshot's tiles. It is laid out so that a search passes over
/// most tiles without touching their memory.
struct TileIndex: Sendable {
    /// A place that a search found. It names its tile by number, since counting references that every core shares is
    /// slow.
    struct Neighbor {
        /// A position in the index's `tiles` and `centers`.
        let tilePosition: Int
        /// A position in that tile's tree of centres.
        let centerIndex: Int
        let squaredChord: Double

        var meters: Double { Earth.meters(overChord: squaredChord.squareRoot()) }
    }

    let tiles: [LoadedTile]
    /// Each tile's centres, copied out of it, which saves a search a cache miss for each tile.
    let centers: [PlaceCenters]
    /// The middle of each tile, with the tile's key as its item. `tiles` and `centers` are in this tree's order.
    private let middles: PointTree
    private let positionsByKey: [Int: Int]

    /// - Parameter earlier: An index whose tree is used again, if it has the same keys.
    init(_ tilesByKey: [Int: LoadedTile], after earlier: TileIndex?) {
        if let earlier, earlier.hasExactly(tilesByKey.keys) {
            middles = earlier.middles
            positionsByKey = earlier.positionsByKey
        } else {
            let points = tilesByKey.keys.sorted().compactMap { key in
                Tile(key: key).map { PointTree.Point(UnitVector($0.middle), item: key) }
            }
            middles = PointTree(points)
            positionsByKey = Dictionary(uniqueKeysWithValues: zip(middles.points.map { Int($0.item) }, 0...))
        }
        tiles = middles.points.compactMap { tilesByKey[Int($0.item)] }
        centers = tiles.map(\.centers)
    }

    /// The places with the nearest centres, nearest first.
    func nearest(_ count: Int, to point: Coordinate) -> [Neighbor] {
        var visitor = TileVisitor(centers: centers, target: UnitVector(point), places: PlaceVisitor(count: count))
        // The point's own tile gives a tight bound at once, and in a town is the only one needed.
        if let ownTile = Tile(containing: point), let position = positionsByKey[ownTile.key] {
            visitor.visit(position, squaredChord: 0)
            visitor.searchedPosition = position
            let clearance = ownTile.clearanceMeters(of: point) / Earth.radiusMeters
            if visitor.places.bound < clearance * clearance { return visitor.places.found }
        }
        middles.search(near: visitor.target, with: &visitor)
        return visitor.places.found
    }

    private func hasExactly(_ keys: some Collection<Int>) -> Bool {
        positionsByKey.count == keys.count && keys.allSatisfy { positionsByKey[$0] != nil }
    }
}

/// Keeps the nearest places that it has been shown, in order.
private struct PlaceVisitor: PointVisitor {
    private(set) var found: [TileIndex.Neighbor] = []
    private(set) var bound = Double.infinity
    /// The tile that is being searched.
    var tilePosition = 0
    private let count: Int

    init(count: Int) {
        self.count = count
        found.reserveCapacity(count)
    }

    mutating func visit(_ index: Int, squaredChord: Double) {
        let neighbor = TileIndex.Neighbor(tilePosition: tilePosition, centerIndex: index, squaredChord: squaredChord)
        if found.count < count { found.append(neighbor) }
        // An insertion sort, which drops the farthest place if the list was full.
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

/// Is shown the middles of tiles, and searches each tile that could hold a nearer place.
private struct TileVisitor: PointVisitor {
    /// No point of a tile is this far from its middle, even at a pole.
    private static var tileReachMeters: Double { 7000 }

    let centers: [PlaceCenters]
    let target: UnitVector
    var places: PlaceVisitor
    /// The position of the tile that was searched first, if any, which must not be searched again.
    var searchedPosition: Int?
    var bound = Double.infinity

    mutating func visit(_ position: Int, squaredChord: Double) {
        guard position != searchedPosition, centers[position].box.squaredChord(to: target) <= places.bound else {
            return
        }
        places.tilePosition = position
        centers[position].tree.search(near: target, with: &places)
        let farthestUsefulMiddle = max(places.bound, 0).squareRoot() + Self.tileReachMeters / Earth.radiusMeters
        bound = farthestUsefulMiddle * farthestUsefulMiddle
    }
}

extension Tile {
    /// Beyond this latitude, meridians converge too quickly for a tile to be treated as a rectangle.
    private static var highestRectangularLatitude: Double { 85 }
    private static var spareMeters: Double { 1 }

    /// How far one can go from a point in this tile without reaching another, with a little to spare.
    fileprivate func clearanceMeters(of point: Coordinate) -> Double {
        guard abs(point.latitude) < Self.highestRectangularLatitude else { return 0 }
        // Longitude 180 belongs to the tile at -180, so the differences below would be wrong.
        guard point.longitude < 180 else { return 0 }
        let latitudes = latitudes
        let longitudes = longitudes
        let eastOrWest = min(point.longitude - longitudes.lowerBound, longitudes.upperBound - point.longitude)
        let northOrSouth = min(point.latitude - latitudes.lowerBound, latitudes.upperBound - point.latitude)
        let degrees = min(northOrSouth, eastOrWest * cos(point.latitude * .pi / 180))
        return max(degrees * .pi / 180 * Earth.radiusMeters - Self.spareMeters, 0)
    }
}
