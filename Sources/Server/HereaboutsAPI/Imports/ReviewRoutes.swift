import HereaboutsHTTP
import HereaboutsImport
import HereaboutsIngest
import HereaboutsModel
import HereaboutsSite
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// The review queue of imported rows and conflicts that need a person, and the search for an address.
struct ReviewRoutes: RouteGroup {
    private static let pageSizes = 0...200
    private static let defaultPageSize = 50

    let site: Site
    let geocoding: GeocodingJob
    let addressSearch: AddressSearch

    var routes: [Route] {
        [
            Route("GET", "/editor/api/review", access: .person(.publish), work: .reads, list),
            Route("POST", "/editor/api/review/place", access: .person(.publish), work: .edits, place),
            Route("POST", "/editor/api/review/dismiss", access: .person(.publish), work: .edits, dismiss),
            Route("POST", "/editor/api/review/conflict", access: .person(.publish), work: .edits, settleConflicts),
            // This is a POST, so that no proxy logs what was looked for.
            Route("POST", "/editor/api/search", access: .person(.draft), work: .lookups, search),
        ]
    }

    private func list(_ context: RequestContext) throws -> Response {
        let kind = try context.queryValue("doubt", expected: "a kind of doubt", parse: ReviewQueue.Kind.init(name:))
        let limit = try context.queryInteger("limit", in: Self.pageSizes) ?? Self.defaultPageSize
        return try site.database.read { connection in
            let counts = try connection.reviewQueue.counts()
            let items = try connection.reviewQueue.items(of: kind, limit: limit)
            return Response(json: ["counts": counts, "items": items, "geocoding": try geocoding.status(in: connection)])
        }
    }

    private func place(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let point = try fields.coordinate()
        let isPublishing = try fields.optional("publish", .bool) ?? false
        let selection = try Self.selection(in: fields, doubt: nil)
        return try site.edit(as: context.label(.review)) { edit in
            let objection = try edit.placeRows(selection, at: point, isPublishing: isPublishing)
            return try Self.response(to: edit, note: objection)
        }
    }

    private func dismiss(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let selection = try Self.selection(in: fields, doubt: fields.optional("doubt", .choice))
        return try site.edit(as: context.label(.review)) { edit in
            try edit.dismissRows(selection)
            return try Self.response(to: edit)
        }
    }

    /// Takes the source's value in the fields that `take` lists, and keeps the editor's in the rest.
    private func settleConflicts(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let id = try fields.required("story", .string).printable
        let taken = try fields.each("take") { _, conflict throws(FieldError) in try Conflict(conflict) }
        return try site.edit(as: context.label(.review)) { edit in
            let record = try edit.storyWithConflicts(id: id)
            try context.requireVersion(record.version)
            if !taken.isEmpty, try fields.required("baseline_tag", .string) != record.baselineTag {
                throw IngestError.sourceChangedAgain
            }
            try edit.settleConflicts(of: record, takingFromSource: taken)
            return try Self.response(to: edit)
        }
    }

    private func search(_ context: RequestContext) throws -> Response {
        let text = try context.bodyFields().required("query", .string).trimmed
        return Response(json: try addressSearch.search(text).json)
    }

    /// The rows that have a doubt, if one is given, and otherwise those of the body's `subject`.
    private static func selection(in fields: JSONFields, doubt: Doubt?) throws -> ReviewSelection {
        let storyID = try fields.optional("story", .string)
        if let doubt { return ReviewSelection(.doubt(doubt), storyID: storyID) }
        return ReviewSelection(.subject(try fields.required("subject", .string)), storyID: storyID)
    }

    /// - Parameter note: Why a story was not published. Nil if there is nothing to say.
    private static func response(to edit: EditTransaction, note: String? = nil) throws -> Response {
        let answer: JSONValue = ["summary": edit.label.summary, "revision": try edit.revision(), "note": note]
        return Response(json: answer + edit.silenced.json)
    }
}
