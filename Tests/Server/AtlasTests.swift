import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

extension Coordinate {
    var tilePath: String { "/v1/tiles/\(Tile(containing: self)?.description ?? "").json" }
    var nearestPath: String { "/v1/places/nearest?lat=\(latitude)&lon=\(longitude)" }
}

extension Answer {
    var stories: [Story] {
        get throws { try JSONFields(json).each("stories") { _, fields throws(FieldError) in try Story(fields) } }
    }
}

@Suite struct AtlasTests {
    @Test(arguments: [0.0, 39.95, -70, 84.9]) func aSearchLooksOverTheEdgeOfItsOwnTile(latitude: Double) throws {
        var dice = Dice(seed: 1)
        let tile = try #require(Tile(containing: Coordinate(latitude: latitude, longitude: 179.999)))
        let corner = Coordinate(latitude: tile.latitudes.lowerBound, longitude: tile.longitudes.upperBound)
        let points = (0..<150).map { _ in dice.near(corner, within: 1500) }
        let server = try TestServer(
            points.enumerated().map {
                Story(id: "\($0)", title: "t", places: [Place(id: "\($0)", area: Area(GeoCircle(center: $1)))])
            })
        for point in [corner] + (0..<40).map({ _ in dice.near(corner, within: 1500) }) {
            let nearest = points.indices.sorted {
                point.referenceDistance(to: points[$0]) < point.referenceDistance(to: points[$1])
            }
            #expect(try server.get(point.nearestPath + "&limit=2").ids("places") == nearest.prefix(2).map { "\($0)" })
        }
    }

    @Test(arguments: 1...4 as ClosedRange<UInt64>) func searchesAgreeWithBruteForceAnywhere(seed: UInt64) throws {
        var dice = Dice(seed: seed)
        let centers = (0..<4).map { _ in dice.anywhere() }
        let points = (0..<300).map {
            dice.chance(0.1) ? centers[0] : dice.near(centers[$0 % 4], within: $0 % 3 == 0 ? 40_000 : 3000)
        }
        let server = try TestServer(
            points.enumerated().map {
                Story(id: "\($0)", title: "t", places: [Place(id: "\($0)", area: Area(GeoCircle(center: $1)))])
            })
        for query in 0..<24 {
            let (point, limit) = (
                query % 3 == 0 ? dice.anywhere() : dice.near(centers[query % 4], within: 9000),
                dice.pick(1...(query == 0 ? 1000 : 40))
            )
            let found = try #require(try server.get(point.nearestPath + "&limit=\(limit)").json["places"]?.elements)
            let expected = points.map(point.referenceDistance).sorted().prefix(limit)
            #expect(found.count == expected.count && Set(found.map { $0["id"]?.text }).count == found.count)
            for (place, meters) in zip(found, expected) {
                let (index, said) = (
                    try #require(place["id"]?.text.flatMap { Int($0) }),
                    try #require(place["distance_meters"]?.text.flatMap { Double($0) })
                )
                #expect(abs(point.referenceDistance(to: points[index]) - meters) < 0.01 && abs(said - meters) < 0.02)
            }
            let (a, b) = (points[dice.pick(0...299)], points[dice.pick(0...299)])
            let latitudes = min(a.latitude, b.latitude)...max(a.latitude, b.latitude)
            let inside = points.indices.filter { index in
                let (isEast, isWest) = (points[index].longitude >= a.longitude, points[index].longitude <= b.longitude)
                return latitudes.contains(points[index].latitude)
                    && (a.longitude <= b.longitude ? isEast && isWest : isEast || isWest)
            }
            let box = "/v1/places?bbox=\(a.longitude),\(latitudes.lowerBound),\(b.longitude),\(latitudes.upperBound)"
            let paged = try server.get(box + "&limit=7").ids("features") + server.get(box + "&offset=7").ids("features")
            #expect(paged.compactMap { Int($0) }.sorted() == inside)
        }
    }

    @Test func aPlaceIsWholeInEveryTileThatItTouches() throws {
        var dice = Dice(seed: 1)
        let park = Area(
            try GeoPolygon(
                outline: dice.star(round: .home, meters: 6000...12_000),
                holes: [dice.star(round: .home, meters: 500...900)]))
        let story = Story.at(0) {
            $0.places = [Place(id: "park", area: park, title: "\"Park\" <b>", dwell: .seconds(30))]
            ($0.blurb, $0.categories, $0.priority, $0.link, $0.published) = (
                "Café\n😀", ["x"], -2, URL(string: "https://example.org/a?b"), .noon
            )
            $0.schedule = Schedule(
                start: .noon, end: .noon + 60, hours: [Hours(from: (22, 0), to: (2, 0), on: [.friday])],
                timeZone: .newYork)
        }
        let (server, tiles) = (try TestServer([story]), Tile.touching(park))
        #expect(tiles.count > 4)
        for tile in tiles { #expect(try server.get("/v1/tiles/\(tile).json").stories == [story]) }
        #expect(try server.get(Coordinate.at(40_000).tilePath).stories == [])
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["park"])
        let boxed = try GeoJSON.places(in: server.get("/v1/places?bbox=-76,39,-75,40").text, file: "").stories
        #expect(boxed.map(\.places[0].area) == [park] && boxed.map(\.schedule) == [story.schedule])
    }

