import Foundation
import HereaboutsGeo
import HereaboutsImport
import Testing

/// Positions that are in metres or feet, or that may be.
@Suite struct ProjectionTests {
    /// At 2,693,060 and 236,195 feet in Pennsylvania South.
    private let cityHall = Coordinate(latitude: 39.9526, longitude: -75.1652)

    private func read(_ text: String, system: String = "EPSG:2272") throws -> Reading {
        try Reading(text) { $0.coordinateSystem = system }
    }

    @Test(arguments: [
        "name,x,y\nA,\"2,693,060\",\"236,195\"", "name;x;y\nA;2.693.060,5;236.195,5",
        "name,x_ft,y_ft\nA,2693060,236195",
        "name,x,y\nA,-75.1652,39.9526", "name,wkt\nA,POINT(-75.1652 39.9526)",
        #"{"type":"Polygon","coordinates":[[[2693000,236135],[2693120,236135],[2693120,236255],[2693000,236255]]]}"#,
    ])
    func aChosenSystemAppliesToAnyNumbersButDegrees(text: String) throws {
        let point = try #require(read(text).points.first)
        #expect(point.distance(to: cityHall) < 10)
    }

    @Test func zerosGoToReviewWhateverTheSystem() throws {
        #expect(try read("name,x,y\nA,2693060,236195\nB,0,0").doubts == [.zero])
    }

    @Test func numbersFromAnotherSystemAreRejected() throws {
        let reading = try read("name,x,y\nA,-8367352,4859056")
        #expect(reading.points.isEmpty)
        #expect(reading.problems.joined().contains("far from where that system is used"))
    }

    @Test func aCodeThatDoesNotExistIsNamed() {
        expectError("no coordinate system EPSG:99999") { try read("name,x,y\nA,1,1", system: "EPSG:99999") }
    }

    @Test(arguments: [("urn:ogc:def:crs:EPSG::2180", "486757 637231"), ("EPSG:2180", "637231 486757")])
    func gmlHasItsAxesInTheOrderThatItsNameImplies(name: String, position: String) throws {
        let point = #"<where><Point srsName="\#(name)"><pos>\#(position)</pos></Point></where>"#
        let read = try #require(Reading("<rss><item><title>A</title>\(point)</item></rss>").points.first)
        #expect(read.distance(to: Coordinate(latitude: 52.23, longitude: 21.01)) < 500)
    }
}
