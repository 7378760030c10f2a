import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsMaps
import HereaboutsSite
import HereaboutsText
import HereaboutsWire

/// The routes that ask the local map while an editor works: for the places that some first letters may mean, and for
/// the names of pins. With no map, they find nothing.
///
/// They are POSTs so that addresses and positions are in the body, which proxies do not log.
struct PlaceNameRoutes: RouteGroup {
    private static let mostCompletions = 6
    private static let longestQuery = 300
    /// As many as a story's page lists.
    private static let mostPoints = 100

    let site: Site

    var routes: [Route] {
        [
            Route(
                "POST", "/editor/api/search/complete", access: .person(.draft), work: .reads, isPolled: true, complete),
            Route("POST", "/editor/api/search/names", access: .person(.draft), work: .reads, isPolled: true, name),
        ]
    }

    private func complete(_ context: RequestContext) throws -> Response {
        let text = try context.bodyFields().required("query", .string)
        guard text.count <= Self.longestQuery else {
            throw FieldError("the limit is \(Self.longestQuery) characters", field: "query")
        }
        let matches = try site.maps.current()?.gazetteer().complete(text, limit: Self.mostCompletions) ?? []
        let candidates = matches.map { match -> JSONValue in
            let center = match.circle.center
            return [
                "label": match.name, "lat": center.latitude, "lon": center.longitude,
                "radius": match.circle.radiusMeters,
            ]
        }
        return Response(json: ["candidates": candidates])
    }

    /// The answer's `names` are in the order of the body's `points`. One is empty if the map has nothing near there.
    private func name(_ context: RequestContext) throws -> Response {
        let points = try context.bodyFields().mapObjects("points") { _, point throws(FieldError) in
            try point.coordinate()
        }
        guard points.count <= Self.mostPoints else {
            throw FieldError("the limit is \(Self.mostPoints) points", field: "points")
        }
        let gazetteer = try site.maps.current()?.gazetteer()
        return Response(json: ["names": try points.map { try gazetteer?.name(of: $0) ?? "" }])
    }
}