    @Test func aCrowdedTileComesInBoundedPagesWithNothingLost() throws {
        let chain = Story.at(0, id: "chain") { story in
            story.places = (0..<150).map {
                Place(id: "c\($0)", area: story.places[0].area, blurb: String(repeating: "é", count: 1000))
            }
        }
        let stories =
            [chain]
            + (0..<200).map { number in Story.at(0, id: "s\(number)") { $0.blurb = String(repeating: "x", count: 2000) }
            }
        let (server, stem) = (try TestServer(stories), Coordinate.home.tilePath.dropLast(5))
        let pages = try ["", "-2", "-3"].map { try server.get("\(stem)\($0).json") }
        #expect(
            pages.allSatisfy {
                $0.body.count <= 256 << 10 && $0.json["pages"] == .number(3)
                    && $0.json["edition"] == pages[0].json["edition"]
            })
        #expect(
            try pages.flatMap { try $0.stories }.flatMap(\.places).map(\.id).sorted()
                == stories.flatMap(\.places).map(\.id).sorted())
        for path in [
            "\(stem)-4.json", "\(stem)-0.json", "/v1/tiles/2880/0.json", "/v1/tiles/0/3.json", "/v1/tiles/1/.json",
            "/v1/tiles/1/1",
        ] {
            #expect(try server.get(path).fault == "404 not_found")
        }
    }

    @Test func cachesAreToldWhatTheyNeed() throws {
        let (stories, path) = (Story.scattered(40, within: 50), Coordinate.home.tilePath)
        let (server, twin) = (try TestServer(stories), try TestServer(stories.reversed()) { $0.api.cacheSeconds = 30 })
        let plain = try server.get(path, "Accept-Encoding: gzip;q=0, br")
        let tag = try #require(plain.headers["etag"])
        #expect(plain.headers["vary"] == "Accept-Encoding" && plain.headers["access-control-allow-origin"] == "*")
        let unchanged = try twin.get(path, "If-None-Match: \"old\", \(tag)")
        #expect(unchanged.status == 304 && unchanged.headers["cache-control"] == "public, max-age=30, must-revalidate")
        let packed = try server.get(path, "Accept-Encoding: deflate, GZIP")
        try packed.body.write(to: server.scratch["tile.gz"])
        #expect(
            try server.scratch.run(URL(fileURLWithPath: "/bin/gzip"), ["-dc", "tile.gz"]).output == plain.text
                && packed.body.count < plain.body.count)
        try server.client(.publish)("POST /v1/stories/s0/withdraw")
        #expect(try server.get(path, "If-None-Match: \(tag)").ids("stories").count == 39)
        #expect(try server.client(nil)("OPTIONS \(path)").headers["access-control-allow-headers"] == "*")
    }

    @Test func aStoryIsPublicFromItsStartToItsEnd() throws {
        let server = try TestServer([.at(0) { $0.schedule = Schedule(start: .noon + 10, end: .noon + 20) }])
        let seen = try [9.0, 10, 19, 20].map { second in
            server.shared.now.withLock { $0 = .noon + second }
            return try server.get(Coordinate.home.tilePath).ids("stories")
                + server.get(Coordinate.home.nearestPath).ids("places")
        }
        #expect(seen == [[], ["a", "a"], ["a", "a"], []])
    }

    @Test func theHereAppGetsStringsWhereItNeedsThem() throws {
        let server = try TestServer([
            .at(0, id: "7") { ($0.publisher, $0.places[0].title) = ("Paper", "Spot") }, .at(500),
        ])
        let json = try server.get("/places.json?lat=39.95&lng=-75.16&limit=1").json
        let place = try #require(json["data"]?.elements?.first)
        #expect(
            json["meta"]?["count"] == .number(1) && place["identifier"] == .string("7")
                && place["title"] == .string("Spot"))
        #expect(place["post"]?["url_short"] == .string("") && place["post"]?["publication_name"] == .string("Paper"))
    }

    @Test func aBadParameterIsNamed() throws {
        let server = try TestServer()
        for (query, field) in [
            ("/nearest?lon=1", "lat"), ("/nearest?lat=nan&lon=1", "lat"), ("/nearest?lat=91&lon=1", "lat"),
            ("/nearest?lat=1&lon=1e999", "lon"),
            ("/nearest?lat=1&lat=2&lon=1", "lat"), ("/nearest?lat=1&lon=1&limit=1001", "limit"),
            ("?bbox=0,2,1,1", "bbox"), ("?bbox=0,,1,1", "bbox"), ("", "bbox"),
        ] {
            #expect(try server.get("/v1/places" + query).fault == "400 invalid_field \(field)")
        }
    }
}
