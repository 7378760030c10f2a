import Foundation
import HereaboutsModel
import HereaboutsStore

/// A database as JSON lines: a header, the settings, each key, area, row and story, and a last line that shows it whole.
///
/// The history, past imports and the outbox count in one database's own numbers, so only a backup has those.
package enum Archive {
    package static let version = 1
    /// Far more than a story within its limits can take.
    package static let longestLineBytes = 64 << 20

    /// Tables that go row for row. A column is text, unless it is marked as a number (#) or as bytes (%).
    private static let tables = [
        ("accounts", "id email name role password"), ("images", "name %bytes"),
        ("counts", "story_id day #shown #opened"),
        ("follows", "id input options #minutes #due outcome"),
        ("geocodes", "subject address #queued #is_routine result"), ("joins", "story_id place_id source"),
        ("installs", "#number id secret token #is_sandbox area profile whereabouts #seen"),
        ("funnel", "story_id event #total"),
        ("deals", "story_id shop #created #due #is_announced recall"), ("trackers", "name secret settings state #seen"),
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
                let record = StoryRecord(row)
                guard case .object(var members) = record.json else { return }
                // Versions belong to one database.
                members["version"] = nil
                let origin = [record.origin.owner, record.origin.source].map { $0.isEmpty ? nil : $0 }
                try line([
                    "story": JSONValue.object(members), "owner": origin[0], "source": origin[1],
                    "baseline": record.origin.baseline,
                ])
            }
            try line(["end": true])
        }
    }

    /// Throws at the first line that is wrong, since only part of an archive would be a silent loss. Stories keep their
    /// statuses, so that restoring never publishes a draft.
    ///
    /// - Parameter nextLine: Gives each line in turn, and nil at the end.
    package static func read(file: String, into edit: Edit, nextLine: () throws -> String?, found: (Story) -> Void)
        throws -> ImportReport
    {
        var (row, hasEnded, report) = (0, false, ImportReport())
        edit.label.summary = "Imported \(file.sourceName)"
        while let line = try nextLine() {
            row += 1
            guard !line.allSatisfy(\.isWhitespace) else { continue }
            do {
                let json = try JSONValue(parsing: line, file: file)
                hasEnded = json["end"] != nil
                guard let (story, outcome) = try restore(json, edit) else { continue }
                found(story)
                report.rows += 1
                if outcome == .created {
                    report.created += 1
                } else if outcome == .changed {
                    report.changed += 1
                } else {
                    report.unchanged += 1
                }
            } catch let error as StoreError where error.kind != .other {
                throw error
            } catch {
                throw InputError(file: file, row: row, (error as? InputError)?.message ?? "\(error)")
            }
        }
        guard hasEnded else { throw InputError(file: file, row: row, "the export is cut short. Nothing was imported") }
        report.revision = edit.takenRevision
        return report
    }

    private static func restore(_ json: JSONValue, _ edit: Edit) throws -> (Story, Edit.Outcome)? {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: version)
        try fields.allowOnly([
            "format", "version", "config", "settings", "key", "area", "shop", "table", "row", "story", "owner",
            "source",
            "baseline", "end",
        ])
        if let config = json["config"] { try edit.save(Config(config)) }
        if let settings = try fields.optional("settings", .object) { try edit.save(SiteSettings(settings)) }
        if let key = try fields.optional("key", .object) { try edit.connection.restore(APIKey(key)) }
        if let area = try fields.optional("area", .object), case let id = try area.required("id", .string) {
            try edit.setArea(id, to: NoAlertArea(area, id: id))
        }
        if let shop = try fields.optional("shop", .object), case let id = try shop.required("id", .string) {
            try edit.setShop(id, to: Shop(shop, id: id))
        }
        if let table = try fields.optional("table", .string) {
            try restore(fields.required("row", .object), in: table, edit.connection)
        }
        guard let members = try fields.optional("story", .object) else { return nil }
        let (story, baseline) = (try Story(members), try fields.optional("baseline", .string))
        _ = try baseline.map(Story.init(document:))
        let old = try edit.connection.story(story.id)
        let origin = StoryRecord.Origin(
            batch: try old?.origin.batch ?? edit.revision(), owner: try fields.optional("owner", .string) ?? "",
            source: try fields.optional("source", .string) ?? "", baseline: baseline)
        let encoded = try EncodedStory(story, as: members.required("status", .choice), avoiding: edit.areas)
        return (story, try edit.write(encoded, over: old, origin: origin, updated: members.optional("updated", .time)))
    }

    /// A row that is there already is left alone.
    private static func restore(_ row: JSONFields, in table: String, _ connection: Connection) throws {
        guard let columns = tables.first(where: { $0.name == table })?.columns else {
            throw FieldError("there is no table \(table.quoted)")
        }
        let values = try columns.map { name, mark -> (any SQLValue)? in
            switch mark {
            case "#": try row.optional(name, .number).map { number -> any SQLValue in Int(exactly: number) ?? number }
            case "%": try row.required(name, .text("base 64") { Data(base64Encoded: $0).map(Array.init) })
            default: try row.optional(name, .string)
            }
        }
        let (names, marks) = (
            columns.map(\.name).joined(separator: ", "), columns.map { _ in "?" }.joined(separator: ", ")
        )
        try connection.execute(
            "INSERT INTO \(table) (\(names)) VALUES (\(marks)) ON CONFLICT DO NOTHING", values: values)
        if table == "trackers" { _ = try connection.trackers() }
        if table == "deals" { _ = try row.optional("recall", .string).map(Story.init(document:)) }
        if table == "follows",
            try connection.rows("SELECT \(Follow.columns) FROM follows", as: Follow.init).count > Follow.most
        {
            throw Follow.tooMany
        }
    }
}
