import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// The public searches for places: nearest to a point, and inside a box.
@Suite struct PlaceSearchTests {
    @Test(arguments: [0.0, 39.95, -70, 84.9])
    func aSearchLooksOverTheEdgeOfItsOwnTile(latitude: Double) throws {
        var dice = Dice(seed: 1)
        let tile = try #require(Tile(containing: Coordinate(latitude: latitude, longitude: 179.999)))
        let corner = Coordinate(latitude: tile.latitudes.lowerBound, longitude: tile.longitudes.upperBound)
        let points = (0..<150).map { _ in dice.near(corner, within: 1500) }
        let server = try makeServer(withPlacesAt: points)

        let origins = [corner] + (0..<40).map { _ in dice.near(corner, within: 1500) }
        for origin in origins {
            let distances = points.map(origin.referenceDistance)
            let nearestFirst = points.indices.sorted { distances[$0] < distances[$1] }
            let expectedIDs = nearestFirst.prefix(2).map { String($0) }
            #expect(try server.get(origin.nearestPath + "&limit=2").ids("places") == expectedIDs)
        }
    }

    @Test(arguments: 1...4 as ClosedRange<UInt64>)
    func searchesAgreeWithBruteForceAnywhere(seed: UInt64) throws {
        var dice = Dice(seed: seed)
        let centers = (0..<4).map { _ in dice.anywhere() }
        let points = clusteredPoints(count: 300, round: centers, dice: &dice)
        let server = try makeServer(withPlacesAt: points)

        for search in 0..<24 {
            let isFarFromClusters = search.isMultiple(of: 3)
            let center = centers[search % centers.count]
            let origin = isFarFromClusters ? dice.anywhere() : dice.near(center, within: 9000)
            // The first search may ask for more places than there are.
            let largestLimit = search == 0 ? 1000 : 40
            try expectNearest(to: origin, limit: dice.pick(1...largestLimit), among: points, on: server)

            let westCorner = points[dice.pick(0...points.count - 1)]
            let eastCorner = points[dice.pick(0...points.count - 1)]
            try expectBox(from: westCorner, to: eastCorner, among: points, on: server)
        }
    }

    @Test func aPlaceOnTheAntimeridianIsInTheBoxesOfBothSides() throws {
        let server = try TestServer()
        let story = Story(id: "a", title: "t", places: [Place(id: "a", latitude: 10, longitude: 180)])
        try server.client(.publish)("POST /v1/stories", story.requestBody(status: .published))

        for box in ["179,9,180,11", "-180,9,-179,11", "179,9,-179,11"] {
            #expect(try server.get("/v1/places?bbox=" + box).ids("features") == ["a"], "\(box)")
        }
    }

    /// `/places.json` is the format of the Lenfest Institute's Here app.
    @Test func theHereAppGetsStringsWhereItNeedsThem() throws {
        let nearest = Story.at(0, id: "7") { story in
            story.publisher = "Paper"
            story.places[0].title = "Spot"
        }
        let server = try TestServer([nearest, .at(500)])

        let json = try server.get("/places.json?lat=39.95&lng=-75.16&limit=1").json
        let place = try #require(json["data"]?.elements?.first)
        #expect(json["meta"]?["count"] == .number(1))
        #expect(place["identifier"] == .string("7"))
        #expect(place["title"] == .string("Spot"))
        #expect(place["post"]?["url_short"] == .string(""))
        #expect(place["post"]?["publication_name"] == .string("Paper"))
    }

    @Test func aBadParameterIsNamed() throws {
        let server = try TestServer()
        let badFieldByPath = [
            "/v1/places/nearest?lon=1": "lat",
            "/v1/places/nearest?lat=nan&lon=1": "lat",
            "/v1/places/nearest?lat=91&lon=1": "lat",
            "/v1/places/nearest?lat=1&lon=1e999": "lon",
            "/v1/places/nearest?lat=1&lat=2&lon=1": "lat",
            "/v1/places/nearest?lat=1&lon=1&limit=1001": "limit",
            "/v1/places?bbox=0,2,1,1": "bbox",
            "/v1/places?bbox=0,,1,1": "bbox",
            "/v1/places": "bbox",
        ]
        for (path, field) in badFieldByPath {
            #expect(try server.get(path).fault == "400 invalid_field \(field)", "\(path)")
        }
    }

    // MARK: Set-up

    /// A server with one place at each point. A place's id is its point's index.
    private func makeServer(withPlacesAt points: [Coordinate]) throws -> TestServer {
        let stories = points.enumerated().map { index, point in
            let place = Place(id: "\(index)", area: Area(GeoCircle(center: point)))
            return Story(id: "\(index)", title: "t", places: [place])
        }
        return try TestServer(stories)
    }

    /// Random points round some centres. About a tenth are exactly on the first centre, so that distances tie.
    private func clusteredPoints(count: Int, round centers: [Coordinate], dice: inout Dice) -> [Coordinate] {
        (0..<count).map { index in
            if dice.chance(0.1) { return centers[0] }
            let spreadMeters: Double = index.isMultiple(of: 3) ? 40_000 : 3000
            return dice.near(centers[index % centers.count], within: spreadMeters)
        }
    }

    // MARK: Comparing with brute force

    /// Compares distances and not ids, since places that tie may come in any order.
    private func expectNearest(to origin: Coordinate, limit: Int, among points: [Coordinate], on server: TestServer)
        throws
    {
        let answer = try server.get(origin.nearestPath + "&limit=\(limit)")
        let places = try #require(answer.json["places"]?.elements)
        let expectedDistances = points.map(origin.referenceDistance).sorted().prefix(limit)
        #expect(places.count == expectedDistances.count)
        #expect(Set(answer.ids("places")).count == places.count, "a place is listed twice")

        for (place, expectedMeters) in zip(places, expectedDistances) {
            let index = try #require(Int(place.read("id")))
            let trueMeters = origin.referenceDistance(to: points[index])
            let reportedMeters = try #require(Double(place.read("distance_meters")))
            #expect(abs(trueMeters - expectedMeters) < 0.01)
            #expect(abs(reportedMeters - expectedMeters) < 0.02)
        }
    }

    /// Asks for a box in two pages. The box runs east from one corner to the other, and may cross the antimeridian.
    private func expectBox(
        from westCorner: Coordinate, to eastCorner: Coordinate, among points: [Coordinate], on server: TestServer
    ) throws {
        let west = westCorner.longitude
        let east = eastCorner.longitude
        let south = min(westCorner.latitude, eastCorner.latitude)
        let north = max(westCorner.latitude, eastCorner.latitude)
        let crossesAntimeridian = west > east
        let expectedIndices = points.indices.filter { index in
            let point = points[index]
            guard (south...north).contains(point.latitude) else { return false }
            if crossesAntimeridian { return point.longitude >= west || point.longitude <= east }
            return (west...east).contains(point.longitude)
        }

        let path = "/v1/places?bbox=\(west),\(south),\(east),\(north)"
        let firstPage = try server.get(path + "&limit=7").ids("features")
        let secondPage = try server.get(path + "&offset=7").ids("features")
        let foundIndices = (firstPage + secondPage).compactMap { Int($0) }
        #expect(foundIndices.sorted() == expectedIndices)
    }
}
