import HereaboutsGeo
import HereaboutsText

/// The tiles that have something in them. A phone asks for no other.
///
/// In JSON it is a list of runs along a row, each `[row, first column, last column]`.
package struct Coverage: Equatable, Sendable, JSONConvertible {
    private var runsByRow: [Int: [ClosedRange<Int>]] = [:]

    package init(_ tiles: some Sequence<Tile>) {
        for tile in tiles.sorted() {
            var runs = runsByRow[tile.row] ?? []
            if let last = runs.last, tile.column <= last.upperBound + 1 {
                runs[runs.count - 1] = last.lowerBound...tile.column
            } else {
                runs.append(tile.column...tile.column)
            }
            runsByRow[tile.row] = runs
        }
    }

    /// Reads the member `coverage` of a config. Nil if it has none, as that of 0.1.0 does not.
    package init?(in config: JSONFields) throws(FieldError) {
        let number = JSONFields.Kind<Int>.integer(in: 0...2 * Tile.rowCount)
        guard let runs = try config.optional("coverage", .list(of: .list(of: number))) else { return nil }
        for run in runs {
            guard run.count == 3, run[1] <= run[2] else {
                throw FieldError(
                    "a run of the coverage must be a row, its first column and its last", field: "coverage")
            }
            runsByRow[run[0], default: []].append(run[1]...run[2])
        }
    }

    package func contains(_ tile: Tile) -> Bool { runsByRow[tile.row]?.contains { $0.contains(tile.column) } ?? false }

    /// Whether any of its tiles is within a distance of a point. True if it has none, since a new site could be anywhere.
    package func isNear(_ point: Coordinate, meters: Double) -> Bool {
        runsByRow.isEmpty
            || Tile.touching(Area(GeoCircle(center: point, radiusMeters: meters))).contains(where: contains)
    }

    package var json: JSONValue {
        runsByRow.sorted { $0.key < $1.key }.flatMap { row, runs in runs.map { [row, $0.lowerBound, $0.upperBound] } }
            .json
    }
}
