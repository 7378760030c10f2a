import Foundation
import HereaboutsGeo
import HereaboutsOSM
import Testing

/// How the elements of an extract become streets, addresses, places and shapes.
@Suite struct MapRuleTests {
    private var extract = ExtractWriter.withOneStreet

    private static func circle(radiusMeters: Double, cornerCount: Int) -> [Coordinate] {
        (0..<cornerCount).map { index in
            // The edge is rough, so that a little simplifying is not enough.
            let meters = radiusMeters + (index.isMultiple(of: 2) ? 0 : 3)
            return Coordinate.home.moved(meters: meters, bearing: 2 * .pi * Double(index) / Double(cornerCount))
        }
    }

    /// The addresses on a line of interpolation that runs 100 m east.
    private mutating func interpolated(_ first: String, _ last: String, rule: String) throws -> [MapAddress] {
        let start = extract.addNode(at: .at(0), tags: ["addr:housenumber": first, "addr:street": "Elm Row"])
        let end = extract.addNode(at: .at(100), tags: ["addr:housenumber": last, "addr:street": "Elm Row"])
        extract.addWay(nodes: [start, extract.addNode(at: .at(10)), end], tags: ["addr:interpolation": rule])
        return try extract.makeMap().addresses(onStreetNamed: "Elm Row").filter(\.isInterpolated)
    }

    // MARK: Streets

    @Test(arguments: [(390.0, 1), (900.0, 2)])
    mutating func aWideGapMakesTwoStreetsOfOneName(gapMeters: Double, streetCount: Int) throws {
        extract.addRoad("High Street", through: [.at(0), .at(100)])
        extract.addRoad("High Street", through: [.at(100 + gapMeters), .at(200 + gapMeters)])
        #expect(try extract.makeMap().streets().count { $0.name == "High Street" } == streetCount)
    }

    @Test(arguments: ["proposed", "construction", "platform"])
    mutating func whatCannotBeTravelledIsNotAStreet(highway: String) throws {
        extract.addRoad("New Road", through: [.at(0), .at(100)], highway: highway)
        #expect(try extract.makeMap().streets().map(\.name) == ["Far Road"])
    }

    @Test mutating func aRoadWithOnlyANumberIsNamedByIt() throws {
        extract.addWay(through: [.at(0), .at(100)], tags: ["highway": "motorway", "ref": "A 4;E 40"])
        let street = try #require(try extract.makeMap().streets().first { $0.name == "A 4" })
        #expect(street.otherNames == ["E 40"])
    }

    @Test mutating func aSquareThatIsAPointIsAStreet() throws {
        extract.addNode(at: .home, tags: ["place": "square", "name": "Corn Market"])
        #expect(try extract.makeMap().streets(near: .at(5), withinMeters: 10).map(\.name) == ["Corn Market"])
    }

    @Test mutating func aRoadIsBrokenWhereItsNodesAreMissingOrOffTheEarth() throws {
        let nodes = [0, 50, 100, 150, 200, 250].map { extract.addNode(at: .at($0)) }
        let offTheEarth = extract.addNode(at: Coordinate(latitude: 95, longitude: 200))
        extract.addWay(
            nodes: [nodes[0], nodes[1], 9999, nodes[2], nodes[3], offTheEarth, nodes[4], nodes[5]],
            tags: ["highway": "residential", "name": "Edge Road"])
        let map = try extract.makeMap()
        let street = try #require(try map.streets().first { $0.name == "Edge Road" })
        #expect(try map.lines(ofStreet: street.id).map(\.count) == [2, 2, 2])
    }

    @Test mutating func aStreetMayCrossTheAntimeridian() throws {
        let point = { Coordinate(latitude: -16.8, longitude: $0) }
        extract.addRoad("Date Road", through: [point(179.999), point(180)])
        extract.addRoad("Date Road", through: [point(-180), point(-179.999)])
        let streets = try extract.makeMap().streets(near: point(179.9999), withinMeters: 50)
        #expect(streets.map { Int($0.bounds.radiusMeters) } == [106])
    }

    // MARK: Addresses

    @Test(arguments: [
        ("2", "8", "even", ["4", "6"]), ("9", "3", "odd", ["5", "7"]), ("1", "4", "all", ["2", "3"]),
        ("10", "22", "4", ["14", "18"]), ("7", "7c", "alphabetic", ["7a", "7b"]),
        ("219-06", "219-12", "even", ["219-08", "219-10"]), ("5", "5", "all", []), ("1", "9", "0", []),
        ("1", "2000000001", "odd", []), ("1", "99999999999999999999", "all", []), ("1", "x", "all", []),
    ])
    mutating func aLineStandsForTheNumbersBetweenItsEnds(first: String, last: String, rule: String, numbers: [String])
        throws
    {
        #expect(try interpolated(first, last, rule: rule).map(\.number) == numbers)
    }

