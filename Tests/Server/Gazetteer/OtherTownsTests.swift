import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsOSM
import Testing

/// Ways of naming streets that ``TestTown`` lacks.
@Suite struct OtherTownsTests {
    private let scratch: Scratch
    private let gazetteer: Gazetteer

    /// Each street runs 400 m east from its point, and has number 150 half way along.
    init() throws {
        scratch = try Scratch()
        let streets: [(name: String, east: Double, north: Double)] = [
            ("East 300 South", 0, 0), ("North Capitol Street Northeast", 0, 1000), ("Unter den Eichen", 0, 2000),
            ("Hauptstraße", 0, 3000), ("Hauptstraße", 9000, 3000), ("Bahnhofstrasse", 0, 4000), ("Seeweg", 0, 5000),
        ]
        var extract = ExtractWriter()
        for (name, east, north) in streets {
            extract.addWay(
                through: [.at(east, north), .at(east + 400, north)], tags: ["highway": "primary", "name": name])
            let address = ["addr:housenumber": "150", "addr:street": name, "addr:postcode": "8001"]
            extract.addNode(at: .at(east + 200, north + 10), tags: address)
        }
        extract.addWay(through: [.at(100, -50), .at(100, 50)], tags: ["highway": "primary", "name": "Querweg"])
        extract.addNode(at: .at(112, 12), tags: ["amenity": "marketplace", "name": "Farmers Market"])
        extract.addNode(at: .at(9000, 3300), tags: ["place": "suburb", "name": "Ostheide"])

        try extract.write(to: scratch["town.osm.pbf"].path)
        try MapBuilder.build(fromExtract: scratch["town.osm.pbf"].path, named: "town", to: scratch["town.map"].path)
        gazetteer = try Gazetteer(map: LocalMap(path: scratch["town.map"].path))
    }

    private func locate(_ text: String) throws -> PlaceMatch? {
        try PostLocator(gazetteer: gazetteer).locate(title: "", text: text).first?.match
    }

    @Test(arguments: [("150 E 300 S", 10.0), ("150 N Capitol St NE", 1010)])
    func findsAnAddressWithTwoDirections(text: String, north: Double) throws {
        let match = try #require(try gazetteer.geocode(text).first)

        #expect(match.circle.center.distance(to: .at(200, north)) < 30)
    }

    @Test func findsAnAddressOnAGridInProse() throws {
        #expect(try locate("A shop opens at 150 E. 300 South in May.")?.kind == .address)
    }

    @Test func aStreetWithNoTypeIsWrittenInTheLanguageOfMostStreets() throws {
        #expect(try gazetteer.geocode("Unter den Eichen 150").first?.name == "Unter den Eichen 150")
    }

    @Test func aJunctionIsNotNamedAfterAShopOnItsCorner() throws {
        #expect(try gazetteer.name(of: .at(100, 1)) == "Querweg & East 300 South")
    }

    @Test func aNameThatOnlySaysWhatAPlaceIsMayBeAnyOfThem() throws {
        #expect(try locate("Farmers market prices climb across the state.") == nil)
    }

    @Test func aPostcodeOfFourDigitsShowsAnotherTown() throws {
        #expect(try gazetteer.geocode("Bahnhofstrasse 150, 8001 Zürich").first?.name == "Bahnhofstrasse 150")
        #expect(try gazetteer.geocode("Bahnhofstrasse 150, 8400 Kleindorf").first?.isSure == false)
    }

    @Test func aNeighbourhoodChoosesBetweenStreetsOfOneName() throws {
        let match = try #require(try locate("In Ostheide wird das Haus an der Hauptstraße 150 saniert."))

        #expect(match.circle.center.distance(to: .at(9200, 3010)) < 30)
        #expect(match.isSure)
    }
}
