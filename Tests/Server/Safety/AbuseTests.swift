import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire
import Testing

/// The limits that keep one client from harming the others.
///
/// Every request comes from loopback, so the server believes its proxy headers. The public addresses in them are from
/// the ranges that are reserved for documentation: 203.0.113.7 plays the abuser, and 198.51.100.2 another client.
@Suite struct AbuseTests {
    /// The sign-in routes demand this header, with any value, even before there is a session.
    private let csrfHeader = "X-CSRF-Token: none"
    /// Thirty topics of about 190 characters, which are more than a registration may hold.
    private let oversizedTopics = (1...30).map { String(repeating: "x", count: 190) + "\($0)" }
    private let server: TestServer

    init() throws {
        server = try TestServer([.at(0)])
    }

    /// Sends an HTTP/1.0 request, and returns the connection from which its answer can be read later.
    private func sendWithoutWaiting(_ line: String, body: JSONValue, headers: [String]) throws -> RawConnection {
        let head = ["\(line) HTTP/1.0", "Content-Length: \(body.bytes.count)"] + headers
        let wire = try RawConnection(port: server.http.port)
        wire.write(head.joined(separator: "\r\n") + "\r\n\r\n" + body.serialized)
        return wire
    }

    /// Runs some code while every request that writes to the database has to wait.
    private func holdingTheWriteLock(_ body: () throws -> Void) throws {
        try server.site.database.write { _ in try body() }
    }

    // MARK: Full queues

    @Test func writersAndSignInsThatWaitHoldUpNoRead() throws {
        let editor = try server.person(.editor)
        let wrongPassword: JSONValue = ["email": "editor@example.org", "password": "wrong"]
        let abusersHeaders = [csrfHeader, "X-Forwarded-For: 203.0.113.7"]
        var writes: [RawConnection] = []
        var signIns: [RawConnection] = []

        try holdingTheWriteLock {
            writes = try (1...24).map { number in
                let story = Story.at(0, id: "\(number)")
                return try sendWithoutWaiting("POST /v1/stories", body: story.json, headers: editor.session)
            }
            signIns = try (1...30).map { _ in
                try sendWithoutWaiting("POST /editor/api/session", body: wrongPassword, headers: abusersHeaders)
            }

            #expect(try editor.editor("GET /stories").json.read("count") == "1")
            #expect(try server.get("/reader").status == 200)
        }

        // A request that finds its queue full is refused with 503.
        let writeStatuses = try Set(writes.map { try $0.answer().status })
        #expect(writeStatuses.isSubset(of: [201, 503]))
        let refusedSignInCount = try signIns.count { try $0.answer().status == 503 }
        #expect(refusedSignInCount >= 20)
    }

    /// A browser that has signed in before holds a token, which admits it to a queue of its own at `/session/again`.
    @Test func aBrowserThatHasSignedInBeforeGetsPastGuessersWhoFillTheQueue() throws {
        let browserToken = try server.person(.admin).editor("GET /session").json.read("browser_token")
        let credentials: JSONValue = ["email": "admin@example.org", "password": TestServer.password]
        let guess = credentials + ["password": "wrong"]
        let withForgedToken = credentials + ["browser_token": "forged"]
        let withRealToken = credentials + ["browser_token": browserToken]
        var guesses: [RawConnection] = []
        var ownersSignIn: RawConnection?

        try holdingTheWriteLock {
            guesses = try (1...20).map { _ in
                try sendWithoutWaiting("POST /editor/api/session", body: guess, headers: [csrfHeader])
            }

            let refusal = try server.stranger.editor("POST /session/again", withForgedToken)
            #expect(refusal.json.read("error.message").contains("many people"))

            ownersSignIn = try sendWithoutWaiting(
                "POST /editor/api/session/again", body: withRealToken, headers: [csrfHeader])
        }

        #expect(try ownersSignIn?.answer().status == 200)
        // The guessers' connections stay open to the end.
        withExtendedLifetime(guesses) {}
    }

    @Test(arguments: [true, false])
    func aGuesserCannotLockTheOwnerOut(proxyNamesClients: Bool) throws {
        _ = try server.person(.admin)
        func signIn(_ password: String, from address: String) throws -> Answer {
            let form: JSONValue = ["email": "admin@example.org", "password": password]
            let headers = proxyNamesClients ? ["X-Forwarded-For: \(address)"] : []
            return try server.stranger("POST /editor/api/session", form, headers: headers)
        }

        for _ in 1...11 { _ = try signIn("wrong", from: "203.0.113.7") }

        #expect(try signIn(TestServer.password, from: "198.51.100.2").status == 200)
    }

    // MARK: Telling clients apart behind a proxy

