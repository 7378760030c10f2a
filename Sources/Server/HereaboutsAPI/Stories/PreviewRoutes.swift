import HereaboutsHTTP
import HereaboutsPreview
import HereaboutsSite

/// The route that shows an editor which alerts a reader would get on a walk or a drive that the editor has drawn on the
/// map.
struct PreviewRoutes: RouteGroup {
    let site: Site

    /// Anyone who is signed in and may read every story can call it. The handler runs on `.reports`, the queue of
    /// threads for slow requests that may read a whole table.
    var routes: [Route] { [Route("POST", "/editor/api/preview", access: .person(.read), work: .reports, preview)] }

    private func preview(_ context: RequestContext) throws -> Response {
        let trip = try PreviewTrip(context.bodyFields(), at: site.now())
        let simulation = try site.database.read { try TripPreview(of: trip, readingFrom: $0) }
        // The simulation is slow, so it runs after the database has been released.
        return Response(json: simulation.run())
    }
}
