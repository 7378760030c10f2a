import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// The no-alert areas, such as schools and shelters, in which no story may alert.
struct AreaRoutes: RouteGroup {
    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/editor/api/areas", access: .person(.read), work: .reads, list),
            Route("PUT", "/editor/api/areas/{id}", access: .person(.publish), work: .edits, set),
            Route("DELETE", "/editor/api/areas/{id}", access: .person(.publish), work: .edits, remove),
        ]
    }

    private func list(_ context: RequestContext) throws -> Response {
        let areas = try site.database.read { try $0.noAlertAreas.all() }
        return Response(json: ["areas": areas.map(\.versionedJSON)])
    }

    /// Setting an area takes places down, so it is urgent, and works on a full disk.
    private func set(_ context: RequestContext) throws -> Response {
        let area = try NoAlertArea(context.bodyFields(), id: context.pathParameter("id"))
        let label = context.label(.settings, "Set the no-alert area \(area.name.quoted)")
        return try site.edit(as: label, priority: .urgent) { edit in
            let old = try edit.gate.areas.first { $0.id == area.id }
            try context.checkVersionIfGiven(old?.contentVersion ?? 0)
            try edit.setArea(area.id, to: area)
            return Response(json: area.versionedJSON + edit.silenced.json)
        }
    }

    private func remove(_ context: RequestContext) throws -> Response {
        try site.edit(as: context.label(.settings, "Removed a no-alert area")) { edit in
            try edit.setArea(context.pathParameter("id"), to: nil)
        }
        return .empty
    }
}
