import HereaboutsHTTP
import HereaboutsPreview
import HereaboutsSite

/// Shows an editor which alerts a walk or a drive would bring.
struct PreviewRoutes: RouteGroup {
    let site: Site

    var routes: [Route] { [Route("POST", "/editor/api/preview", access: .person(.read), work: .reports, preview)] }

    private func preview(_ context: RequestContext) throws -> Response {
        let trip = try PreviewTrip(context.bodyFields(), at: site.now())
        let preview = try site.database.read { try TripPreview(of: trip, readingFrom: $0) }
        return Response(json: preview.run())
    }
}
