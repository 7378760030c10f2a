import HereaboutsHTTP
import Testing

/// A newspaper's feed with one story, which the server under test has imported and fetches again every 15 minutes.
///
/// The feed is served for as long as this value lives.
final class FollowedPaper {
    private let feed: StandIn

    /// - Parameter admin: Someone who may change the settings, since the feed is at a private address.
    init(blurb: String, followedBy admin: Client) throws {
        feed = try StandIn { _ in Self.response(blurb: blurb) }

        try admin.configure(["allow_private_fetches": true])
        let report = try admin.runImport(address: feed.address, ["publish": true])
        let answer = try admin.editor("POST /follows", ["import": report["id"], "minutes": 15])
        try #require(answer.status < 300)
    }

    /// The feed's URL.
    var address: String { feed.address }

    /// Changes the story's blurb in the feed.
    func rewrite(_ blurb: String) {
        feed.answer { _ in Self.response(blurb: blurb) }
    }

    private static func response(blurb: String) -> Response {
        let item = """
            <item><guid>a</guid><title>Found</title><description>\(blurb)</description>\
            <georss:point>39.95 -75.16</georss:point></item>
            """
        return Response(type: "application/xml", body: Array(Sample.feed(item).utf8))
    }
}
