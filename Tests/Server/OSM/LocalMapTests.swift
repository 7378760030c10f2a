import Foundation
import HereaboutsGeo
import HereaboutsOSM
import Testing

/// What a map answers, on ``TestTown``.
@Suite struct LocalMapTests {
    private let map: LocalMap

    init() throws {
        map = try TestTown.map
    }

    private func place(_ name: String) throws -> MapPlace {
        try #require(try map.places().first { $0.name == name })
    }

    private func shapes(zoom: Int) throws -> [MapShape] {
        try map.shapes(southWest: .at(-100, -500), northEast: .at(1600, 700), zoom: zoom)
    }

    @Test func theSummaryCountsWhatTheMapHolds() throws {
        let addresses = try map.addressStreetNames().flatMap(map.addresses(onStreetNamed:))
        #expect(map.summary.streetCount == 20)
        #expect(map.summary.placeCount == 8)
        #expect(map.summary.addressCount == addresses.count)
        #expect(map.summary.northEast.distance(to: .at(1000, 600)) < 1)
    }

    @Test func theWaysOfAStreetAreOneStreet() throws {
        let streets = try map.streets().filter { $0.name == "Main Street" }
        let street = try #require(streets.first)
        #expect(streets.count == 1)
        #expect(street.otherNames == ["Route 9"])
        #expect(abs(street.bounds.radiusMeters - 500) < 1)
        #expect(try map.lines(ofStreet: street.id).count == 5)
    }

    @Test func onlyAFootwayIsAPath() throws {
        #expect(try map.streets().filter(\.isPath).map(\.name) == ["Juniper Walk"])
    }

    @Test func nearbyStreetsComeNearestFirst() throws {
        let names = try map.streets(near: .at(230, 10), withinMeters: 31).map(\.name)
        #expect(names == ["Main Street", "North 2nd Avenue"])
    }

    @Test func aStreetIsNotNearJustBecauseItsBoxIs() throws {
        #expect(try map.streets(near: .at(560, 240), withinMeters: 20).isEmpty)
    }

    @Test func nearbyAddressesComeNearestFirst() throws {
        #expect(try map.addresses(near: .at(52, -410), withinMeters: 20).map(\.number) == ["5", "7"])
    }

    @Test func aListOfNumbersGivesAnAddressForEach() throws {
        #expect(try map.addresses(onStreetNamed: "Mill Lane").map(\.number) == ["4", "6"])
    }

    @Test func postcodesAndTownsAreListedOnce() throws {
        #expect(try map.postcodes() == ["19999", "52999"])
        #expect(try map.townNames() == ["Alderwick"])
    }

    @Test func aParkHasItsKindAndItsOtherName() throws {
        let park = try place("Juniper Park")
        #expect([park.key, park.value] == ["leisure", "park"])
        #expect(park.otherNames == ["The Green"])
        #expect(park.isNotable)
        #expect(park.bounds.center.distance(to: .at(500, 300)) < 1)
    }

    @Test func anIslandIsAHoleInItsLake() throws {
        #expect(try map.outline(ofPlace: place("Heron Lake").id).map(\.holes.count) == [1])
    }

    @Test func aPointHasNoRadiusAndNoOutline() throws {
        let cafe = try place("Blue Kettle Café")
        #expect(cafe.bounds.radiusMeters == 0)
        #expect(try map.outline(ofPlace: cafe.id).isEmpty)
    }

    @Test func aPlaceIsNearAPointInsideIt() throws {
        #expect(try map.places(near: .at(630, 30), withinMeters: 5).map(\.name) == ["Alderwick High School"])
    }

    @Test func smallThingsShowOnlyAtHighZooms() throws {
        #expect(Set(try shapes(zoom: 9).map(\.kind)) == [.mainRoad, .localityLabel])
        #expect(!(try shapes(zoom: 14).contains { $0.kind == .building }))
        #expect(try shapes(zoom: 16).count { $0.kind == .building } == 51)
    }

    @Test func aTownsLabelComesBeforeANeighbourhoods() throws {
        #expect(try shapes(zoom: 17).filter { $0.kind == .localityLabel }.map(\.name) == ["Alderwick", "Foundry Hill"])
    }

    @Test func shapesOutOfViewAreLeftOut() throws {
        let shapes = try map.shapes(southWest: .at(95, -188), northEast: .at(105, -182), zoom: 30)
        #expect(shapes.map(\.kind) == [.building])
    }

    @Test(arguments: [Double.nan, -1])
    func aDistanceThatIsNoDistanceFindsNothing(meters: Double) throws {
        #expect(try map.streets(near: .home, withinMeters: meters).isEmpty)
    }

    @Test func anEndlessDistanceFindsEverything() throws {
        #expect(try map.places(near: .home, withinMeters: .infinity).count == 8)
    }

    @Test func manyThreadsCanReadAtOnce() async throws {
        let counts = try await withThrowingTaskGroup(of: Int.self) { group in
            for _ in 0..<40 {
                group.addTask { try map.addresses(onStreetNamed: "Lindenstraße").count }
            }
            return try await group.reduce(into: Set<Int>()) { $0.insert($1) }
        }
        #expect(counts == [20])
    }

    @Test func aFileThatIsNotAMapIsRefused() throws {
        let path = try TestTown.extractPath
        expectError(path, "not a database") { try LocalMap(path: path) }
    }
}
