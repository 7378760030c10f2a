import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

/// The public map tiles from which phones get their stories: their contents, their pages and their HTTP caching.
@Suite struct TileRouteTests {
    private let homeTile = Coordinate.home.tilePath
    /// Forty stories that are all in the home tile.
    private let neighbors = Story.scattered(40, within: 50)

    // MARK: Contents

    @Test func aPlaceIsWholeInEveryTileThatItTouches() throws {
        var dice = Dice(seed: 1)
        let outline = dice.star(round: .home, meters: 6000...12_000)
        let hole = dice.star(round: .home, meters: 500...900)
        let park = Area(try GeoPolygon(outline: outline, holes: [hole]))
        let story = detailedStory(covering: park)
        let server = try TestServer([story])

        let tiles = Tile.touching(park)
        #expect(tiles.count > 4)
        for tile in tiles {
            #expect(try server.get("/v1/tiles/\(tile).json").stories == [story])
        }
        #expect(try server.get(Coordinate.at(40_000).tilePath).stories == [])

        // Searches give the place once, although it is in many tiles.
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["park"])
        let geoJSON = try server.get("/v1/places?bbox=-76,39,-75,40").text
        let storiesInBox = try GeoJSON.places(in: geoJSON, file: "").stories
        #expect(storiesInBox.map(\.places[0].area) == [park])
        #expect(storiesInBox.map(\.schedule) == [story.schedule])
    }

    @Test(arguments: [(9.0, false), (10, true), (19, true), (20, false)])
    func aStoryIsPublicFromItsStartToItsEnd(secondsAfterNoon: TimeInterval, isPublic: Bool) throws {
        let server = try TestServer([.at(0) { $0.schedule = Schedule(start: .noon + 10, end: .noon + 20) }])
        let expectedIDs = isPublic ? ["a"] : []

        // A request at each second on the way would show up an answer that is cached for too long.
        for _ in 0..<Int(secondsAfterNoon) {
            try server.get(homeTile)
            try server.get(Coordinate.home.nearestPath)
            server.pass(seconds: 1)
        }

        #expect(try server.get(homeTile).ids("stories") == expectedIDs)
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == expectedIDs)
    }

    // MARK: Pages

    @Test func aCrowdedTileComesInBoundedPagesWithNothingLost() throws {
        let largestPageBytes = 256 * 1024
        let stories = storiesThatFillThreePages()
        let server = try TestServer(stories)

        let pages = try [homeTile, pathOfHomeTile(page: 2), pathOfHomeTile(page: 3)].map { try server.get($0) }
        for page in pages {
            #expect(page.body.count <= largestPageBytes)
            #expect(page.json["pages"] == .number(3))
            #expect(page.json["edition"] == pages[0].json["edition"])
        }
        let servedPlaces = try pages.flatMap { try $0.stories }.flatMap(\.places)
        let publishedPlaces = stories.flatMap(\.places)
        #expect(servedPlaces.map(\.id).sorted() == publishedPlaces.map(\.id).sorted())

        #expect(try server.get(pathOfHomeTile(page: 0)).fault == "404 not_found")
        #expect(try server.get(pathOfHomeTile(page: 4)).fault == "404 not_found")
    }

    @Test func aPathThatNamesNoTileIsNotFound() throws {
        let server = try TestServer([.at(0)])
        for path in ["/v1/tiles/2880/0.json", "/v1/tiles/0/3.json", "/v1/tiles/1/.json", "/v1/tiles/1/1"] {
            #expect(try server.get(path).fault == "404 not_found", "\(path)")
        }
    }

    // MARK: Caching and compression

    @Test func serversWithTheSameStoriesGiveTheSameETag() throws {
        let server = try TestServer(neighbors)
        let twin = try TestServer(neighbors.reversed()) { $0.api.cacheSeconds = 30 }
        let etag = try #require(try server.get(homeTile).headers["etag"])

        let revalidated = try twin.get(homeTile, "If-None-Match: \"old\", \(etag)")

        #expect(revalidated.status == 304)
        #expect(revalidated.headers["cache-control"] == "public, max-age=30, must-revalidate")
    }

    @Test func aWithdrawalMakesACachedTileStale() throws {
        let server = try TestServer(neighbors)
        let etag = try #require(try server.get(homeTile).headers["etag"])

        try server.client(.publish)("POST /v1/stories/s0/withdraw")

        #expect(try server.get(homeTile, "If-None-Match: \(etag)").ids("stories").count == neighbors.count - 1)
    }

    @Test func aTileIsCompressedOnlyForAClientThatAcceptsGzip() throws {
        let server = try TestServer(neighbors)
        let plain = try server.get(homeTile, "Accept-Encoding: gzip;q=0, br")
        let compressed = try server.get(homeTile, "Accept-Encoding: deflate, GZIP")

        try compressed.body.write(to: server.scratch["tile.gz"])
        let decompressed = try server.scratch.run(URL(fileURLWithPath: "/bin/gzip"), ["-dc", "tile.gz"]).output
        #expect(decompressed == plain.text)
        #expect(compressed.body.count < plain.body.count)
        #expect(plain.headers["vary"] == "Accept-Encoding")
    }

    @Test func aPageOnAnySiteMayFetchATile() throws {
        let server = try TestServer([.at(0)])
        let preflight = try server.client(nil)("OPTIONS \(homeTile)")

        #expect(preflight.headers["access-control-allow-headers"] == "*")
        #expect(try server.get(homeTile).headers["access-control-allow-origin"] == "*")
    }

    @Test func aPreflightAllowsEveryMethodOfItsPath() throws {
        let server = try TestServer()
        let preflight = try server.client(nil)("OPTIONS /v1/installs/any")

        #expect(preflight.headers["access-control-allow-methods"] == "PUT, DELETE")
    }

    // MARK: Set-up

    private func pathOfHomeTile(page: Int) -> String { homeTile.replacing(".json", with: "-\(page).json") }

    /// A story with many optional fields set, and with text that needs escaping.
    private func detailedStory(covering area: Area) -> Story {
        Story.at(0) { story in
            story.places = [Place(id: "park", area: area, title: "\"Park\" <b>", dwell: .seconds(30))]
            story.blurb = "Café\n😀"
            story.categories = ["x"]
            story.priority = -2
            story.link = URL(string: "https://example.org/a?b")
            story.published = .noon
            let fridayNight = Hours(from: (22, 0), to: (2, 0), on: [.friday])
            story.schedule = Schedule(start: .noon, end: .noon + 60, hours: [fridayNight], timeZone: .newYork)
        }
    }

    /// One story that is itself too large for a page, and many small ones. All are at home.
    private func storiesThatFillThreePages() -> [Story] {
        let large = Story.at(0, id: "chain") { story in
            let area = story.places[0].area
            let blurb = String(repeating: "é", count: 1000)
            story.places = (0..<150).map { Place(id: "c\($0)", area: area, blurb: blurb) }
        }
        let small = (0..<200).map { number in
            Story.at(0, id: "s\(number)") { $0.blurb = String(repeating: "x", count: 2000) }
        }
        return [large] + small
    }
}
