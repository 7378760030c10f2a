/// Sorts pieces of a map into groups that lie together, such as the ways of one street.
enum NearbyGroups {
    /// Pieces are joined if they have points within two cells of each other. That is always so at 400 m, and never at
    /// over 850 m.
    private static let cellMeters = 200.0
    private static let reachInCells = 2

    private struct Cell: Hashable {
        var column: Int
        var row: Int
    }

    /// The groups, and the pieces in each, keep the order of `pieces`.
    static func groups<Piece>(of pieces: [Piece], points: (Piece) -> [MapPoint]) -> [[Piece]] {
        guard pieces.count > 1, let origin = points(pieces[0]).first else { return pieces.map { [$0] } }
        let eastScale = origin.eastScale
        let cellUnits = cellMeters * MapPoint.unitsPerMeter
        var sets = DisjointSets(count: pieces.count)
        var firstPieceInCell: [Cell: Int] = [:]

        for (index, piece) in pieces.enumerated() {
            for point in points(piece) {
                let position = (origin.offset(to: point, eastScale: eastScale) / cellUnits).rounded(.down)
                let cell = Cell(column: Int(position.x), row: Int(position.y))
                if let other = firstPieceInCell[cell] {
                    sets.join(index, other)
                    continue
                }
                firstPieceInCell[cell] = index
                for column in cell.column - reachInCells...cell.column + reachInCells {
                    for row in cell.row - reachInCells...cell.row + reachInCells {
                        guard let other = firstPieceInCell[Cell(column: column, row: row)] else { continue }
                        sets.join(index, other)
                    }
                }
            }
        }

        var groups = [[Piece]](repeating: [], count: pieces.count)
        for (index, piece) in pieces.enumerated() {
            groups[sets.least(inSetOf: index)].append(piece)
        }
        return groups.filter { !$0.isEmpty }
    }
}

/// The numbers from 0, each at first in a set of its own.
private struct DisjointSets {
    /// For each number, a lesser one in its set, or itself if it is the least.
    private var parents: [Int]

    init(count: Int) {
        parents = Array(0..<count)
    }

    mutating func least(inSetOf number: Int) -> Int {
        var current = number
        while parents[current] != current {
            // Shorten the way for the next search.
            parents[current] = parents[parents[current]]
            current = parents[current]
        }
        return current
    }

    mutating func join(_ one: Int, _ other: Int) {
        let first = least(inSetOf: one)
        let second = least(inSetOf: other)
        parents[max(first, second)] = min(first, second)
    }
}