    /// Each request puts a new number in place of N, as the client's port or the end of its IPv6 address.
    @Test(arguments: [
        "X-Forwarded-For: 203.0.113.7:N", "X-Forwarded-For: [2001:db8::N]:N", "X-Real-IP: 203.0.113.7",
        "Forwarded: for=\"203.0.113.7:N\"",
    ])
    func aClientBehindALocalProxyIsRateLimitedWithNoFlag(headerPattern: String) throws {
        let server = try TestServer { $0.api.rateLimit = 1 }

        let statuses = try (1...60).map { number in
            try server.get("/healthz", headerPattern.replacing(":N", with: ":\(number)")).status
        }

        #expect(statuses.contains(429))
        #expect(try server.get("/healthz", "X-Forwarded-For: 198.51.100.2").status == 200)
    }

    /// The proxy sets X-Real-IP, and passes on the X-Forwarded-For that the client has made up.
    @Test func aClientThatInventsAddressesIsStillRateLimited() throws {
        let server = try TestServer { $0.api.rateLimit = 1 }

        let statuses = try (1...60).map { number in
            try server.get("/healthz", "X-Forwarded-For: 203.0.113.\(number)", "X-Real-IP: 198.51.100.2").status
        }

        #expect(statuses.contains(429))
    }

    @Test func anAdminIsToldOfAProxyThatHidesItsClients() throws {
        let admin = try server.person(.admin)

        let throughHidingProxy = try admin("GET /editor/api/session", headers: ["X-Forwarded-Proto: https"])
        #expect(throughHidingProxy.json.read("tells_clients_apart") == "false")

        let throughNamingProxy = try admin("GET /editor/api/session", headers: ["X-Forwarded-For: 198.51.100.2"])
        #expect(throughNamingProxy.json.read("tells_clients_apart") == "true")
    }

    @Test(arguments: [
        (["X-Forwarded-For: 198.51.100.2, 10.0.0.5", "X-Real-IP: 10.0.0.5"], true),
        (["X-Forwarded-For: 127.0.0.1", "X-Real-IP: 198.51.100.2"], true),
        (["X-Forwarded-For: 10.0.0.5"], false),
        (["X-Forwarded-For: 203.0.113.7", "X-Real-IP: 198.51.100.2"], false),
    ])
    func aClientIsKnownOnlyIfTheHeadersNameExactlyOnePublicAddress(headers: [String], isKnown: Bool) throws {
        let admin = try server.person(.admin)

        let session = try admin("GET /editor/api/session", headers: headers)

        #expect(session.json.read("tells_clients_apart") == "\(isKnown)")
    }

    /// By default nginx adds no header, so the only sign of it is that it speaks HTTP/1.0.
    @Test func theMetricsAreNotGivenThroughAProxyThatAddsNoHeader() throws {
        let answer = try sendWithoutWaiting("GET /metrics", body: [:], headers: []).answer()
        #expect(answer.status == 403)
    }

    // MARK: Registrations and reports from phones

    /// Registers an install with a server, from the abuser's address.
    private func register(_ number: Int, with server: TestServer) throws -> Answer {
        let install = Client(port: server.http.port, key: Market.token(number))
        let registration = Registration(token: Market.token(number))
        return try install(
            "PUT /v1/installs/\(Market.installID(number))", registration, headers: ["X-Forwarded-For: 203.0.113.7"])
    }

    @Test func installsAreRefusedUntilPushIsSetUp() throws {
        #expect(try register(1, with: server).fault == "409 no_push_key")
    }

    @Test func oneClientsInstallsAreCappedInSizeAndNumberAndCounted() throws {
        // The general rate limit is raised, so that only the limit on registrations can refuse.
        let market = try Market { $0.api.rateLimit = 10_000 }

        let oversized = try market.register(1) { $0.mutedCategories = oversizedTopics }
        #expect(oversized.status == 413)

        let statuses = try (1...101).map { try register($0, with: market.server).status }
        #expect(statuses.firstIndex(of: 429) == 100)

        let metrics = try market.server.get("/metrics").text
        #expect(metrics.contains(#"hereabouts_install_registrations_total{outcome="new"} 100"#))
    }

    /// Without the list of muted topics, the server could push a deal that the reader has muted.
    @Test func aRegistrationThatIsTooLargeIsCutAndTakesNoVisiblePush() {
        var registration = Registration(token: Market.token(1))
        registration.mutedCategories = oversizedTopics
        registration.maxDailyVisiblePushes = 2

        let fitted = registration.fittedToSizeLimit()

        #expect(fitted.json.bytes.count <= Registration.largestBytes)
        #expect(fitted.maxDailyVisiblePushes == 0)
    }

    @Test func aReportCountsOnceForEachStoryAndDay() throws {
        let entry: JSONValue = ["story": "a", "day": "2026-05-15", "shown": 10, "opened": 0]
        let report: JSONValue = ["counts": Array(repeating: entry, count: 100)]
        let phone = try server.client(nil)

        try phone("POST /v1/counts", report)

        let shownTotal = try server.site.database.read { try $0.fetchInt("SELECT SUM(shown) FROM counts") }
        #expect(shownTotal == 10)
    }
}
