import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsStore
import HereaboutsText

/// The review queue, and the search for an address.
struct ReviewRoutes {
    /// The queue's name for a story with conflicts. Its other kinds are the doubts about a place.
    private static let conflict = "conflict"
    private static let rank =
        "CASE doubt " + Doubt.allCases.enumerated().map { "WHEN '\($1.rawValue)' THEN \($0) " }.joined() + "END"

    let site: Site
    let job: GeocodingJob

    var routes: [Route] {
        [
            Route(editor: "GET", "/review", needing: .publish, list),
            Route(editor: "POST", "/review/place", needing: .publish, place),
            Route(editor: "POST", "/review/dismiss", needing: .publish, dismiss),
            Route(editor: "POST", "/review/conflict", needing: .publish, settleConflicts),
            Route(editor: "POST", "/search", needing: .draft, work: .lookups, search),
        ]
    }

    /// Conflicts come first. Then there is one item for each address, the worst first, and then those that settle the most rows.
    private func list(_ call: Call) throws -> Response {
        let doubt =
            try call.parameter("doubt", "a kind of doubt") { $0 == Self.conflict ? $0 : Doubt(rawValue: $0)?.rawValue }
            ?? ""
        let limit = try call.integer("limit", in: 0...200) ?? 50
        return try site.database.read { connection in
            var counts = try connection.rows(
                "SELECT doubt, COUNT(*) FROM \(ReviewRow.open) GROUP BY doubt ORDER BY \(Self.rank)"
            ) { ["doubt": $0.text(0), "count": $0.int(1)] as JSONValue }
            let conflictCount = try connection.conflictedStoryCount()
            if conflictCount > 0 { counts.insert(["doubt": Self.conflict, "count": conflictCount], at: 0) }
            let conflicts = try connection.conflictedStories(limit: ["", Self.conflict].contains(doubt) ? limit : 0)
            let subjects = try connection.rows(
                """
                SELECT subject, COUNT(*) FROM \(ReviewRow.open) AND (doubt = ? OR '' = ?)
                GROUP BY subject ORDER BY MIN(\(Self.rank)), 2 DESC, MIN(file), MIN(line) LIMIT ?
                """, [doubt, doubt, limit - conflicts.count]
            ) { $0.text(0) }
            let neighborhood =
                subjects.isEmpty ? Neighborhood(home: nil) : try connection.neighborhood(connection.settings())
            let items = try conflicts.map(conflictItem) + subjects.map { try item($0, in: neighborhood, connection) }
            return Response(json: ["counts": counts, "items": items, "geocoding": try job.status(connection)])
        }
    }

    private func conflictItem(_ record: StoryRecord) throws -> JSONValue {
        let story = try record.story
        let baseline = try record.baseline
        let fields = record.safeguards.conflicts.map {
            $0.json + ["ours": $0.value(in: story), "theirs": $0.value(in: baseline)]
        }
        let row: JSONValue = ["story": story.head, "file": record.origin.source]
        return [
            "subject": "\(Self.conflict) \(record.id)", "doubt": Self.conflict,
            "explanation": "its source has changed what an editor changed. The editor's version is the one in use",
            "address": "", "count": 1, "publishes": false, "candidates": [Candidate](), "rows": [row],
            "conflicts": fields, "version": record.version, "baseline_tag": Self.tag(ofBaseline: record),
        ]
    }

    /// A source can change again with no new version of the story, so a choice names the text that was read.
    private static func tag(ofBaseline record: StoryRecord) -> String {
        Sodium.hash(Array((record.origin.baseline ?? "").utf8))
    }

    /// Takes the source's value in the fields that `take` lists, and keeps the editor's in the rest.
    private func settleConflicts(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let id = try fields.required("story", .string)
        let taken = try fields.each("take") { _, each throws(FieldError) in try Conflict(each) }
        return try site.edit(as: call.label(.review)) { edit in
            guard let record = try edit.connection.story(id.printable), !record.safeguards.conflicts.isEmpty else {
                throw HTTPError(409, "conflict", "that has been settled already")
            }
            try call.requireVersion(record.version)
            guard try taken.isEmpty || fields.required("baseline_tag", .string) == Self.tag(ofBaseline: record) else {
                throw HTTPError(409, "conflict", "its source has changed again. Read it once more")
            }
            let choice = taken.isEmpty ? "Kept the editor's version of" : "Took the source's changes to"
            edit.label.summary = "\(choice) \(try record.story.title.quoted)"
            try edit.settleConflicts(of: record, takingFromSource: record.safeguards.conflicts.filter(taken.contains))
            return Response(
                json: ["summary": edit.label.summary, "revision": try edit.revision()] + edit.silenced.json)
        }
    }

