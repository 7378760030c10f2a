import HereaboutsHTTP
import HereaboutsIngest
import HereaboutsSite
import HereaboutsText

/// The feeds and WordPress sites that are imported again on a schedule.
struct FollowRoutes: RouteGroup {
    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/editor/api/follows", access: .person(.publish), work: .reads, list),
            Route("POST", "/editor/api/follows", access: .person(.publish), work: .edits, create),
            Route("POST", "/editor/api/follows/{id}/fetch", access: .person(.publish), work: .edits, fetchNow),
            Route("DELETE", "/editor/api/follows/{id}", access: .person(.publish), work: .edits, remove),
        ]
    }

    private func list(_ context: RequestContext) throws -> Response {
        Response(json: ["follows": try site.database.read { try $0.follows.all() }])
    }

    private func create(_ context: RequestContext) throws -> Response {
        let fields = try context.bodyFields()
        let importID = try fields.required("import", .string)
        let minutes = try fields.required("minutes", .integer(in: Follow.allowedMinutes))
        try ImportQueue(site: site).follow(importID: importID, everyMinutes: minutes)
        return .empty
    }

    private func fetchNow(_ context: RequestContext) throws -> Response {
        let wasFound = try site.database.write { try $0.follows.makeDue(id: context.pathParameter("id")) }
        guard wasFound else { throw IngestError.followNotFound }
        return .empty
    }

    private func remove(_ context: RequestContext) throws -> Response {
        let wasFound = try site.database.write(.urgent) { try $0.follows.remove(id: context.pathParameter("id")) }
        guard wasFound else { throw IngestError.followNotFound }
        return .empty
    }
}
