import Foundation
import HereaboutsAccounts
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import Testing

@Suite struct EditingTests {
    private let server: TestServer
    private let editor: Client

    init() throws {
        server = try TestServer()
        editor = try server.client(.publish)
    }

    private func isPublic(_ words: String) throws -> [Bool] {
        try [
            Coordinate.home.tilePath, Coordinate.home.nearestPath, "/v1/places?bbox=-180,-90,180,90",
            "/places.json?lat=0&lng=0",
        ]
        .map { try server.get($0).text.contains(words) }
    }

    @Test func aStoryIsPublicOnlyWhilePublished() throws {
        let (yes, no) = ([true, true, true, true], [false, false, false, false])
        let made = try editor("POST /v1/stories", Story.at(0, id: "a/b é").json + ["title": "Secret"])
        let path = try #require(made.headers["location"])
        #expect(try made.status == 201 && isPublic("Secret") == no && server.get(path).fault == "401 unauthorized")
        let published = try editor("POST \(path)/publish")
        #expect(try isPublic("Secret") == yes)
        try editor("PUT \(path)", published.json + ["title": "Better"])
        #expect(try isPublic("Secret") == no && isPublic("Better") == yes)
        try editor("POST \(path)/withdraw")
        #expect(try isPublic("Better") == no)
        let tag = try #require(try editor("POST \(path)/publish").headers["etag"])
        #expect(try editor("DELETE \(path)", headers: ["If-Match: \(tag)"]).status == 204)
        #expect(try isPublic("Better") == no && editor("GET \(path)").fault == "404 not_found")
    }

    @Test func aDraftKeyCannotUndoAWithdrawal() throws {
        try editor("POST /v1/stories", Story.at(0).json + ["status": "withdrawn"])
        let (writer, any) = (try server.client(.draft), ["If-Match: *"])
        #expect(try writer("DELETE /v1/stories/a", headers: any).status == 403)
        #expect(try writer("PUT /v1/stories/a", Story.at(0).json + ["status": "draft"], headers: any).status == 403)
        #expect(try editor("DELETE /v1/stories/a", headers: any).status == 204)
    }

