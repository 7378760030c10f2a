import Foundation
import HereaboutsStore
import HereaboutsText

/// A database as JSON lines: a header, the settings, each key, area, row and story, and a last line that shows it whole.
///
/// The history, past imports and the outbox count in one database's own numbers, so only a backup has those.
package enum Archive {
    package static let version = 2
    /// Far more than a story within its limits can take.
    package static let longestLineBytes = 64 << 20

    /// Tables that go row for row. A column is text, unless it is marked as a number (#) or as bytes (%).
    static let tables = [
        ("accounts", "id email name role password"), ("images", "name %bytes"),
        ("counts", "story_id day #shown #opened"),
        ("follows", "id input options #minutes #due outcome"),
        ("geocodes", "subject address #queued #is_routine result"), ("joins", "story_id place_id source"),
        ("installs", "#number id secret token #is_sandbox area profile whereabouts #seen"),
        ("funnel", "story_id event #total"), ("deleted_stories", "id source document baseline safeguards"),
        ("removals", "kind id"),
        ("deals", "story_id shop #created #due #is_announced recall #announced_at"),
        ("trackers", "name secret settings state #seen"),
        (
            "review_rows",
            "story_id place_id state doubt subject address place #lat #lon #placed_lat #placed_lon file #line #publishes"
        ),
    ].map {
        (name: $0, columns: $1.split(separator: " ").map { (name: String($0.drop { !$0.isLetter }), mark: $0.first) })
    }

    /// Whether a file that starts so is an archive.
    package static func recognizes(_ start: String) -> Bool { start.contains(#""format":"hereabouts""#) }

    package static func write(_ database: Database, line: (JSONValue) throws -> Void) throws {
        try database.read { connection in
            try line(["format": "hereabouts", "version": version])
            try line(["config": connection.config().config.json, "settings": connection.settings()])
            for key in try connection.keys() { try line(["key": key.json + ["hash": key.hash]]) }
            for area in try connection.areas() { try line(["area": area]) }
            for shop in try connection.shops() { try line(["shop": shop]) }
            for (table, columns) in tables {
                try connection.forEach(
                    "SELECT \(columns.map(\.name).joined(separator: ", ")) FROM \(table) ORDER BY 1, 2"
                ) { row in
                    let cells = zip(Int32(0)..., columns).map { index, column -> (String, JSONValue) in
                        let value: (any JSONConvertible)? =
                            column.mark == "#"
                            ? row.double(index)
                            : column.mark == "%"
                                ? Data(row.bytes(index)).base64EncodedString() : row.optionalText(index)
                        return (column.name, value?.json ?? .null)
                    }
                    try line(["table": table, "row": JSONValue.object(Dictionary(uniqueKeysWithValues: cells))])
                }
            }
            try connection.forEach("SELECT \(StoryRecord.columns) FROM stories ORDER BY id") { row in
                let record = try StoryRecord(row)
                guard case .object(var members) = record.json else { return }
                // Versions belong to one database.
                members["version"] = nil
                members["note"] = nil
                let origin = [record.origin.owner, record.origin.source].map { $0.isEmpty ? nil : $0 }
                try line([
                    "story": JSONValue.object(members), "owner": origin[0], "source": origin[1],
                    "baseline": record.origin.baseline,
                    "safeguards": record.safeguards == Safeguards() ? nil : record.safeguards,
                ])
            }
            try line(["end": true])
        }
    }
}
