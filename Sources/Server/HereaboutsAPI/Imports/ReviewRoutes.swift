import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsIngest
import HereaboutsModel
import HereaboutsSite
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// The routes of the review queue, which lists what imports have left for a person to decide, and the search for an
/// address.
///
/// The queue has two kinds of item:
///
/// - A *row* is a place from an imported file that cannot go on the map yet. Its *doubt* says why not.
/// - A *conflict* is a field of a story that an editor and the story's source (the file or feed that it is imported
///   from) have changed in different ways.
///
/// `site.edit` runs one database transaction, which the site's history of changes lists under the given label.
struct ReviewRoutes: RouteGroup {
    /// A size of 0 is for a caller that wants the counts and no items, as the sidebar does.
    private static let pageSizes = 0...200
    private static let defaultPageSize = 50

    let site: Site
    /// The background job that looks up the positions of the rows' addresses.
    let geocoding: GeocodingJob
    let addressSearch: AddressSearch
    /// The background job that suggests places for the posts that came with no location.
    let suggestions: SuggestionJob

    /// `work` names the queue of threads that runs each handler.
    var routes: [Route] {
        [
            Route("GET", "/editor/api/review", access: .person(.publish), work: .reads, list),
            Route("POST", "/editor/api/review/place", access: .person(.publish), work: .edits, place),
            Route("POST", "/editor/api/review/dismiss", access: .person(.publish), work: .edits, dismiss),
            Route("POST", "/editor/api/review/conflict", access: .person(.publish), work: .edits, settleConflicts),
            // The search is a POST so that the address being looked for is in the body, which proxies do not log.
            Route("POST", "/editor/api/search", access: .person(.draft), work: .outboundCalls, search),
        ]
    }

    private func list(_ context: RequestContext) throws -> Response {
        // Despite its name, `doubt` may also be "conflict", or a post's finding such as "sure".
        let kind = try context.queryValue("doubt", expected: "a kind of doubt", parse: ReviewQueue.Kind.init(name:))
        let limit = try context.queryInteger("limit", in: Self.pageSizes) ?? Self.defaultPageSize
        let search = try context.querySearch()
        let offset = try context.queryOffset()
        let suggesting = try suggestions.status()
        return try site.database.read { connection in
            let queue = connection.reviewQueue
            let page = try queue.page(of: kind, search: search, offset: offset, limit: limit)
            let overview: JSONValue = [
                "counts": try queue.counts(), "findings": try queue.findingCounts(),
                "geocoding": try geocoding.status(in: connection), "suggesting": suggesting,
            ]
            return Response(json: page + overview)
        }
    }

    /// Puts rows on the map at the position that the body gives, and publishes their stories if the body asks for that.
    /// The body may also give the place's `radius` or `polygons`, and a `name` to learn for it.
    private func place(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let area = fields.has("radius") || fields.has("polygons") ? try Area(placeJSON: fields) : nil
        let point = try area?.bounds.center ?? fields.coordinate()
        let name = try fields.optional("name", .string).map(suggestions.suggester.name(from:))
        let isPublishing = try fields.optional("publish", .bool) ?? false
        let selection = try Self.selection(in: fields, filter: nil)
        return try site.edit(as: context.changeLabel(.review)) { edit in
            let whyNotPublished = try edit.placeRows(
                selection, at: point, covering: area, named: name, isPublishing: isPublishing)
            return try Self.response(to: edit, note: whyNotPublished)
        }
    }

    /// Takes rows out of the queue without putting them on the map.
    private func dismiss(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let search = try context.querySearch()
        let filterOfKind = try fields.optional(
            "doubt", .text("a kind of doubt") { ReviewQueue.Kind(name: $0)?.rowFilter(search: search) })
        let filter = filterOfKind ?? (search.trimmed.isEmpty ? nil : ReviewFilter(search: search))
        let selection = try Self.selection(in: fields, filter: filter)
        return try site.edit(as: context.changeLabel(.review)) { edit in
            try edit.dismissRows(selection)
            return try Self.response(to: edit)
        }
    }

    /// Settles all of one story's conflicts. The fields that the body's `take` lists get the source's value, and the
    /// others keep the editor's.
    private func settleConflicts(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let id = try fields.required("story", .string).withoutControlCharacters
        let taken = try fields.mapObjects("take") { _, conflict throws(FieldError) in try Conflict(conflict) }
        return try site.edit(as: context.changeLabel(.review)) { edit in
            // Two checks make sure that the editor saw the values that they chose between. The version shows that the
            // story has not changed since, and `baseline_tag` shows that the source's copy has not.
            try edit.settleConflicts(
                ofStory: id, takingFromSource: taken, seenBaselineTag: fields.required("baseline_tag", .string),
                checkVersion: context.requireVersion)
            return try Self.response(to: edit)
        }
    }

    private func search(_ context: RequestContext) throws -> Response {
        let text = try context.bodyFields().required("query", .string).trimmed
        return Response(json: try addressSearch.search(text).json)
    }

    /// The rows that a request is about: all that the filter finds, or if that is nil, all that share the body's
    /// `subject`, which stands for one address. The body's `story` narrows either to one story, and its `count` is how
    /// many rows the editor was told that the filter finds.
    private static func selection(in fields: JSONFields, filter: ReviewFilter?) throws -> ReviewSelection {
        let storyID = try fields.optional("story", .string)
        if let filter {
            let count = try fields.optional("count", .integer(in: 0...Int.largestInJSON))
            return ReviewSelection(.filtered(filter, expectedCount: count), storyID: storyID)
        }
        return ReviewSelection(.subject(try fields.required("subject", .string)), storyID: storyID)
    }

    /// The answer to an edit. Its `revision` is the number under which the history lists the change, and `silenced`
    /// lists any places that will not alert because they reach into a no-alert area.
    ///
    /// - Parameter note: Why a story was not published. Nil if there is nothing to say.
    private static func response(to edit: EditTransaction, note: String? = nil) throws -> Response {
        let answer: JSONValue = [
            "summary": edit.historyLabel.summary, "revision": try edit.takeRevision(), "note": note,
        ]
        return Response(json: answer + edit.silenced.json)
    }
}
