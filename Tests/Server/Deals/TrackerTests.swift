import Foundation
import HereaboutsFetch
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Synchronization
import Testing

@Suite struct TrackerTests {
    private static let ntfy = Checkout.path(".ntfy/bin/ntfy")

    private let folder: Scratch

    init() throws {
        folder = try Scratch()
    }

    private func serve(_ stories: [Story] = []) throws -> TestServer {
        try TestServer(stories, in: folder) { $0.api.takesTrackers = true }
    }

    /// Returns the password, and any signing secret.
    private func add(_ words: String) throws -> [String] {
        try folder.hereabouts("trackers add reader --time-zone UTC \(words)").output.split(separator: "\n").dropFirst(2)
            .map { String($0.split(separator: " ").last ?? "") }
    }

    @discardableResult
    private func post(_ east: Double, _ more: JSONValue = [:], to server: TestServer, password: String) throws -> Answer
    {
        server.pass(seconds: 60)
        let point: JSONValue = [
            "_type": "location", "lat": Coordinate.at(east).latitude, "lon": Coordinate.at(east).longitude, "acc": 10,
            "vel": 5, "motionactivities": ["walking"],
            "tst": server.shared.now.withLock { $0.timeIntervalSince1970 },
        ]
        return try server.client(nil)(
            "POST /v1/owntracks", point + more,
            headers: ["Authorization: Basic " + Data("reader:\(password)".utf8).base64EncodedString()])
    }

    private func isDrained(_ server: TestServer) throws -> Bool {
        try eventually { try server.site.database.read { try $0.number("SELECT COUNT(*) FROM deliveries") } == 0 }
    }

    /// R7.
    @Test func aRestartRepeatsNothingAndTheWebhookIsSigned() throws {
        let hook = try StandIn { _ in .empty }
        let secrets = try add("--webhook \(hook.address)")
        #expect(try post(0, to: TestServer(in: folder), password: secrets[0]).status == 404)
        var server = try serve([.at(0)])
        #expect(
            try post(0, to: server, password: "wrong").status == 401
                && post(0, to: server, password: secrets[0]).text == "[]" && isDrained(server))
        server = try serve()
        server.pass(seconds: 3600)
        try post(10, to: server, password: secrets[0])
        #expect(try isDrained(server) && hook.requests.count == 1)