    @Test mutating func anInterpolatedNumberLiesItsShareOfTheWayAlong() throws {
        let address = try #require(try interpolated("10", "2", rule: "even").first { $0.number == "4" })
        #expect(address.coordinate.distance(to: .at(75)) < 0.1)
    }

    @Test mutating func aHouseGetsItsStreetFromARelationOrAPlace() throws {
        let house = extract.addNode(at: .home, tags: ["addr:housenumber": "3"])
        extract.addNode(at: .at(50), tags: ["addr:housenumber": "4", "addr:place": "Oberdorf"])
        extract.addNode(at: .at(90), tags: ["addr:housenumber": "5"])
        extract.addRelation(
            members: [.node(house, role: "house")], tags: ["type": "associatedStreet", "name": "Rue Haute"])
        let addresses = try extract.makeMap().addresses(near: .home, withinMeters: 100)
        #expect(addresses.map { "\($0.number) \($0.streetName)" } == ["3 Rue Haute", "4 Oberdorf"])
    }

    // MARK: Places

    @Test(arguments: [
        ["highway": "bus_stop", "public_transport": "platform"], ["power": "line"], ["railway": "rail"],
        ["boundary": "administrative"], ["route": "ferry"],
    ])
    mutating func stopsAndLinesAreNotPlaces(tags: [String: String]) throws {
        extract.addWay(through: [.at(0), .at(100)], tags: tags.merging(["name": "Northern"]) { $1 })
        #expect(try extract.makeMap().places().isEmpty)
    }

    @Test mutating func theLanesOfABridgeAreOnePlace() throws {
        for north in [0.0, 10] {
            extract.addWay(
                through: [.at(0, north), .at(200, north)], tags: ["highway": "primary", "bridge:name": "Iron Bridge"])
        }
        #expect(try extract.makeMap().places().map { "\($0.name), \($0.value)" } == ["Iron Bridge, bridge"])
    }

    @Test mutating func aParkThatTheExtractCutsHasNoOutline() throws {
        let edge = extract.addWay(through: [.at(0), .at(100), .at(100, 100)])
        extract.addRelation(
            members: [.way(edge, role: "outer"), .way(9999, role: "outer")],
            tags: ["type": "multipolygon", "leisure": "park", "name": "Border Park"])
        let map = try extract.makeMap()
        let park = try #require(try map.places().first)
        #expect(try map.outline(ofPlace: park.id).isEmpty)
    }

    @Test mutating func aDetailedOutlineIsSimplified() throws {
        extract.addArea(
            corners: Self.circle(radiusMeters: 1000, cornerCount: 1200),
            tags: ["leisure": "park", "name": "Round Park"])
        let map = try extract.makeMap()
        let polygon = try #require(try map.outline(ofPlace: map.places()[0].id).first)
        #expect((20...500).contains(polygon.outline.count))
    }

    @Test mutating func anEnormousNameIsCut() throws {
        extract.addNode(at: .home, tags: ["shop": "books", "name": String(repeating: "é", count: 500)])
        #expect(try extract.makeMap().places().map(\.name.count) == [255])
    }

    // MARK: Shapes

    @Test mutating func aShapeHasFewerPointsAtALowZoom() throws {
        extract.addArea(corners: Self.circle(radiusMeters: 1000, cornerCount: 200), tags: ["natural": "water"])
        let map = try extract.makeMap()
        let pointCount = {
            try map.shapes(southWest: .home, northEast: .at(1, 1), zoom: $0).flatMap(\.parts).joined().count
        }
        #expect(try pointCount(14) == 201)
        #expect((4...30).contains(try pointCount(10)))
        #expect(try pointCount(5) == 0)
    }

    @Test mutating func aCoastlineKeepsItsDirectionAndItsEnds() throws {
        extract.addWay(through: [.at(900), .at(500, 1), .at(0)], tags: ["natural": "coastline"])
        let shapes = try extract.makeMap().shapes(southWest: .at(0, -10), northEast: .at(10, 10), zoom: 3)
        let line = try #require(shapes.first { $0.kind == .coastline }?.parts.first)
        #expect(line.map { $0.distance(to: .home).rounded() } == [900, 0])
    }
}
