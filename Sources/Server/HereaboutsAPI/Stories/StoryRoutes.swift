import Foundation
import HereaboutsAccounts
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText

/// The editing API, by which programs and the editor's pages read and write stories one at a time.
///
/// Each story has a version number. A write gives the version that its author last read, and is refused if the story
/// has changed since.
struct StoryRoutes: RouteGroup {
    private static let pageSizes = 1...200
    private static let defaultPageSize = 50

    let site: Site

    /// In each route, `access` gives the scope that the caller's API key or role must have: to read stories, to write
    /// drafts too, or also to change what is public. `work` names the queue of threads that runs the handler.
    var routes: [Route] {
        [
            Route("GET", "/v1/stories", access: .keyOrPerson(.read), work: .reads, list),
            Route("POST", "/v1/stories", access: .keyOrPerson(.draft), work: .edits, create),
            Route("GET", "/v1/stories/{id}", access: .keyOrPerson(.read), work: .reads, show),
            Route("PUT", "/v1/stories/{id}", access: .keyOrPerson(.draft), work: .edits, replace),
            Route("DELETE", "/v1/stories/{id}", access: .keyOrPerson(.draft), work: .edits, delete),
            Route("POST", "/v1/stories/{id}/publish", access: .keyOrPerson(.publish), work: .edits, publish),
            Route("POST", "/v1/stories/{id}/withdraw", access: .keyOrPerson(.publish), work: .edits, withdraw),
        ]
    }

    private func list(_ context: RequestContext) throws -> Response {
        let limit = try context.queryInteger("limit", in: Self.pageSizes) ?? Self.defaultPageSize
        var filter = StoryFilter()
        filter.search = try context.querySearch()
        // `after` is the last id of the page before. Every id sorts after the empty string, so that gives the first
        // page.
        let cursor = try context.queryText("after") ?? ""
        let status = try context.queryValue(
            "status", expected: "draft, published or withdrawn", parse: StoryRecord.Status.init)
        filter.statuses = status.map { [$0] }

        // Asking for one story more than a page holds shows whether there is another page.
        let found = try site.database.read {
            try $0.stories(matching: filter).records(afterID: cursor, limit: limit + 1)
        }
        let nextCursor = found.count > limit ? found[limit - 1].id.json : .null
        return Response(json: ["stories": Array(found.prefix(limit)), "next": nextCursor])
    }

    private func show(_ context: RequestContext) throws -> Response {
        let details = try site.database.read { try StoryDetails(id: context.pathParameter("id"), in: $0) }
        return Self.response(with: details)
    }

    private func create(_ context: RequestContext) throws -> Response {
        let submission = try StorySubmission(context.bodyJSON(), defaultID: UUID().uuidString.lowercased())
        let details = try storyEditor(context).create(submission)
        var response = Self.response(with: details)
        response.status = 201
        return response.with("Location", "/v1/stories/" + submission.id.percentEncoded)
    }

    private func replace(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let submission = try StorySubmission(context.bodyJSON(), defaultID: id)
        // With `If-Match: *` the caller overwrites the stored story without having read it. Such a write may not undo
        // somebody else's protective edit, such as the removal of a place.
        let hasReadStored = !context.overwritesAnyVersion
        let details = try storyEditor(context).replace(
            id: id, with: submission, hasReadStored: hasReadStored, checkVersion: context.requireVersion)
        return Self.response(with: details)
    }

    private func delete(_ context: RequestContext) throws -> Response {
        try storyEditor(context).delete(id: context.pathParameter("id"), checkVersion: context.requireVersion)
        return .empty
    }

    /// The version is optional here, since changing only the status can lose nobody's words.
    private func publish(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let details = try storyEditor(context).publish(id: id, checkVersion: context.checkVersionIfGiven)
        return Self.response(with: details)
    }

    /// The version is optional, as it is for publishing.
    private func withdraw(_ context: RequestContext) throws -> Response {
        let id = context.pathParameter("id")
        let details = try storyEditor(context).withdraw(id: id, checkVersion: context.checkVersionIfGiven)
        return Self.response(with: details)
    }

    private func storyEditor(_ context: RequestContext) throws -> StoryEditor {
        StoryEditor(site: site, caller: try context.signedInCaller())
    }

    /// The story's JSON, with a list of any places that are silenced. A place is *silenced* if it reaches into a
    /// no-alert area, such as one round a school, and so never alerts.
    private static func response(with details: StoryDetails) -> Response {
        let json = details.record.json + ["silenced": details.silenced.isEmpty ? nil : details.silenced]
        // The version is sent as the ETag, which a later write gives back in If-Match.
        return Response(json: json).tagged(version: details.record.version)
    }
}