    private func item(_ subject: String, in neighborhood: Neighborhood, _ connection: Connection) throws -> JSONValue {
        let rows = try connection.openRows(about: subject, limit: 5)
        guard let first = rows.first else { return [:] }
        let own = [
            ("Swapped", first.doubt == .swapped ? first.given?.swapped : nil),
            ("With its minus sign", first.doubt == .far ? first.given.flatMap(neighborhood.withSignRestored) : nil),
            (first.doubt == .noPin ? "The middle of its view" : "As given", first.doubt == .zero ? nil : first.given),
        ]
        .compactMap { label, point in point.flatMap { $0.isValid ? Candidate(point: $0, label: label) : nil } }
        return [
            "subject": subject, "doubt": first.doubt.rawValue, "explanation": first.doubt.explanation,
            "address": first.doubt == .noPin ? "" : first.address,
            "link": first.doubt == .noPin ? URL(webAddress: first.address)?.absoluteString : nil,
            "publishes": rows.contains(where: \.publishes),
            "count": try connection.number("SELECT COUNT(*) FROM \(ReviewRow.open) AND subject = ?", [subject]),
            "given": first.given.map { "\($0.latitude.json.line), \($0.longitude.json.line)" },
            "candidates": own + (try connection.lookup(of: subject)?.candidates ?? []),
            "rows": try rows.map {
                [
                    "story": try connection.story($0.storyID)?.story.head, "place": $0.placeID, "file": $0.file,
                    "row": $0.line,
                ] as JSONValue
            },
        ]
    }

    /// One fix serves every row with that address, now and in later imports, unless it is for one story alone.
    private func place(_ call: Call) throws -> Response {
        let fields = try call.fields()
        let point = try fields.coordinate()
        let isPublishing = try fields.optional("publish", .bool) ?? false
        return try settle(call, "Placed") { edit, rows in
            let state: ReviewRow.State = fields.has("story") ? .fixedAlone : .fixed
            return try rows.compactMap { try edit.place($0, at: point, as: state, publishing: isPublishing) }
        }
    }

    private func dismiss(_ call: Call) throws -> Response {
        try settle(call, "Left out") { edit, rows in
            for row in rows { try edit.settle(row, as: .dismissed) }
            return []
        }
    }

    /// The rows are those of a subject, or for a dismissal all that have one doubt.
    ///
    /// - Parameter body: Settles them, and returns the gate's objections to publishing their stories.
    private func settle(_ call: Call, _ deed: String, _ body: (Edit, [ReviewRow]) throws -> [String]) throws -> Response
    {
        let fields = try call.fields()
        let (doubt, story) = (
            call.request.path.last == "dismiss" ? try fields.optional("doubt", .choice) as Doubt? : nil,
            try fields.optional("story", .string)
        )
        return try site.edit(as: call.label(.review)) { edit in
            let all = try doubt.map {
                try edit.connection.rows(
                    "SELECT \(ReviewRow.columns) FROM \(ReviewRow.open) AND doubt = ?", [$0.rawValue],
                    as: ReviewRow.init)
            }
            let rows = try (all ?? edit.connection.openRows(about: fields.required("subject", .string))).filter {
                story == nil || $0.storyID == story
            }
            guard let first = rows.first else { throw HTTPError(409, "conflict", "that has been settled already") }
            let objections = try body(edit, rows)
            edit.label.summary =
                "\(deed) \(rows.count) \(rows.count == 1 ? "row" : "rows")"
                + (doubt != nil || first.address.isEmpty ? "" : " at \(first.address.quoted)")
            let answer: JSONValue = [
                "summary": edit.label.summary, "revision": try edit.revision(), "note": objections.first,
            ]
            return Response(json: answer + edit.silenced.json)
        }
    }

    /// It is a POST, so that no proxy logs what was looked for. Coordinates need no geocoder.
    private func search(_ call: Call) throws -> Response {
        let text = try call.fields().required("query", .string).trimmed
        if text.utf8.count <= 2000, case .point(let point)? = try? Position.shapes(in: text).first, point.isValid {
            return Response(json: ["candidates": [Candidate(point: point, label: text)]])
        }
        guard let address = Address(street: text) else {
            throw FieldError("type an address, or coordinates", field: "query")
        }
        let credit = try site.database.read { try $0.settings().geocoderCredit }
        return Response(json: ["candidates": try job.search(address), "credit": credit])
    }
}
