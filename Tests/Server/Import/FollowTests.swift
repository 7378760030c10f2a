import Foundation
import HereaboutsFetch
import HereaboutsHTTP
import HereaboutsText
import HereaboutsTiles
import Testing

@Suite struct FollowTests {
    private static func site(_ titles: [Int: String]) -> StandIn.Answering {
        { request in
            let posts = titles.sorted { $0.key < $1.key }.map { id, title -> JSONValue in
                [
                    "id": id, "link": "https://example.org/\(id)", "status": "publish",
                    "title": ["rendered": title] as JSONValue,
                    "meta": [
                        "geo_latitude": "39.95", "geo_longitude": "-75.16", "geo_public": title == "Hidden" ? "0" : "1",
                    ] as JSONValue,
                ]
            }
            let page = Array(posts.dropFirst(2 * ((request["page"].flatMap { Int($0) } ?? 1) - 1)).prefix(2))
            return Response(json: page.json).with("X-WP-Total", "\(posts.count)").with(
                "X-WP-TotalPages", "\((posts.count + 1) / 2)")
        }
    }

    @Test func aFollowedSiteBringsNewAndCorrectedPostsAndTakesAwayTheRest() throws {
        let (server, site) = (
            try TestServer(), try StandIn(Self.site([1: "Caf&#233;", 2: "Too", 3: "Three", 4: "Hidden", 5: "Five"]))
        )
        let desk = try server.person(.admin)
        #expect(
            try desk.bring(address: site.address, isWordPress: true).read("failure").contains("private address")
                && site.requests.isEmpty)
        try desk.configure(["allow_private_fetches": true])
        let first = try desk.bring(address: site.address, isWordPress: true, ["publish": true])
        #expect(
            try server.liveTitles == ["Café", "Five", "Three", "Too"]
                && site.requests[0]["rest_route"] == "/wp/v2/posts")
        #expect(try desk.editor("POST /follows", ["import": first["id"], "minutes": 60]).status == 204)
        try desk.editor("POST /bulk", ["action": "delete", "ids": ["5"]])

        site.answer(with: Self.site([1: "Caf&#233;", 2: "Two", 5: "Five", 6: "Six"]))
        server.pass(seconds: 3601)
        #expect(try eventually { try server.liveTitles == ["Café", "Six", "Two"] })
        site.answer { _ in Response(status: 500) }
        server.pass(seconds: 3601)
        #expect(try eventually { try desk.editor("GET /follows").json.read("follows.outcome.failure").contains("500") })
        #expect(try server.liveTitles == ["Café", "Six", "Two"])
    }

    @Test func aPostThatScrollsOffAFeedStays() throws {
        let item = { @Sendable (name: String) in
            "<item><title>\(name)</title><guid>\(name)</guid><georss:point>39.95 -75.16</georss:point></item>"
        }
        let (server, feed) = (try TestServer(), try StandIn { _ in Response(text: Sample.feed(item("One"))) })
        let desk = try server.person(.admin)
        try desk.configure(["allow_private_fetches": true])
        try desk.editor(
            "POST /follows", ["import": desk.bring(address: feed.address, ["publish": true])["id"], "minutes": 15])
        feed.answer { _ in Response(text: Sample.feed(item("Two"))) }
        try desk.editor("POST /follows/\(desk.editor("GET /follows").ids("follows")[0])/fetch")
        #expect(try eventually { try server.liveTitles == ["One", "Two"] })
    }

    @Test func aFetchIsLimitedInSizeTimeAndRedirects() throws {
        let other = try StandIn { request in
            switch request.path.first {
            case "large": return Response(body: Array(repeating: 65, count: 2000))
            case "packed":
                return Response(body: PublicFile([UInt8](repeating: 65, count: 200_000)).gzippedBytes ?? []).with(
                    "Content-Encoding", "gzip")
            case "slow":
                sleep(1)
                return .empty
            default:
                return Response(status: 302).with(
                    "Location", request.path.first == "file" ? "file:///nothing" : "/loop")
            }
        }
        for (path, cause) in [
            ("large", "larger than"), ("packed", "larger than"), ("slow", "no whole answer"),
            ("loop", "redirects more than 5"), ("file", "not http"),
        ] {
            var fetcher = Fetcher()
            (fetcher.allowsPrivateAddresses, fetcher.largestBytes, fetcher.seconds) = (
                true, 1000, path == "slow" ? 0.2 : 60
            )
            expectError(cause) { try fetcher.fetch(#require(URL(string: "\(other.address)/\(path)"))) }
        }
    }

    @Test func privateAddressesAreKnownInEveryForm() {
        let isPublic = { (text: String) in
            var bytes = [UInt8](repeating: 0, count: text.contains(":") ? 16 : 4)
            #expect(inet_pton(bytes.count == 4 ? AF_INET : AF_INET6, text, &bytes) == 1)
            return Fetcher.isPublic(bytes)
        }
        let closed =
            "0.0.0.0 10.1.2.3 127.0.0.2 169.254.1.1 172.31.0.1 192.168.0.1 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:7f00:1::"
        #expect(closed.components(separatedBy: " ").filter(isPublic) == [])
        #expect(["172.32.0.1", "100.128.0.1", "::ffff:11.0.0.1", "2600::1"].allSatisfy(isPublic))
    }
}
