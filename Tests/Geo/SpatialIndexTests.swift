import HereaboutsGeo
import HereaboutsTesting
import Testing

/// Checks the search for nearby areas against measuring to every area. `Dice` is a seeded random generator.
@Suite struct SpatialIndexTests {
    private let invalidPoint = Coordinate(latitude: .nan, longitude: 0)

    @Test(arguments: 1...12 as ClosedRange<UInt64>)
    func searchesAgreeWithSortingEverything(seed: UInt64) throws {
        var dice = Dice(seed: seed)
        let center = dice.anywhere()
        let areas = try (0..<dice.pick(1...300)).map { _ in try randomArea(around: center, using: &dice) }
        let index = SpatialIndex(areas)

        for _ in 0..<8 {
            let point = dice.near(center, within: 25_000)
            let limit = dice.chance(0.3) ? .infinity : dice.uniform(0...9000)
            let distances = areas.map { $0.edgeDistance(from: point) }

            let found = Array(index.nearest(to: point, within: limit))

            #expect(found.map(\.item).sorted() == areas.indices.filter { distances[$0] <= limit })
            #expect(found.map(\.edgeDistance) == distances.filter { $0 <= limit }.sorted())
        }
    }

    @Test func anInvalidAreaIsNeverFound() {
        let circles = [
            GeoCircle(center: invalidPoint),
            GeoCircle(center: .home, radiusMeters: -1),
            GeoCircle(center: .home),
        ]
        let index = SpatialIndex(circles.map(Area.init))

        #expect(index.nearest(to: .home).map(\.item) == [2])
    }

    @Test func nothingIsNearAnInvalidPoint() {
        let index = SpatialIndex([Area(GeoCircle(center: .home))])

        #expect(Array(index.nearest(to: invalidPoint)).isEmpty)
    }

    @Test func anEmptyIndexFindsNothing() {
        #expect(Array(SpatialIndex([]).nearest(to: .home)).isEmpty)
    }

    /// Usually a small circle, and sometimes a polygon or a very wide circle.
    private func randomArea(around center: Coordinate, using dice: inout Dice) throws -> Area {
        let position = randomPosition(around: center, using: &dice)
        if dice.chance(0.2) {
            return Area(try GeoPolygon(outline: dice.star(round: position, meters: 100...3000)))
        }

        let radius = dice.chance(0.05) ? 15_000 : dice.uniform(10...300)
        return Area(GeoCircle(center: position, radiusMeters: radius))
    }

    /// Usually near the centre. Sometimes it is anywhere on Earth, and sometimes the centre itself, so that there are
    /// ties.
    private func randomPosition(around center: Coordinate, using dice: inout Dice) -> Coordinate {
        if dice.chance(0.1) { return dice.anywhere() }
        if dice.chance(0.2) { return center }
        return dice.near(center, within: 20_000)
    }
}
