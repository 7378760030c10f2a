import Foundation
import HereaboutsAccounts
import HereaboutsModel
import HereaboutsService
import HereaboutsText
import Testing

@Suite struct AccountTests {
    private let server: TestServer

    init() throws {
        server = try TestServer([.at(0)])
    }

    private func signIn(_ password: String, as name: String = "editor") throws -> Answer {
        let form: JSONValue = ["email": " \(name.uppercased())@example.org", "password": password]
        return try server.stranger("POST /editor/api/session", form, headers: ["X-Forwarded-For: 203.0.113.7"])
    }

    @Test func theSetUpLinkWorksOnceAndOnlyHashesAreStored() throws {
        let token = String(
            try server.site.database.write { try $0.people.makeLink(for: nil, at: .noon) }.split(separator: "/").last
                ?? "")
        let form: JSONValue = ["token": token, "email": "desk@example.org", "password": TestServer.password]
        #expect(try server.stranger.editor("POST /welcome", form + ["token": "guess"]).status == 404)
        #expect(
            try server.stranger.editor("POST /welcome", form + ["password": "short"]).fault
                == "400 invalid_field password")
        let answer = try server.stranger.editor("POST /welcome", form)
        let cookie = try #require(answer.headers["set-cookie"])
        #expect(
            answer.json.read("account.role") == "admin"
                && ["HttpOnly", "SameSite=Strict", "Secure"].allSatisfy(cookie.contains))
        #expect(try server.stranger.editor("POST /welcome", form + ["email": "other@example.org"]).status == 404)
        let stored = try server.site.database.read {
            try $0.rows("SELECT password, hash FROM accounts, sessions") { [$0.text(0), $0.text(1)] }[0]
        }
        #expect(stored[0].hasPrefix("$argon2id$") && !cookie.contains(stored[1]))
        #expect(![token, "desk@", TestServer.password].contains(where: server.shared.log.withLock { $0 }.contains))
    }

    @Test func aLinkLastsThreeDaysAndACountThirtyOne() throws {
        let editor = try server.client(.admin)
        try editor("POST /v1/stories", Story.at(0).json + ["status": "published"])
        let counts = ["2026-04-14", "2026-04-15"].map { ["story": "a", "day": $0, "shown": 1] as JSONValue }
        try editor("POST /v1/counts", ["counts": counts] as JSONValue)
        #expect(
            try server.site.database.read { try $0.rows("SELECT day FROM counts") { $0.text(0) } } == ["2026-04-15"])
        let link = try server.site.database.write { try $0.people.makeLink(for: nil, at: .noon) }
        let form: JSONValue = ["token": String(link.split(separator: "/").last ?? "")]
        for (seconds, status) in [(3 * 86_400.0 - 1, 200), (2, 404)] {
            server.pass(seconds: seconds)
            #expect(try server.stranger.editor("POST /invitation", form).status == status)
        }
    }

    @Test func attemptsAreLimitedAndAResetFromTheCommandLineSignsEveryoneOut() throws {
        let old = try server.person(.editor)
        #expect(try signIn("wrong", as: "nobody").text == signIn("wrong").text)
        for _ in 2...10 { #expect(try signIn("wrong").status == 400) }
        #expect(try signIn(TestServer.password).fault == "429 too_many_attempts")
        server.pass(seconds: 901)
        #expect(try signIn(TestServer.password).status == 200)

        let token = try server.scratch.hereabouts("accounts reset editor@example.org").output.trimmed.split(
            separator: "/"
        ).last
        let new = try server.signedIn(
            by: server.stranger.editor(
                "POST /welcome", ["token": token.map(String.init), "password": "some other words"]))
        #expect(
            try old.editor("GET /stories").status == 401 && new.editor("GET /stories").status == 200
                && signIn(TestServer.password).status == 400)
        server.pass(seconds: 15 * 86_400)
        #expect(try new.editor("GET /stories").status == 401)
    }

    @Test func aChangeOfRoleBitesAtOnceAndTheLastAdminStays() throws {
        let (admin, editor) = (try server.person(.admin), try server.person(.editor))
        let ids = try admin.editor("GET /accounts").ids("accounts")
        #expect(try admin.editor("DELETE /accounts/\(ids[0])").fault == "409 last_admin")
        try admin.editor("PUT /accounts/\(ids[1])", ["role": "contributor"])
        #expect(try editor("POST /v1/stories/a/withdraw").status == 403)
        try admin.editor("DELETE /accounts/\(ids[1])")
        #expect(try editor.editor("GET /stories").status == 401)
    }

    @Test func aContributorChangesOnlyDraftsOfHerOwn() throws {
        let (one, other) = (try server.person(.contributor), try server.person(.contributor, named: "other"))
        #expect(try one("POST /v1/stories", Story.at(0, id: "b").json + ["status": "published"]).status == 403)
        #expect(try one("POST /v1/stories", Story.at(0, id: "b")).status == 201)
        try one.change("b") { $0.title = "Mine" }
        for (person, id) in [(other, "b"), (one, "a")] {
            for method in ["PUT", "DELETE"] {
                #expect(
                    try person("\(method) /v1/stories/\(id)", Story.at(0, id: id), headers: ["If-Match: *"]).status
                        == 403)
            }
        }
    }

    /// A route that is added must be given its place here.
    @Test func everyRouteAnswersEveryRoleAsItShould() throws {
        let least: [(role: String, routes: String)] = [
            ("anyone", RouteTable.open), ("contributor", RouteTable.contributor), ("editor", RouteTable.editor),
            ("admin", RouteTable.admin),
        ]
        let ranks = Dictionary(
            uniqueKeysWithValues: least.enumerated().flatMap { rank, each in
                RouteTable.routes(each.routes).map { ($0, rank) }
            })
        #expect(Set(ranks.keys).symmetricDifference(server.service.operations) == [])
        let people = [server.stranger] + (try [.contributor, .editor, .admin].map { try server.person($0) })
        let (key, retailer) = (try server.client(.admin), try server.person(.retailer))
        // Signing out comes last.
        for (route, needed) in ranks.sorted(by: {
            ($0.key.hasSuffix("/session") ? 1 : 0, $1.key) < ($1.key.hasSuffix("/session") ? 1 : 0, $0.key)
        }) {
            let line = route.replacing(/\{\w+\}/, with: "x")
            for (rank, person) in people.enumerated() {
                var forged = person
                forged.session = person.session.filter { $0.hasPrefix("Cookie") }
                if rank > 0, !line.hasPrefix("GET"), needed > 0 || line.contains("/editor") {
                    #expect(try forged(line).fault == "403 csrf", "\(route)")
                    if needed > 0 {
                        #expect(try forged(line, headers: ["X-CSRF-Token: guess"]).fault == "403 csrf", "\(route)")
                    }
                }
                let status = try person(line).status
                #expect(
                    rank >= needed ? status != 401 && status != 403 && status < 500 : status == (rank == 0 ? 401 : 403),
                    "\(route) for \(least[rank].role)")
            }
            let isAdmitted = ![401, 403].contains(try retailer(line).status)
            #expect(
                isAdmitted == (needed == 0 || RouteTable.routes(RouteTable.retailer).contains(route)),
                "\(route) for a retailer")
            if needed > 0, line.contains("/editor") { #expect(try key(line).status == 401, "\(route)") }
        }
    }
}