        let request = hook.requests[0]
        let signed =
            "\(request.header("webhook-id") ?? "").\(request.header("webhook-timestamp") ?? "").\(String(decoding: request.body, as: UTF8.self))"
        let key = try #require(Data(base64Encoded: String(secrets[1].dropFirst(6)))).map { String(format: "%02x", $0) }
            .joined()
        let expected = try folder.run(
            URL(fileURLWithPath: "/bin/sh"),
            ["-c", "openssl dgst -sha256 -mac HMAC -macopt hexkey:\(key) -binary | base64"], input: signed)
        #expect(request.header("webhook-signature") == "v1," + expected.output.trimmed && signed.contains("Story a"))
    }

    @Test func aWebhookThatHangsHoldsUpNoOther() throws {
        let release = DispatchSemaphore(value: 0)
        let hook = try StandIn { _ in .empty }
        let hung = try StandIn { _ in
            release.wait()
            // A second try may be waiting too.
            release.signal()
            return .empty
        }
        defer { release.signal() }
        let server = try serve([.at(0)])
        try post(0, to: server, password: add("--webhook \(hung.address)")[0])
        try server.site.database.write {
            try $0.execute("UPDATE trackers SET name = 'hung'")
            try $0.execute("UPDATE deliveries SET tracker = 'hung'")
        }
        try post(0, to: server, password: add("--webhook \(hook.address)")[0])
        #expect(eventually { hook.requests.count == 1 })
        #expect(try server.site.database.read { try $0.number("SELECT COUNT(failure) FROM trackers") } == 0)
    }

    @Test func driversOldPointsAndOddMessagesAlertNobodyAndADealReachesThoseStillThere() throws {
        let hook = try StandIn { _ in Response(status: 500) }
        let (password, server) = (try add("--webhook \(hook.address) --deals")[0], try serve([.at(0)]))
        let messages: [JSONValue] = [
            ["vel": 50, "motionactivities": ["automotive"]], ["tst": Date.noon.timeIntervalSince1970 - 900], ["t": "p"],
            ["_type": "waypoint"], ["lat": 1e308], ["tst": "soon"],
        ]
        for more in messages { #expect(try post(0, more, to: server, password: password).text == "[]") }
        for east in [940.0, 1000] { try post(east, to: server, password: password) }
        #expect(try isDrained(server) && hook.requests.isEmpty)

        try server.client(.publish)(
            "POST /v1/stories", Story.deal { $0.places = Story.at(1000).places }.json + ["status": "published"])
        server.pass(seconds: 10)
        #expect(try eventually { try folder.hereabouts("trackers list").output.contains("status 500") })
        hook.answer { _ in .empty }
        server.pass(seconds: 15)
        #expect(
            try isDrained(server) && hook.requests.count == 2
                && Set(hook.requests.map { $0.header("webhook-id") }).count == 1)
    }

    @Test(
        .enabled(
            if: FileManager.default.isExecutableFile(atPath: ntfy), "ntfy is not installed. Run scripts/setup ntfy"))
    func aRealNtfyServerGetsTheAlert() throws {
        let port = try StandIn { _ in .empty }.address.split(separator: ":")[2]
        let process = Process()
        (process.executableURL, process.arguments) = (
            URL(fileURLWithPath: Self.ntfy), ["serve", "--listen-http", "127.0.0.1:\(port)", "--log-level", "error"]
        )
        try process.run()
        // It would inherit this thread's blocked signals, and so not hear a gentler one.
        defer { kill(process.processIdentifier, SIGKILL) }
        var fetcher = Fetcher()
        fetcher.allowsPrivateAddresses = true
        let url = try #require(URL(string: "http://127.0.0.1:\(port)/topic/json?poll=1"))
        try #require(eventually { (try? fetcher.fetch(url)) != nil })
        let password = try add("--ntfy http://127.0.0.1:\(port)/topic")[0]
        let server = try serve([
            .at(0) {
                ($0.title, $0.blurb, $0.link) = ("Café \"A\"\nX-Tags: b", "Open", URL(string: "https://example.org/a"))
            }
        ])
        try post(0, to: server, password: password)
        #expect(
            try isDrained(server)
                && JSONValue(fetcher.fetch(url).body).read("title message click tags")
                    == "Café \"A\"\nX-Tags: b Open https://example.org/a"
        )
    }

    @Test func positionsFromAWrongClockAreSaidToBeIgnored() throws {
        let hook = try StandIn { _ in .empty }
        let password = try add("--webhook \(hook.address)")[0]
        let server = try serve()
        try post(0, ["tst": Date.noon.timeIntervalSince1970 + 180], to: server, password: password)
        #expect(try folder.hereabouts("trackers list").output.contains("ignored: the last was 120 s ahead"))
        try post(0, to: server, password: password)
        #expect(try !folder.hereabouts("trackers list").output.contains("ignored"))
    }

    @Test func ntfysRefusalIsKeptAndNotRepeated() throws {
        let ntfy = try StandIn { _ in Response(status: 403, body: Array(#"{"error":"forbidden topic"}"#.utf8)) }
        let password = try add("--ntfy \(ntfy.address)/topic")[0]
        let server = try serve([.at(0)])
        try post(0, to: server, password: password)
        #expect(try isDrained(server))
        #expect(try folder.hereabouts("trackers list").output.contains("403: forbidden topic"))
    }

    @Test func afterA429MessagesGoToNtfyOneAtATime() throws {
        let isLimited = Atomic(true)
        let ntfy = try StandIn { _ in Response(status: isLimited.load(ordering: .relaxed) ? 429 : 200) }
        _ = try add("--ntfy \(ntfy.address)/topic")
        let server = try serve([.at(0)])
        let count = { (filter: String) in
            try server.site.database.read { try $0.number("SELECT COUNT(*) FROM deliveries WHERE \(filter)") }
        }
        let start = Date.noon.timeIntervalSince1970
        try server.site.database.write { connection in
            for id in 1...20 {
                try connection.execute(
                    #"INSERT INTO deliveries VALUES (?, 'reader', '{"id":"a"}', ?, ?, 0)"#, "\(id)", start, start + 600)
            }
        }
        try #require(try eventually { try count("attempts = 0 AND due = \(start + 5)") == 20 })
        #expect(ntfy.requests.count <= 4)

        isLimited.store(false, ordering: .relaxed)
        server.pass(seconds: 5)
        #expect(try eventually { try count("due = \(start + 10)") == 19 })
    }
}
