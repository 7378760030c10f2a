import HereaboutsGeo
import HereaboutsText

/// The set of map tiles in which a publisher has any stories. A tile is one square of a grid over the Earth, about 7 km
/// on a side, and a phone can download the stories of one tile at a time.
///
/// The server puts the set in its config, the JSON document that a phone downloads first, and the phone then asks for
/// no tile outside the set. Neighbouring tiles of one row are kept together as a *run*. In JSON the set is a list of
/// runs, each `[row, first column, last column]`.
package struct Coverage: Equatable, Sendable {
    /// For each row that has any tiles, the columns of its runs.
    private var runsByRow: [Int: [ClosedRange<Int>]] = [:]

    package init(_ tiles: some Sequence<Tile>) {
        // Sorted tiles come from west to east within a row, so each either extends the row's last run or starts one. A
        // repeated tile leaves the run as it is.
        for tile in tiles.sorted() {
            var runs = runsByRow[tile.row] ?? []
            if let lastRun = runs.last, tile.column <= lastRun.upperBound + 1 {
                runs[runs.count - 1] = lastRun.lowerBound...tile.column
            } else {
                runs.append(tile.column...tile.column)
            }
            runsByRow[tile.row] = runs
        }
    }

    package func contains(_ tile: Tile) -> Bool {
        guard let runs = runsByRow[tile.row] else { return false }
        return runs.contains { $0.contains(tile.column) }
    }

    /// Whether any tile of the set is within a distance of a point.
    ///
    /// The answer is true for an empty set, since a publisher who has no stories yet could be anywhere.
    package func isNear(_ point: Coordinate, meters: Double) -> Bool {
        if runsByRow.isEmpty { return true }
        let surroundings = Area(GeoCircle(center: point, radiusMeters: meters))
        return Tile.touching(surroundings).contains { contains($0) }
    }
}

extension Coverage: JSONConvertible {
    /// The numbers that are accepted for a row or a column when JSON is read. There are at most twice as many columns
    /// as rows, since the Earth is twice as far round as it is from pole to pole.
    private static let rowOrColumnRange = 0...(2 * Tile.rowCount)

    /// Reads the member `coverage` of a publisher's config. Returns nil if there is none, as in a config that release
    /// 0.1.0 of the server wrote.
    package init?(in config: JSONFields) throws(FieldError) {
        let rowOrColumn = JSONFields.Kind<Int>.integer(in: Self.rowOrColumnRange)
        guard let runs = try config.optional("coverage", .list(of: .list(of: rowOrColumn))) else { return nil }
        let malformedRun = FieldError(
            "a run of the coverage must be a row, its first column and its last", field: "coverage")
        for run in runs {
            guard run.count == 3 else { throw malformedRun }
            let row = run[0]
            let firstColumn = run[1]
            let lastColumn = run[2]
            guard firstColumn <= lastColumn else { throw malformedRun }
            runsByRow[row, default: []].append(firstColumn...lastColumn)
        }
    }

    package var json: JSONValue {
        var list: [[Int]] = []
        for (row, runs) in runsByRow.sorted(by: { $0.key < $1.key }) {
            list += runs.map { [row, $0.lowerBound, $0.upperBound] }
        }
        return list.json
    }
}
