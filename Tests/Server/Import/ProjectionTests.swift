import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// Positions that are in metres or feet, or that may be.
@Suite struct ProjectionTests {
    /// It is 2,693,060 feet east and 236,195 feet north in Pennsylvania South.
    private static let cityHall = Coordinate(latitude: 39.9526, longitude: -75.1652)
    private static let warsaw = Coordinate(latitude: 52.23, longitude: 21.01)

    private func readInPennsylvaniaSouth(_ text: String) throws -> Reading {
        try Reading(text) { $0.coordinateSystem = "EPSG:2272" }
    }

    @Test(arguments: [
        ("486000", "4422000", "UTM"), ("2694000", "236000", "State Plane"), ("-8366773", "4858679", "Web Mercator"),
    ])
    func projectedCoordinatesAreRejectedWithAGuessAtTheirSystem(x: String, y: String, system: String) throws {
        for sheet in ["title,x,y\nA,\(x),\(y)", "title,wkt\nA,POINT (\(x) \(y))"] {
            let reading = try Reading(sheet)

            #expect(reading.stories.isEmpty)
            #expect(reading.problemText.contains("row 2"))
            #expect(reading.problemText.contains(system))
        }
    }

    @Test(arguments: [
        "name,x,y\nA,\"2,693,060\",\"236,195\"",
        "name;x;y\nA;2.693.060,5;236.195,5",
        "name,x_ft,y_ft\nA,2693060,236195",
        "name,x,y\nA,-75.1652,39.9526",
        "name,wkt\nA,POINT(-75.1652 39.9526)",
        #"{"type":"Polygon","coordinates":[[[2693000,236135],[2693120,236135],[2693120,236255],[2693000,236255]]]}"#,
    ])
    func aChosenSystemAppliesToAnyNumbersButDegrees(text: String) throws {
        let point = try #require(readInPennsylvaniaSouth(text).points.first)

        #expect(point.distance(to: Self.cityHall) < 10)
    }

    @Test func zerosGoToReviewWhateverTheSystem() throws {
        #expect(try readInPennsylvaniaSouth("name,x,y\nA,2693060,236195\nB,0,0").doubts == [.zero])
    }

    @Test func numbersFromAnotherSystemAreRejected() throws {
        let reading = try readInPennsylvaniaSouth("name,x,y\nA,-8367352,4859056")

        #expect(reading.points.isEmpty)
        #expect(reading.problemText.contains("far from where that system is used"))
    }

    @Test func aCodeThatDoesNotExistIsRefusedByName() {
        expectError("no coordinate system EPSG:99999") {
            try Reading("name,x,y\nA,1,1") { $0.coordinateSystem = "EPSG:99999" }
        }
    }

    @Test(arguments: [("urn:ogc:def:crs:EPSG::2180", "486757 637231"), ("EPSG:2180", "637231 486757")])
    func gmlHasItsAxesInTheOrderThatItsSystemsNameImplies(system: String, position: String) throws {
        let shape = #"<where><Point srsName="\#(system)"><pos>\#(position)</pos></Point></where>"#

        let point = try #require(Reading("<rss><item><title>A</title>\(shape)</item></rss>").points.first)

        #expect(point.distance(to: Self.warsaw) < 500)
    }
}