    @Test func whatCouldNotBeStoredOrServedAsGivenIsRefused() throws {
        let times: JSONValue = ["start": "2020-01-01T00:00:00.0001Z", "end": "2020-01-01T00:00:00.0004Z"]
        #expect(try editor("POST /v1/stories", Story.at(0).json + times).fault == "400 invalid_field end")
        let (origin, noise) = (Coordinate(latitude: -7e-5, longitude: -7e-5), String(repeating: "\u{1}", count: 4000))
        let ring = (0..<3999).map { origin.moved(meters: 5, bearing: Double($0) / 637) }
        let place = Place(
            id: "a", area: Area(try GeoPolygon(outline: ring)), title: String(noise.prefix(300)), blurb: noise)
        let topics = (10..<40).map { "\($0)" + noise.prefix(98) }
        let story = Story(id: "a", title: "t" + noise.prefix(299), blurb: noise, categories: topics, places: [place])
        #expect(
            try editor("POST /v1/stories", story.json + ["status": "published"]).fault == "400 invalid_field places")
    }

    @Test func aPlaceOnTheAntimeridianIsInTheBoxesOfBothSides() throws {
        let story = Story(id: "a", title: "t", places: [Place(id: "a", latitude: 10, longitude: 180)])
        try editor("POST /v1/stories", story.json + ["status": "published"])
        for box in ["179,9,180,11", "-180,9,-179,11", "179,9,-179,11"] {
            #expect(try server.get("/v1/places?bbox=" + box).ids("features") == ["a"])
        }
    }

    @Test func aMovedPlaceLeavesItsOldTile() throws {
        let made = try editor("POST /v1/stories", Story.at(0).json + ["status": "published"])
        try editor("PUT /v1/stories/a", made.json + ["places": Story.at(50_000).places])
        #expect(try [Coordinate.home, .at(50_000)].map { try server.get($0.tilePath).ids("stories") } == [[], ["a"]])
    }

    @Test func ofManyEditsFromOneVersionOneWins() throws {
        let made = try editor("POST /v1/stories", Story.at(0)).json
        let wires = try (0..<8).map { number in
            let (wire, body) = (try Wire(port: editor.port), (made + ["title": "Edit \(number)"]).line)
            wire.write(
                "PUT /v1/stories/a HTTP/1.0\r\nAuthorization: Bearer \(editor.key ?? "")\r\nContent-Length: \(body.utf8.count)\r\n\r\n"
                    + body)
            return wire
        }
        let answers = try wires.map { try $0.answer() }.sorted { $0.status < $1.status }
        #expect(answers.map(\.fault) == ["200"] + Array(repeating: "409 conflict version", count: 7))
        #expect(try editor("GET /v1/stories/a").json == answers[0].json)
        #expect(try editor("PUT /v1/stories/a", Story.at(0)).fault == "428 version_required version")
        #expect(try editor("POST /v1/stories", Story.at(0)).fault == "409 already_exists id")
    }

    @Test func eachScopeStopsWhereItShould() throws {
        let version = try editor("POST /v1/stories", Story.at(0).json + ["status": "published"]).json["version"]
        let statuses = try [APIKey.Scope.read, .draft].map { scope in
            let client = try server.client(scope)
            return try [
                client("GET /v1/stories"), client("POST /v1/stories", ["title": "Draft"] as JSONValue),
                client("POST /v1/stories", Story.at(0, id: "b").json + ["status": "published"]),
                client("PUT /v1/stories/a", Story.at(0).json + ["version": version, "status": "draft"]),
                client("DELETE /v1/stories/a", ["version": version] as JSONValue),
                client("POST /v1/stories/a/withdraw"),
            ].map(\.status)
        }
        #expect(statuses == [[200, 403, 403, 403, 403, 403], [200, 201, 403, 403, 403, 403]])
        #expect(try editor("PUT /v1/config?version=0", raw: "{}").fault == "403 forbidden")
    }

    @Test func aKeyIsMadeAndRevokedFromTheCommandLineAndNeverStored() throws {
        let client = Client(
            port: editor.port, key: try server.scratch.hereabouts("keys create desk --scope read").output.trimmed)
        let parts = try #require(client.key).split(separator: "_")
        #expect(
            try client("GET /v1/stories").status == 200
                && server.scratch.hereabouts("keys list").output.contains(parts[1]))
        for name in ["hereabouts.sqlite", "hereabouts.sqlite-wal"] where !Postgres.isDefault {
            #expect(
                try server.scratch.run(
                    URL(fileURLWithPath: "/bin/grep"), ["-q", String(parts[2]), "hereabouts-data/" + name]
                ).status == 1)
        }
        #expect(
            try server.scratch.hereabouts("keys revoke \(parts[1])").status == 0
                && client("GET /v1/stories").fault == "401 unauthorized")
    }

    @Test func aVersionThatIsOverriddenMustStillBeOne() throws {
        #expect(
            try server.client(.admin)("PUT /v1/config?version=null", raw: "{}", headers: ["If-Match: *"]).fault
                == "400 invalid_field version")
    }

    @Test func searchAndPagingFindEachStoryOnce() throws {
        for (number, title) in ["Café Nord", "CAFE SUD", "100% juice", "1000 steps", "'; DROP TABLE stories; --"]
            .enumerated()
        {
            try editor(
                "POST /v1/stories",
                Story.at(0, id: "\(number)").json + ["title": title, "status": number == 1 ? "published" : "draft"])
        }
        for (query, ids) in [
            ("q=caf%C3%89", "01"), ("q=nord+cafe", "0"), ("q=100%25", "2"), ("q=%27;", "4"),
            ("q=cafe&status=published", "1"),
        ] {
            #expect(try editor("GET /v1/stories?" + query).ids("stories").joined() == ids)
        }
        let pages = try ["", "1", "3"].map { try editor("GET /v1/stories?limit=2&after=" + $0) }
        #expect(
            pages.map { $0.ids("stories").joined() } == ["01", "23", "4"]
                && pages.map { $0.json["next"]?.text } == ["1", "3", nil])
    }

    @Test func aBadStoryNamesItsFieldAndChangesNothing() throws {
        let ring = (0...4001).map { Coordinate.home.moved(meters: 900, bearing: Double($0) / 700) }.map {
            [$0.longitude, $0.latitude]
        }
        let wide = (0..<40).map { Place(id: "\($0)", area: Area(GeoCircle(center: .home, radiusMeters: 50_000))) }
        for (members, fault) in [
            (#""title":7"#, "invalid_field title"), (#""title":" ""#, "invalid_field title"),
            (#""titel":"x""#, "invalid_field titel"),
            (#""link":"javascript:x""#, "invalid_field link"), (#""start":"soon""#, "invalid_field start"),
            (#""id":"..""#, "invalid_field id"), (#""id":"e\u0301""#, "invalid_field id"),
            (#""blurb":"\u0000""#, "invalid_field blurb"), (#""status":"published""#, "invalid_field places"),
            (#""places":[{"lat":1,"lon":1},{"lat":91,"lon":1}]"#, "invalid_field places[1].lat"),
            (#""places":[{"lat":1,"lon":"1"}]"#, "invalid_field places[0].lon"),
            (#""places":[{"lat":NaN}]"#, "invalid_json places[0].lat"),
            (#""places":[{"lat":1,"lon":1,"radius":50001}]"#, "invalid_field places[0].radius"),
            (#""places":[{"polygons":[[\#(ring.json.line)]]}]"#, "invalid_field places[0].polygons"),
            (
                #""status":"published","blurb":"\#(String(repeating: "x", count: 4000))","places":\#(wide.json.line)"#,
                "invalid_field places"
            ),
        ] {
            #expect(try editor("POST /v1/stories", raw: #"{"title":"t",\#(members)}"#).fault == "400 " + fault)
        }
        #expect(
            try editor("POST /v1/stories", raw: String(repeating: "[", count: 100_000)).text.contains(
                "nested more than 32"))
        #expect(try editor("GET /v1/stories").ids("stories").isEmpty)
    }

    @Test func theConfigIsPublicAtOnceAndChecked() throws {
        let admin = try server.client(.admin)
        #expect(
            try admin(
                "PUT /v1/config",
                admin("GET /v1/config").json + ["alerts_enabled": false, "policy": ["daily_cap": 2] as JSONValue]
            ).status == 200)
        #expect(
            try server.get("/v1/config.json").json.read("alerts_enabled policy version") == #"false {"daily_cap":2} 1"#)
        #expect(try admin("PUT /v1/config?version=0", raw: "{}").fault == "409 conflict version")
        #expect(
            try admin("PUT /v1/config", raw: #"{"policy":{"daily_cap":-1}}"#).fault
                == "400 invalid_field policy.daily_cap")
    }
}