/// Routes by the least role that may call them. "~" stands for "/editor/api".
enum RouteTable {
    static let open = """
        GET / /openapi.json /healthz /metrics /editor /reader /reader/site.json /assets/{name} /v1/images/{name} ~/session
        GET /v1/tiles/{row}/{file} /v1/places /v1/places/nearest /places.json /v1/config.json
        GET /v1/catalog/stories.json /v1/catalog/deals.json
        POST /v1/counts /v1/deal-events /v1/owntracks ~/session ~/session/again ~/invitation ~/welcome
        PUT /v1/installs/{id}
        DELETE /v1/installs/{id}
        """
    static let contributor = """
        GET /v1/stories /v1/stories/{id} /v1/config ~/stories ~/stories.csv ~/stories/{id}/history ~/map ~/categories ~/changes
        GET ~/areas ~/counts ~/counts.csv ~/images ~/images/{name} /v1/stories/{id}/funnel
        POST /v1/stories ~/stories/{id}/presence ~/images ~/preview ~/search ~/sensitive ~/password
        PUT /v1/stories/{id}
        DELETE /v1/stories/{id} ~/session
        """
    static let editor = """
        GET ~/imports ~/imports/{id} ~/imports/{id}/problems.csv ~/follows ~/review ~/deals ~/shops
        POST ~/deals ~/deals/estimate ~/deals/test ~/deals/{id}/stop
        POST /v1/stories/{id}/publish /v1/stories/{id}/withdraw ~/bulk ~/changes/{revision}/undo ~/review/place ~/review/dismiss
        POST ~/imports ~/imports/{id}/check ~/imports/{id}/run ~/follows ~/follows/{id}/fetch ~/review/conflict
        PUT ~/shops/{id} ~/areas/{id} ~/imports/{id}/files/{number}
        DELETE ~/shops/{id} ~/areas/{id} ~/imports/{id} ~/follows/{id} ~/images/{name}
        """
    static let admin = """
        GET ~/accounts ~/keys ~/settings ~/export.jsonl
        POST ~/accounts ~/accounts/{id}/link ~/keys
        PUT /v1/config ~/accounts/{id} ~/settings
        DELETE ~/accounts/{id} ~/keys/{id}
        """

    /// Apart from the open ones.
    static let retailer = """
        GET ~/deals ~/shops
        POST ~/deals ~/deals/estimate ~/deals/test ~/deals/{id}/stop ~/password
        DELETE ~/session
        """

    static func routes(_ table: String) -> [String] {
        table.split(separator: "\n").map { $0.split(separator: " ") }.flatMap { words in
            words.dropFirst().map { "\(words[0]) \($0.replacing("~", with: "/editor/api"))" }
        }
    }
}
