import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

/// A tour in the API, in what phones download, and in exports.
@Suite struct PublishedTourTests {
    /// Its stops are in three tiles, from east to west and back.
    private let tour = Story.tour(20_000, 0, 10_000, 100) { story in
        story.places[1].audio = URL(string: "https://example.org/two.mp3")
    }

    @Test func stopsInSeveralTilesKeepTheirOrder() throws {
        let server = try TestServer([tour])
        let inTiles = try [0, 10_000, 20_000].flatMap { try server.get(Coordinate.at($0).tilePath).stories }
        let inCatalog = try server.get("/v1/catalog/stories.json").stories

        #expect(try server.get(Coordinate.home.tilePath).json.read("stories.stops stories.places.stop") == "4 2 4")
        #expect(TilePage.merge(inTiles).map(\.withoutStopNumbers) == [tour])
        #expect(TilePage.merge(inCatalog).map(\.withoutStopNumbers) == [tour])
    }

    @Test func tilesForAFileHostKeepTheOrderToo() throws {
        let server = try TestServer([tour])
        #expect(try server.scratch.hereabouts("tiles site").status == 0)

        let parts = try [0, 10_000, 20_000].flatMap { east in
            let text = try server.scratch.read("site" + Coordinate.at(east).tilePath)
            return try TilePage(JSONValue(parsing: text, file: "a tile")).stories
        }
        #expect(TilePage.merge(parts).map(\.withoutStopNumbers) == [tour])
    }

    @Test func aSilencedStopLeavesNoGapInTheNumbers() throws {
        let server = try TestServer([.tour(0, 500, 1000)])
        let school = Coordinate.at(500)
        let area: JSONValue = ["title": "School", "lat": school.latitude, "lon": school.longitude, "radius": 50]
        try server.person(.admin).editor("PUT /areas/school", area)

        let listed = try #require(TilePage.merge(server.get("/v1/catalog/stories.json").stories).first)
        #expect(listed.places.map(\.stopNumber) == [1, 2])
        #expect(listed.hasEveryStop)
    }

    /// The first release ignores members that it does not know, so it sees what is left without them.
    @Test func theFirstReleaseSeesAnOrdinaryStory() throws {
        let path = Checkout.path("Tests/Fixtures/promised/0.1.0/openapi.json")
        let document = try JSONValue(parsing: String(contentsOfFile: path, encoding: .utf8), file: path)
        func knownMembers(of json: JSONValue, as schema: String) -> JSONValue {
            guard case .object(let members) = json else { return json }
            let properties = document["components"]?["schemas"]?[schema]?["properties"]
            return .object(members.filter { properties?[$0.key] != nil })
        }
        var ordinary = Story.tour(0, 100)
        ordinary.isTour = false

        let tile = try TestServer([.tour(0, 100)]).get(Coordinate.home.tilePath).json
        let listed = try #require(tile["stories"]?.elements?.first)
        let places = try #require(listed["places"]?.elements).map { knownMembers(of: $0, as: "Place") }
        #expect(knownMembers(of: listed, as: "Story") + ["places": places] == ordinary.json)
    }

    @Test func aPublishedTourCanBeSentBackAndItsNumbersAreIgnored() throws {
        let server = try TestServer()
        defer { withExtendedLifetime(server) {} }
        let publisher = try server.client(.publish)
        var numbered = tour.numberingStops { _ in true }
        numbered.places.reverse()
        try publisher("POST /v1/stories", numbered)

        let stored = try publisher.story("tour")
        #expect(stored.read("places.id") == "s4 s3 s2 s1")
        #expect(stored.read("stops places.stop") == "")
    }

    @Test func aTourPastALimitIsRefusedWithItsField() throws {
        let server = try TestServer()
        defer { withExtendedLifetime(server) {} }
        let publisher = try server.client(.publish)
        func fault(_ edit: (inout Story) -> Void) throws -> String {
            try publisher("POST /v1/stories", Story.tour(0, edit: edit)).fault
        }
        let tooMany = (0...Story.mostStops).map { Place(id: "\($0)", latitude: 1, longitude: 1) }
        let longAddress = URL(string: "https://example.org/" + String(repeating: "a", count: 2000))

        #expect(try fault { $0.places = tooMany } == "400 invalid_field places")
        #expect(try fault { $0.places[0].audio = longAddress } == "400 invalid_field places[0].audio")
        let dealsFault = try fault { story in
            story.kind = .deal(.freshFix)
            story.schedule.end = .noon + 3600
        }
        #expect(dealsFault == "400 invalid_field tour")
    }

    @Test func anUndoBringsBackTheOrderAndTheTour() throws {
        let server = try TestServer([tour])
        let admin = try server.person(.admin)
        try admin.change("tour") { story in
            story.isTour = false
            story.places.reverse()
        }
        try admin.undo(admin.lastRevision)
        #expect(try Story(JSONFields(admin.story("tour"))) == tour)
    }

    @Test(arguments: ["all.jsonl", "all.csv"])
    func anExportMakesTheSameTourOnAnotherSite(file: String) throws {
        let server = try TestServer([tour])
        let export =
            file.hasSuffix("csv")
            ? try server.person(.admin).editor("GET /stories.csv").text : try server.scratch.hereabouts("export").output
        let copy = try TestServer()
        try copy.scratch.write(file, export)

        #expect(try copy.scratch.hereabouts("import \(file)").status == 0)
        #expect(try Story(JSONFields(copy.client(.read).story("tour"))) == tour)
    }

    @MainActor @Test func aPhoneGathersTheStopsOfTilesThatItHasNotSeen() async throws {
        let long = Story.tour(16_000, 12_000, 8000, 4000, 100)
        let server = try TestServer([long])
        let url = try #require(URL(string: server.address))
        let phone = TestPhone(on: Outing.fromHome.go(.walk, east: 100))
        // The config of a site too large to fetch whole.
        let config = NetworkRequest.Reply(status: 200, body: Data(#"{"version":1,"alerts_enabled":true}"#.utf8))
        phone.phone.network = {
            $0.url.lastPathComponent == "config.json" ? config : NetworkClient.shared.reply(to: $0)
        }
        let hereabouts = phone.install(Hereabouts.Configuration(places: .server(url)))
        hereabouts.start()
        phone.run(for: .seconds(5))

        let part = try #require(try await hereabouts.nearbyTours(to: .home).first)
        #expect(!part.hasEveryStop)
        phone.openApp()
        try await hereabouts.startTour(part)
        phone.run()
        #expect(hereabouts.currentTour?.remainingStops.map(\.id) == ["s1", "s2", "s3", "s4"])
        withExtendedLifetime(server) {}
    }
}
