import Foundation
import HereaboutsModel
import HereaboutsText
import HereaboutsWire
import Testing

/// What one client can do to the others.
@Suite struct AbuseTests {
    private let server: TestServer

    init() throws {
        server = try TestServer([.at(0)])
    }

    /// Sends a request, and leaves its answer to be read later.
    private func begin(_ line: String, body: JSONValue, headers: [String]) throws -> Wire {
        let wire = try Wire(port: server.http.port)
        let lines = ["\(line) HTTP/1.0", "Content-Length: \(body.bytes.count)"] + headers
        wire.write(lines.joined(separator: "\r\n") + "\r\n\r\n" + body.line)
        return wire
    }

    /// While the body runs, every write waits.
    private func holdingTheWriteLock(_ body: () throws -> Void) throws {
        try server.site.database.write { _ in try body() }
    }

    @Test func writersAndSignInsThatWaitHoldUpNoRead() throws {
        let desk = try server.person(.editor)
        let wrongPassword: JSONValue = ["email": "editor@example.org", "password": "wrong"]
        var writers: [Wire] = []
        var signIns: [Wire] = []
        try holdingTheWriteLock {
            writers = try (1...24).map {
                try begin("POST /v1/stories", body: Story.at(0, id: "\($0)").json, headers: desk.session)
            }
            signIns = try (1...30).map { _ in
                try begin(
                    "POST /editor/api/session", body: wrongPassword,
                    headers: ["X-CSRF-Token: none", "X-Forwarded-For: 203.0.113.7"])
            }
            #expect(try desk.editor("GET /stories").json.read("count") == "1")
            #expect(try server.get("/reader/site.json").status == 200)
        }
        #expect(try writers.allSatisfy { try [201, 503].contains($0.answer().status) })
        #expect(try signIns.count { try $0.answer().status == 503 } >= 20)
    }

    @Test(arguments: [
        "X-Forwarded-For: 203.0.113.7:N", "X-Forwarded-For: [2001:db8::N]:N", "X-Real-IP: 203.0.113.7",
        "Forwarded: for=\"203.0.113.7:N\"",
    ])
    func aClientBehindALocalProxyIsLimitedWithNoFlag(header: String) throws {
        let server = try TestServer { $0.api.rateLimit = 1 }
        let statuses = try (1...60).map { try server.get("/healthz", header.replacing(":N", with: ":\($0)")).status }
        #expect(statuses.contains(429))
        #expect(try server.get("/healthz", "X-Forwarded-For: 198.51.100.2").status == 200)
    }

    @Test(arguments: [true, false]) func aGuesserCannotLockTheOwnerOut(proxyNamesClients: Bool) throws {
        _ = try server.person(.admin)
        func signIn(_ password: String, from address: String) throws -> Answer {
            let form: JSONValue = ["email": "admin@example.org", "password": password]
            return try server.stranger(
                "POST /editor/api/session", form, headers: proxyNamesClients ? ["X-Forwarded-For: \(address)"] : [])
        }
        for _ in 1...11 { _ = try signIn("wrong", from: "203.0.113.7") }
        #expect(try signIn(TestServer.password, from: "198.51.100.2").status == 200)
    }

    @Test func anAdminIsToldOfAProxyThatHidesItsClients() throws {
        let admin = try server.person(.admin)
        let isHealthy = { (headers: [String]) in
            try admin("GET /editor/api/session", headers: headers).json.read("tells_clients_apart")
        }
        #expect(try isHealthy(["X-Forwarded-Proto: https"]) == "false")
        #expect(try isHealthy(["X-Forwarded-For: 198.51.100.2"]) == "true")
    }

