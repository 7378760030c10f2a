import Foundation
import HereaboutsGeo
import HereaboutsTesting
import Testing

@Suite struct ShapeTests {
    @Test func distancesAgreeWithTheHaversineAnywhere() {
        var dice = Dice(seed: 1)
        for _ in 0..<500 {
            let a = dice.anywhere()
            let b = dice.chance(0.5) ? dice.anywhere() : dice.near(a, within: 300)
            #expect(abs(a.distance(to: b) - a.referenceDistance(to: b)) < 0.01)
        }
    }

    @Test func movingAlongABearingArrives() {
        var dice = Dice(seed: 2)
        for _ in 0..<500 {
            let a = dice.anywhere()
            let b = dice.near(a, within: 500_000)
            #expect(a.moved(meters: a.distance(to: b), bearing: a.bearing(to: b)).referenceDistance(to: b) < 0.01)
        }
    }

    @Test func aUnionHoldsBothCirclesAndIsNoLarger() {
        var dice = Dice(seed: 3)
        for _ in 0..<300 {
            let a = GeoCircle(center: dice.anywhere(), radiusMeters: dice.uniform(1...900))
            let b = GeoCircle(center: dice.near(a.center, within: 2000), radiusMeters: dice.uniform(1...900))
            let union = a.union(b)
            let reaches = [a, b].map { union.center.referenceDistance(to: $0.center) + $0.radiusMeters }
            #expect(abs((reaches.max() ?? 0) - union.radiusMeters) < 0.01)
        }
    }

    @Test func polygonsWithHolesAgreeWithBruteForceAnywhere() throws {
        var (dice, inside, inHole) = (Dice(seed: 4), 0, 0)
        for _ in 0..<40 {
            let center = dice.anywhere()
            let (outline, hole) = (
                dice.star(round: center, meters: 12_000...30_000), dice.star(round: center, meters: 2000...6000)
            )
            let area = Area(try GeoPolygon(outline: dice.chance(0.5) ? outline : outline.reversed(), holes: [hole]))
            let edge = [outline, hole].flatMap { ring in
                zip(ring, ring.dropFirst() + ring.prefix(1)).flatMap { a, b in
                    (0..<100).map { a.moved(share: Double($0) / 100, towards: b) }
                }
            }
            for _ in 0..<10 {
                let point = dice.near(center, within: 35_000)
                let expected = winds(outline, round: point) && !winds(hole, round: point)
                #expect(area.contains(point) == expected)
                let sampled = edge.map(point.referenceDistance).min() ?? 0
                #expect((-0.01...160).contains(sampled - abs(area.edgeDistance(from: point))))
                (inside, inHole) = (inside + (expected ? 1 : 0), inHole + (winds(hole, round: point) ? 1 : 0))
            }
        }
        #expect(inside > 50 && inHole > 10)
    }

    @Test func aMultipolygonIsAsNearAsItsNearestPart() throws {
        var dice = Dice(seed: 5)
        for _ in 0..<50 {
            let center = dice.anywhere()
            let parts = try (0..<4).map { _ in
                try GeoPolygon(outline: dice.star(round: dice.near(center, within: 3000), meters: 200...900))
            }
            let point = dice.near(center, within: 3000)
            #expect(try Area(parts).edgeDistance(from: point) == parts.map { Area($0).edgeDistance(from: point) }.min())
        }
    }

    @Test func badShapesSayWhy() {
        expectError("three distinct points") { try GeoPolygon(outline: [.home, .at(10), .home]) }
        expectError("latitude nan") {
            try GeoPolygon(outline: [.home, .at(10), Coordinate(latitude: .nan, longitude: 0)])
        }
        expectError("2,000 km") {
            try GeoPolygon(outline: [.home, .at(10), Coordinate(latitude: -40, longitude: 100)])
        }
        expectError("limit is 50000") { try GeoPolygon(outline: Array(repeating: .home, count: 50_001)) }
        expectError("at least one polygon") { try Area([]) }
    }

    /// Adds up the angles that the edges span, as seen from the point.
    private func winds(_ ring: [Coordinate], round point: Coordinate) -> Bool {
        let turns = zip(ring, ring.dropFirst() + ring.prefix(1)).map {
            remainder(point.bearing(to: $1) - point.bearing(to: $0), 2 * .pi)
        }
        return abs(turns.reduce(0, +)) > .pi
    }
}
