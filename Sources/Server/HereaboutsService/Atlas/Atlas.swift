import Foundation
import HereaboutsGeo
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// Everything public at one moment, in memory. It never changes: an edit makes another that shares the untouched sheets,
/// so readers never wait. It is built from listings alone, which drafts do not have.
final class Atlas: Sendable {
    typealias Match = (sheet: Sheet, index: Int)

    /// What the database holds for phones, apart from the listings.
    private struct Publication {
        let revision: Int
        let config: Config
        /// The ids of stories that were lately taken down, hashed so that the config does not repeat them.
        let takedowns: [String]
        let attribution: String?

        init(_ connection: Connection) throws {
            revision = try connection.revision()
            config = try connection.config().config
            attribution = try connection.settings().geocoderCredit
            takedowns = try connection.takedowns().map(\.derivedID).sorted()
        }
    }

    /// By tile key.
    let sheets: [Int: Sheet]
    /// Nil if there is too much to fetch whole, and readers ask for tiles.
    let wholeCatalog: WholeCatalog?
    let config: Document
    let validity: Validity
    let placeCount: Int
    let index: SheetIndex
    private let publication: Publication
    private let hasProvisionalSheets: Bool
    /// Spares compressing, at every edit, a catalogue that is far too large.
    private let hopelessCatalogSize: Int

    private init(sheets: [Int: Sheet], _ publication: Publication, after earlier: Atlas?) {
        self.sheets = sheets
        self.publication = publication
        validity = sheets.values.reduce(Validity()) { $0.intersection($1.validity) }
        hasProvisionalSheets = sheets.values.contains(where: \.isProvisional)
        placeCount = sheets.values.reduce(0) { $0 + $1.centers.tree.points.count }
        index = SheetIndex(sheets, after: earlier?.index)
        let earlierHopelessSize = earlier?.hopelessCatalogSize ?? .max
        let candidate = WholeCatalog(sheets, after: earlier?.wholeCatalog, hopelessSize: earlierHopelessSize)
        hopelessCatalogSize = candidate?.hopelessSize ?? earlierHopelessSize
        wholeCatalog = candidate?.isSmallEnough == true ? candidate : nil

        let coverage = Coverage(sheets.compactMap { key, sheet in sheet.pages.isEmpty ? nil : Tile(key: key) })
        // A phone with the whole catalogue sees for itself what has gone.
        let isWhole = wholeCatalog != nil
        let delivery: JSONValue = [
            "version": 1, "catalog": isWhole ? "whole" : "tiles", "coverage": coverage,
            "attribution": publication.attribution,
            "taken_down": isWhole ? nil : publication.takedowns,
        ]
        config = Document((publication.config.json + delivery).bytes)
    }

    convenience init(_ connection: Connection, at now: Date) throws {
        var sheets: [Int: Sheet] = [:]
        try Self.readSheets(connection, in: 0...Int.max, at: now, into: &sheets)
        self.init(sheets: sheets, try Publication(connection), after: nil)
    }

    var revision: Int { publication.revision }
    var alertsEnabled: Bool { publication.config.alertsEnabled }

    /// Reads again only the tiles that were edited, or in which a story has started or ended.
    func refreshed(_ connection: Connection, at now: Date) throws -> Atlas {
        let stored = try connection.revision()
        guard stored != revision || !validity.contains(now) || hasProvisionalSheets else { return self }
        // The database has been put back to an earlier state.
        guard stored >= revision else { return try Atlas(connection, at: now) }
        let edited = try connection.rows("SELECT tile FROM tile_changes WHERE revision > ?", [revision]) { $0.int(0) }
        let outdated = sheets.lazy.filter { $0.value.isProvisional || !$0.value.validity.contains(now) }.map(\.key)
        var updated = sheets
        for key in Set(edited + outdated) {
            updated[key] = nil
            try Self.readSheets(connection, in: key...key, at: now, into: &updated)
        }
        return Atlas(sheets: updated, try Publication(connection), after: self)
    }

    /// For when the database cannot be read. Stories that should have started wait for it, but none outstays its time.
    func droppingWhatIsNotLive(at now: Date) -> Atlas {
        var updated = sheets
        for (key, sheet) in sheets where !sheet.validity.contains(now) {
            updated[key] = sheet.droppingWhatIsNotLive(at: now, key: key)
        }
        return Atlas(sheets: updated, publication, after: self)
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
        var key = keys.lowerBound
        var builder = Sheet.Builder(now: now)
        try connection.forEach(
            "SELECT \(Sheet.Builder.columns) FROM listings WHERE tile BETWEEN ? AND ? ORDER BY tile, story_id, number",
            [keys.lowerBound, keys.upperBound]
        ) { row in
            if row.int(0) != key {
                sheets[key] = builder.finish()
                key = row.int(0)
                builder = Sheet.Builder(now: now)
            }
            builder.add(row)
        }
        sheets[key] = builder.finish()
    }
}
