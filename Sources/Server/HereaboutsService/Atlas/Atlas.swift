import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore

/// Everything public at one moment, in memory. It never changes: an edit makes another that shares the untouched sheets,
/// so readers never wait. It is built from listings alone, which drafts do not have.
final class Atlas: Sendable {
    typealias Match = (sheet: Sheet, index: Int)

    /// By tile key.
    let sheets: [Int: Sheet]
    let config: Document
    let revision: Int
    let validUntil: Double
    let placeCount: Int
    let index: SheetIndex

    private init(sheets: [Int: Sheet], after earlier: SheetIndex?, _ connection: Connection) throws {
        (self.sheets, revision) = (sheets, try connection.revision())
        config = Document((try connection.config().config.json + ["version": 1]).bytes)
        validUntil = sheets.values.reduce(.infinity) { min($0, $1.validUntil) }
        placeCount = sheets.values.reduce(0) { $0 + $1.centers.tree.points.count }
        index = SheetIndex(sheets, after: earlier)
    }

    convenience init(_ connection: Connection, at now: Date) throws {
        var sheets: [Int: Sheet] = [:]
        try Self.readSheets(connection, in: 0...Int.max, at: now, into: &sheets)
        try self.init(sheets: sheets, after: nil, connection)
    }

    /// Reads again only the tiles that were edited, or in which a story has started or ended.
    func refreshed(_ connection: Connection, at now: Date) throws -> Atlas {
        guard try connection.revision() != revision || now.timeIntervalSince1970 >= validUntil else { return self }
        // The database has been put back from a backup.
        guard try connection.revision() >= revision else { return try Atlas(connection, at: now) }
        let edited = try connection.rows("SELECT tile FROM tile_changes WHERE revision > ?", [revision]) { $0.int(0) }
        let keys = Set(edited + sheets.lazy.filter { $0.value.validUntil <= now.timeIntervalSince1970 }.map(\.key))
        var updated = sheets
        for key in keys {
            updated[key] = nil
            try Self.readSheets(connection, in: key...key, at: now, into: &updated)
        }
        return try Atlas(sheets: updated, after: index, connection)
    }

    /// The places whose centres are in a box, in an order that holds until their tile is edited.
    ///
    /// - Parameter longitudes: Two ranges, if the box crosses the antimeridian.
    func places(latitudes: ClosedRange<Double>, longitudes: [ClosedRange<Double>], skipping offset: Int, count: Int)
        -> [Match]
    {
        // 180 and -180 are one meridian.
        let touchesEdge = longitudes.contains { $0.contains(180) || $0.contains(-180) }
        let longitudes = longitudes + (touchesEdge ? [180...180, -180 ... -180] : [])
        let keys = sheets.keys.filter { key in
            guard let tile = Tile(key: key), tile.latitudes.overlaps(latitudes) else { return false }
            return longitudes.contains(where: tile.longitudes.overlaps)
        }
        // Positions are kept as vectors, so a centre on the very edge comes back a hair to either side of it.
        let holds = { (range: ClosedRange<Double>, value: Double) in
            value >= range.lowerBound - 1e-10 && value <= range.upperBound + 1e-10
        }
        let all = keys.sorted().lazy.compactMap { self.sheets[$0] }.flatMap { sheet in
            sheet.centers.tree.points.enumerated().compactMap { index, point -> Match? in
                let center = point.position.coordinate
                guard holds(latitudes, center.latitude), longitudes.contains(where: { holds($0, center.longitude) })
                else { return nil }
                return (sheet, index)
            }
        }
        var (matches, skipped) = ([Match](), 0)
        for match in all {
            guard matches.count < count else { break }
            if skipped < offset { skipped += 1 } else { matches.append(match) }
        }
        return matches
    }

    private static func readSheets(
        _ connection: Connection, in keys: ClosedRange<Int>, at now: Date, into sheets: inout [Int: Sheet]
    ) throws {
        var (key, builder) = (keys.lowerBound, Sheet.Builder(now: now.timeIntervalSince1970))
        try connection.forEach(
            "SELECT \(Sheet.Builder.columns) FROM listings WHERE tile BETWEEN ? AND ? ORDER BY tile, story_id, number",
            [keys.lowerBound, keys.upperBound]
        ) { row in
            if row.int(0) != key {
                sheets[key] = builder.finish()
                (key, builder) = (row.int(0), Sheet.Builder(now: now.timeIntervalSince1970))
            }
            builder.add(row)
        }
        sheets[key] = builder.finish()
    }
}
