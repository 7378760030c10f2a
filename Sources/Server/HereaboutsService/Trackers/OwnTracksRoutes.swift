import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText

/// OwnTracks in HTTP mode. What cannot be used is acknowledged all the same, since the app would show an error or send it for ever.
struct OwnTracksRoutes {
    let site: Site
    let isOn: Bool

    var routes: [Route] { [Route("POST", "/v1/owntracks", needing: nil, take)] }

    private func take(_ call: Call) throws -> Response {
        guard isOn else {
            throw HTTPError(
                404, "not_found", "this server takes no trackers. Its operator can start it with --trackers")
        }
        let pair = String(
            decoding: call.request.credentials(scheme: "basic").flatMap { Data(base64Encoded: $0) } ?? Data(),
            as: UTF8.self)
        let (name, password) = (
            String(pair.prefix { $0 != ":" }).printable, String(pair.drop { $0 != ":" }.dropFirst())
        )
        let find = "SELECT \(Tracker.columns) FROM trackers WHERE name = ? AND secret = ?"
        guard try site.database.read({ try !$0.rows(find, [name, APIKey.hash(of: password)]) { _ in true }.isEmpty })
        else {
            throw HTTPError(
                401, "unauthorized", "the user name or the password is wrong",
                headers: [("WWW-Authenticate", "Basic realm=\"Hereabouts\"")])
        }
        let message = (try? call.json()) ?? .null
        guard message["_type"]?.text != "encrypted" else {
            throw HTTPError(
                400, "invalid_field", "an encryption key is not supported. Clear it, and use https", field: "_type")
        }
        if let fix = Self.fix(in: message) {
            let flags = message["motionactivities"]?.elements.map {
                MotionActivity.Flags($0.compactMap { $0.text.flatMap { MotionActivity.Flags(names: [$0]) } })
            }
            try site.database.write { connection in
                for var tracker in try connection.rows(find, [name, APIKey.hash(of: password)], as: Tracker.init) {
                    try tracker.take(fix, doing: flags, in: connection, at: site.now())
                }
            }
        }
        return Response(json: .array([]))
    }

    /// A ping has the present time on an old position, and a transition is followed by a location of its own.
    private static func fix(in message: JSONValue) -> Fix? {
        let number = { (name: String) in message[name]?.text.flatMap(Double.init).flatMap { $0.isFinite ? $0 : nil } }
        guard message["_type"]?.text == "location", message["t"]?.text != "p", let latitude = number("lat"),
            let longitude = number("lon"), let time = number("tst")
        else { return nil }
        // Speed is in km/h. It and the accuracy are left out when they are zero, and when they are not known.
        let fix = Fix(
            time: Date(timeIntervalSince1970: time), coordinate: Coordinate(latitude: latitude, longitude: longitude),
            accuracyMeters: number("acc").flatMap { $0 > 0 ? $0 : nil } ?? 50,
            speed: number("vel").flatMap { $0 >= 0 ? $0 / 3.6 : nil })
        return fix.isValid ? fix : nil
    }
}