    @Test func installsAreRefusedUntilPushIsSetUp() throws {
        let stranger = Client(port: server.http.port, key: Market.token(1))
        #expect(
            try stranger("PUT /v1/installs/install-000000010", Registration(token: Market.token(1))).fault
                == "409 no_push_key")
    }

    @Test func oneClientsInstallsAreCappedInSizeAndNumberAndCounted() throws {
        let market = try Market { $0.api.rateLimit = 10_000 }
        let topics = (1...30).map { String(repeating: "x", count: 190) + "\($0)" }
        #expect(try market.register(1) { $0.muted = topics }.status == 413)

        let statuses = try (1...101).map { number in
            let client = Client(port: market.server.http.port, key: Market.token(number))
            let registration = Registration(token: Market.token(number))
            return try client(
                "PUT /v1/installs/install-00000000\(number)", registration, headers: ["X-Forwarded-For: 203.0.113.7"]
            ).status
        }
        #expect(statuses.firstIndex(of: 429) == 100)
        #expect(
            try market.server.get("/metrics").text.contains(
                #"hereabouts_install_registrations_total{outcome="new"} 100"#))
    }

    @Test func aRegistrationThatIsTooLargeIsCutAndTakesNoVisiblePush() {
        var registration = Registration(token: Market.token(1))
        registration.muted = (1...30).map { String(repeating: "x", count: 190) + "\($0)" }
        registration.dailyPushes = 2
        #expect(registration.fitted().json.bytes.count <= Registration.largestBytes)
        #expect(registration.fitted().dailyPushes == 0)
    }

    @Test func aReportCountsOnceForEachStoryAndDay() throws {
        let entry: JSONValue = ["story": "a", "day": "2026-05-15", "shown": 10, "opened": 0]
        try server.client(nil)("POST /v1/counts", ["counts": Array(repeating: entry, count: 100)] as JSONValue)
        #expect(try server.site.database.read { try $0.number("SELECT SUM(shown) FROM counts") } == 10)
    }

    @Test func aBrowserThatHasSignedInBeforeGetsPastGuessersWhoFillTheQueue() throws {
        let token = try server.person(.admin).editor("GET /session").json.read("browser_token")
        let credentials: JSONValue = ["email": "admin@example.org", "password": TestServer.password]
        var waiting: [Wire] = []
        try holdingTheWriteLock {
            waiting = try (1...20).map { _ in
                try begin(
                    "POST /editor/api/session", body: credentials + ["password": "wrong"],
                    headers: ["X-CSRF-Token: none"])
            }
            let stranger = try server.stranger.editor("POST /session/again", credentials + ["browser_token": "forged"])
            #expect(stranger.json.read("error.message").contains("many people"))
            waiting.append(
                try begin(
                    "POST /editor/api/session/again", body: credentials + ["browser_token": token],
                    headers: ["X-CSRF-Token: none"]))
        }
        #expect(try waiting.last?.answer().status == 200)
    }

    @Test(arguments: [
        (["X-Forwarded-For: 198.51.100.2, 10.0.0.5", "X-Real-IP: 10.0.0.5"], true),
        (["X-Forwarded-For: 127.0.0.1", "X-Real-IP: 198.51.100.2"], true),
        (["X-Forwarded-For: 10.0.0.5"], false),
        (["X-Forwarded-For: 203.0.113.7", "X-Real-IP: 198.51.100.2"], false),
    ])
    func aClientIsKnownOnlyByOneOutsideAddress(headers: [String], isKnown: Bool) throws {
        let session = try server.person(.admin)("GET /editor/api/session", headers: headers)
        #expect(session.json.read("tells_clients_apart") == "\(isKnown)")
    }

    @Test func aClientThatInventsAddressesIsStillLimited() throws {
        let server = try TestServer { $0.api.rateLimit = 1 }
        let statuses = try (1...60).map {
            try server.get("/healthz", "X-Forwarded-For: 203.0.113.\($0)", "X-Real-IP: 198.51.100.2").status
        }
        #expect(statuses.contains(429))
    }

    @Test func theMetricsAreNotGivenThroughAProxyThatAddsNoHeader() throws {
        #expect(try begin("GET /metrics", body: [:], headers: []).answer().status == 403)
    }
}
