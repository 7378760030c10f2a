import HereaboutsHTTP
import HereaboutsIngest
import HereaboutsModel
import HereaboutsSite
import HereaboutsStories
import HereaboutsText
import HereaboutsWire

/// The routes of the places that are suggested from a story's own words, and of the names that editors have taught.
struct SuggestionRoutes: RouteGroup {
    let site: Site
    let suggester: PlaceSuggester

    var routes: [Route] {
        [
            // A story's page calls this whenever the editor pauses in typing.
            Route("POST", "/editor/api/suggest", access: .person(.draft), work: .reads, isPolled: true, suggest),
            Route("GET", "/editor/api/stories/{id}/text", access: .person(.publish), work: .reads, wholeText),
            Route("POST", "/editor/api/review/accept", access: .person(.publish), work: .edits, acceptSure),
            Route("POST", "/editor/api/review/stories", access: .person(.publish), work: .edits, sendToReview),
            Route("GET", "/editor/api/names", access: .person(.publish), work: .reads, listNames),
            Route("POST", "/editor/api/names/forget", access: .person(.publish), work: .edits, forgetName),
        ]
    }

    private func suggest(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        // A suggestion quotes the story's whole text, which a contributor may not read.
        let mayReadWholeText = try context.signedInCaller().has(.publish)
        let storyID = try fields.optional("story", .string)?.withoutControlCharacters
        let suggestions = try suggester.suggestions(
            title: fields.optional("title", .string) ?? "", text: fields.optional("text", .string) ?? "",
            storyID: mayReadWholeText ? storyID : nil)
        return Response(json: ["has_map": suggestions != nil, "suggestions": suggestions ?? []])
    }

    /// The post's whole text if it is kept, and otherwise the story's blurb.
    private func wholeText(_ context: RequestContext) throws -> Response {
        try site.database.read { connection in
            let record = try connection.stories.existingRecord(id: context.pathParameter("id"))
            return Response(json: ["text": try connection.posts.text(of: record) ?? record.story.blurb])
        }
    }

    /// Accepts the sure suggestions that the query's search finds. The body gives the `count` that the editor was shown.
    private func acceptSure(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let search = try context.querySearch()
        let count = try fields.required("count", .integer(in: 0...Int.largestInJSON))
        let isPublishing = try fields.optional("publish", .bool) ?? false
        return try site.edit(as: context.changeLabel(.review)) { edit in
            let skipped = try edit.acceptSureSuggestions(
                search: search, expectedCount: count, isPublishing: isPublishing)
            return Self.response(to: edit, skipped: skipped)
        }
    }

    /// Takes its stories as a bulk edit does.
    private func sendToReview(_ context: RequestContext) throws -> Response {
        let selection = try BulkRoutes.selection(in: context, at: site.now())
        return try site.edit(as: context.changeLabel(.review)) { edit in
            Self.response(to: edit, skipped: try edit.sendToReview(selection))
        }
    }

    private func listNames(_ context: RequestContext) throws -> Response {
        let names = try site.database.read { try $0.learnedNames.all() }
        let listed = names.map { Place(id: "", area: $0.area).circleJSON + ["name": $0.name] }
        return Response(json: ["names": listed])
    }

    private func forgetName(_ context: RequestContext) throws -> Response {
        let name = try context.bodyFields().required("name", .string).withoutControlCharacters
        try site.database.write { try $0.learnedNames.forget(name) }
        return .empty
    }

    /// The answer has no `revision` if nothing was changed.
    private static func response(to edit: EditTransaction, skipped: [String: Int]) -> Response {
        let answer: JSONValue = [
            "summary": edit.historyLabel.summary, "revision": edit.takenRevision,
            "skipped": BulkRoutes.reasons(skipped),
        ]
        return Response(json: answer + edit.silenced.json)
    }
}
