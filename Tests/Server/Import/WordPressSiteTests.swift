import Foundation
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Synchronization
import Testing

/// A WordPress site that does not answer as it should.
@Suite struct WordPressSiteTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer()
        desk = try server.person(.admin)
        try desk.configure(["allow_private_fetches": true])
    }

    private static func page(of count: Int, for request: Request, hasHeaders: Bool = true) -> Response {
        let size = request["per_page"].flatMap { Int($0) } ?? 10
        let skipped = size * ((request["page"].flatMap { Int($0) } ?? 1) - 1)
        guard skipped < count else { return noSuchPage }
        let isFiltered = request["modified_after"] != nil
        let posts = (1...count).dropFirst(skipped).prefix(isFiltered ? 0 : size).map { id -> JSONValue in
            let meta: JSONValue = ["geo_latitude": "39.95", "geo_longitude": "-75.16"]
            return [
                "id": id, "link": "https://example.org/\(id)", "title": ["rendered": "Post \(id)"] as JSONValue,
                "meta": meta,
            ]
        }
        let response = Response(json: posts.json)
        let total = isFiltered ? 0 : count
        return hasHeaders
            ? response.with("X-WP-Total", "\(total)").with("X-WP-TotalPages", "\((total + size - 1) / size)") : response
    }

    private static var noSuchPage: Response { refusal(400, ["code": "rest_post_invalid_page_number"]) }

    private static func refusal(_ status: Int, _ body: JSONValue = [:]) -> Response {
        var response = Response(json: body).with("Retry-After", "0")
        response.status = status
        return response
    }

    private func bring(_ site: StandIn, _ options: JSONValue = [:]) throws -> JSONValue {
        try desk.bring(address: site.address, isWordPress: true, options + ["publish": true])
    }

    @Test func aShortListWithdrawsTheArchiveOnlyOnceAnEditorSaysSo() throws {
        let count = Mutex(30)
        let site = try StandIn { request in Self.page(of: count.withLock { $0 }, for: request) }
        _ = try bring(site)
        count.withLock { $0 = 3 }
        #expect(try bring(site).read("withdrawn missing") == "0 27")
        #expect(try bring(site, ["withdraw_missing": true]).read("withdrawn") == "27")
    }

    @Test(arguments: [429, 502]) func aPageThatFailsOnceIsAskedForAgain(status: Int) throws {
        let requestCount = Atomic(0)
        let site = try StandIn { request in
            requestCount.add(1, ordering: .relaxed).newValue == 2
                ? Self.refusal(status) : Self.page(of: 101, for: request)
        }
        #expect(try bring(site).read("created") == "101")
    }

    @Test(arguments: [100, 101]) func withNoHeadersPagesAreReadWhileTheyAreFull(count: Int) throws {
        let site = try StandIn { Self.page(of: count, for: $0, hasHeaders: false) }
        #expect(try bring(site).read("created") == "\(count)")
    }

    @Test func aPostThatGoesDuringAPassCostsNoOtherItsPlace() throws {
        let isShifting = Atomic(false)
        let site = try StandIn { request in
            guard isShifting.load(ordering: .relaxed), request["page"] == "2" else {
                return Self.page(of: 102, for: request)
            }
            // Post 101 has moved up to the first page, which has been read already.
            let last: JSONValue = ["id": 102, "title": ["rendered": "Post 102"] as JSONValue]
            return Response(json: [last].json).with("X-WP-Total", "101").with("X-WP-TotalPages", "2")
        }
        _ = try bring(site)
        isShifting.store(true, ordering: .relaxed)
        let report = try bring(site)
        #expect(report.read("withdrawn") == "0")
        #expect(report.line.contains("changed while they were read"))
    }

    @Test func aSiteThatIgnoresThePageIsSaidTo() throws {
        let posts = (1...100).map { (id: Int) -> JSONValue in ["id": id, "title": ["rendered": "A"] as JSONValue] }
        #expect(try bring(StandIn { _ in Response(json: posts.json) }).line.contains("the same posts for every page"))
    }

    @Test func aListThatIsShorterThanItsTotalIsSaidToBe() throws {
        let site = try StandIn { Self.page(of: 3, for: $0, hasHeaders: false).with("X-WP-Total", "5") }
        #expect(try bring(site).line.contains("it has 5 posts, and gave 3"))
    }

    @Test func aPostWhoseCategoriesAreKeptBackStaysADraft() throws {
        let post = #"{"id":1,"title":{"rendered":"A"},"meta":{"lat":39.95,"lng":-75.16},"#
        let terms = #""_embedded":{"wp:term":[{"code":"rest_forbidden"}]}}"#
        #expect(try bring(StandIn { _ in Response(text: "\u{FEFF}[\(post)\(terms)]") }).read("created") == "1")
        #expect(try server.liveTitles == [])
    }

    @Test func theDateOfSinceIsSentAndNothingOlderIsWithdrawn() throws {
        let site = try StandIn { Self.page(of: $0["after"] == nil ? 5 : 1, for: $0) }
        _ = try bring(site)
        #expect(try bring(site, ["since": "2026-01-01T00:00:00Z"]).read("withdrawn") == "0")
        #expect(site.requests.last?["after"] == "2025-12-31T00:00:00Z")
    }

    @Test func aFollowedSiteIsReadWholeOnlyDailyOrWhenAPostHasGone() throws {
        let count = Mutex(5)
        let site = try StandIn { request in Self.page(of: count.withLock { $0 }, for: request) }
        try desk.editor("POST /follows", ["import": bring(site)["id"], "minutes": 15])
        func wholeReads(after minutes: Double) throws -> Int {
            let earlier = site.requests.count
            server.pass(seconds: 60 * minutes)
            let now = server.shared.now.withLock { $0 }
            try #require(
                try eventually { try desk.editor("GET /follows").json.read("follows.outcome.time") == now.iso8601 })
            return site.requests.dropFirst(earlier).count { $0["per_page"] == "100" && $0["modified_after"] == nil }
        }

        #expect(try wholeReads(after: 16) == 1)
        #expect(try wholeReads(after: 16) == 0)
        count.withLock { $0 = 4 }
        #expect(try wholeReads(after: 16) == 1)
        #expect(try server.liveTitles.count == 4)
        #expect(try wholeReads(after: 25 * 60) == 1)
        #expect(site.requests.last?.header("user-agent") == "Hereabouts/\(Release.version)")
    }

    @Test func theSitesOwnCauseIsGiven() throws {
        let locked = try StandIn { _ in Self.refusal(401, ["message": "Members only."]) }
        #expect(try bring(locked).read("failure").contains("Members only."))
        let noisy = try StandIn { _ in Response(text: #"<b>Notice</b>: Undefined index[{"id":1}]"#) }
        #expect(try bring(noisy).read("failure").contains("Notice: Undefined index"))
    }
}
