import Foundation
import HereaboutsHTTP
import HereaboutsSite
import HereaboutsText
import HereaboutsTrackers

/// Where the OwnTracks app, in its HTTP mode, posts a tracker's positions.
struct OwnTracksRoutes: RouteGroup {
    let site: Site
    /// Whether the operator has chosen to take trackers.
    let isOn: Bool

    var routes: [Route] { [Route("POST", "/v1/owntracks", access: .anyone, work: .phoneWrites, takeMessage)] }

    /// A message that cannot be used is acknowledged all the same, since the app would show an error or send it for
    /// ever.
    private func takeMessage(_ context: RequestContext) throws -> Response {
        guard isOn else {
            throw HTTPError.notFound("this server takes no trackers. Its operator can start it with --trackers")
        }
        let (name, password) = Self.basicCredentials(of: context.request)
        guard try site.database.read({ try $0.trackers.hasTracker(named: name, password: password) }) else {
            throw HTTPError(
                401, "unauthorized", "the user name or the password is wrong",
                headers: [("WWW-Authenticate", "Basic realm=\"Hereabouts\"")])
        }

        let message = (try? context.bodyJSON()) ?? .null
        guard message["_type"]?.text != "encrypted" else {
            throw FieldError("an encryption key is not supported. Clear it, and use https", field: "_type")
        }
        if let location = OwnTracksLocation(message: message) {
            try site.database.write { connection in
                var tracker = try connection.trackers.tracker(named: name, password: password)
                try tracker?.take(location, in: connection, at: site.now())
            }
        }
        return Response(json: .array([]))
    }

    /// Reads "NAME:PASSWORD" in base 64. Both are empty if the request has no such header.
    private static func basicCredentials(of request: Request) -> (name: String, password: String) {
        let decoded = request.credentials(scheme: "basic").flatMap { Data(base64Encoded: $0) } ?? Data()
        let pair = String(decoding: decoded, as: UTF8.self)
        let name = pair.prefix { $0 != ":" }
        let password = pair[name.endIndex...].dropFirst()
        return (String(name).printable, String(password))
    }
}
