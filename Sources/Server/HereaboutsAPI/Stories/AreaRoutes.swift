import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStories
import HereaboutsText

/// The no-alert areas, such as schools and shelters, in which no story may alert.
///
/// `site.edit` runs one database transaction, which the site's history of changes lists under the given label.
struct AreaRoutes: RouteGroup {
    let site: Site

    /// In each route, `access` says who may call it, and `work` names the queue of threads that runs its handler.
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

    /// Makes or replaces an area. That stops the alerts of the places that reach into it, which must not wait, so the
    /// write is `.urgent`. An `.urgent` write may use the disk space that is held in reserve, so it works even when the
    /// disk is full.
    private func set(_ context: RequestContext) throws -> Response {
        let area = try NoAlertArea(context.bodyFields(), id: context.pathParameter("id"))
        let label = context.label(.settings, "Set the no-alert area \(area.name.quoted)")
        return try site.edit(as: label, priority: .urgent) { edit in
            // The gate is what checks each story against the areas, so it has them loaded already.
            let old = try edit.gate.areas.first { $0.id == area.id }
            // Refuses the write if the area has changed since the caller read it. The version is a hash of the area's
            // content, and 0 for an area that does not exist yet.
            try context.checkVersionIfGiven(old?.contentVersion ?? 0)
            try edit.setArea(area.id, to: area)
            // `silenced` lists the places of stories that will not alert because of a no-alert area.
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
