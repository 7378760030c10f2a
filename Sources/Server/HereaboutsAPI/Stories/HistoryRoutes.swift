import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// The history of the site's changes, that of one story, and undoing a change.
struct HistoryRoutes: RouteGroup {
    private static let pageSize = 50

    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/editor/api/changes", access: .person(.read), work: .reads, listChanges),
            Route("GET", "/editor/api/stories/{id}/history", access: .person(.read), work: .reads, listChangesToStory),
            Route("POST", "/editor/api/changes/{revision}/undo", access: .person(.publish), work: .edits, undo),
        ]
    }

    private func listChanges(_ context: RequestContext) throws -> Response {
        let revision = try context.queryInteger("before", in: 1...Int.largestInJSON) ?? Int.largestInJSON
        let changes = try site.database.read { try $0.history.changes(before: revision, limit: Self.pageSize) }
        return Response(json: ["changes": changes])
    }

    private func listChangesToStory(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let changes = try site.database.read { try $0.history.changes(toStory: id, limit: Self.pageSize) }
        return Response(json: ["changes": changes])
    }

    private func undo(_ context: RequestContext) throws -> Response {
        let isForced = try context.bodyFields().optional("force", .bool) ?? false
        guard let revision = Int(context.pathParameter("revision")) else { throw StoryError.changeNotFound }
        return try site.edit(as: context.label(.undo)) { edit in
            let report = try edit.undo(revision, isForced: isForced)
            let answer: JSONValue = [
                "stories": report.restored, "kept_down": report.keptDown, "revision": edit.takenRevision,
            ]
            return Response(json: answer + edit.silenced.json)
        }
    }
}
