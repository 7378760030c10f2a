import HereaboutsGeo
import HereaboutsTesting
import Testing

@Suite struct SpatialIndexTests {
    @Test(arguments: 1...12 as ClosedRange<UInt64>) func searchesAgreeWithSortingEverything(seed: UInt64) throws {
        var dice = Dice(seed: seed)
        let center = dice.anywhere()
        let areas = try (0..<dice.pick(1...300)).map { _ in
            let point =
                dice.chance(0.1) ? dice.anywhere() : dice.chance(0.2) ? center : dice.near(center, within: 20_000)
            return dice.chance(0.2)
                ? Area(try GeoPolygon(outline: dice.star(round: point, meters: 100...3000)))
                : Area(GeoCircle(center: point, radiusMeters: dice.chance(0.05) ? 15_000 : dice.uniform(10...300)))
        }
        let index = SpatialIndex(areas)
        for _ in 0..<8 {
            let (point, limit) = (
                dice.near(center, within: 25_000), dice.chance(0.3) ? .infinity : dice.uniform(0...9000)
            )
            let distances = areas.map { $0.edgeDistance(from: point) }
            let found = Array(index.nearest(to: point, within: limit))
            #expect(found.map(\.item).sorted() == areas.indices.filter { distances[$0] <= limit })
            #expect(found.map(\.edgeDistance) == distances.filter { $0 <= limit }.sorted())
        }
    }

    @Test func whatIsInvalidIsNeverFound() {
        let nowhere = Coordinate(latitude: .nan, longitude: 0)
        let index = SpatialIndex(
            [GeoCircle(center: nowhere), GeoCircle(center: .home, radiusMeters: -1), GeoCircle(center: .home)].map(
                Area.init))
        #expect(index.nearest(to: .home).map(\.item) == [2])
        #expect(Array(index.nearest(to: nowhere)).isEmpty)
        #expect(Array(SpatialIndex([]).nearest(to: .home)).isEmpty)
    }
}
