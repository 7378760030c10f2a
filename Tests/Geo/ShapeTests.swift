import Foundation
import HereaboutsGeo
import HereaboutsTesting
import Testing

/// Checks distances, circles and polygons against simpler methods, at random points that favour the poles and the
/// antimeridian. `Dice` is a seeded random generator, and `referenceDistance` is the haversine formula.
@Suite struct ShapeTests {
    private static let toleranceMeters = 0.01

    @Test func distancesAgreeWithTheHaversineAnywhere() {
        var dice = Dice(seed: 1)
        for _ in 0..<500 {
            let start = dice.anywhere()
            let end = dice.chance(0.5) ? dice.anywhere() : dice.near(start, within: 300)

            #expect(abs(start.distance(to: end) - start.referenceDistance(to: end)) < Self.toleranceMeters)
        }
    }

    @Test func movingByTheDistanceAndBearingToAPointArrivesThere() {
        var dice = Dice(seed: 2)
        for _ in 0..<500 {
            let start = dice.anywhere()
            let target = dice.near(start, within: 500_000)

            let reached = start.moved(meters: start.distance(to: target), bearing: start.bearing(to: target))

            #expect(reached.referenceDistance(to: target) < Self.toleranceMeters)
        }
    }

    @Test func aUnionHoldsBothCirclesAndIsNoLarger() {
        var dice = Dice(seed: 3)
        for _ in 0..<300 {
            let first = GeoCircle(center: dice.anywhere(), radiusMeters: dice.uniform(1...900))
            let second = GeoCircle(center: dice.near(first.center, within: 2000), radiusMeters: dice.uniform(1...900))

            let union = first.union(second)

            let neededRadius = max(
                union.center.referenceDistance(to: first.center) + first.radiusMeters,
                union.center.referenceDistance(to: second.center) + second.radiusMeters)
            #expect(abs(neededRadius - union.radiusMeters) < Self.toleranceMeters)
        }
    }

    @Test func polygonsWithHolesAgreeWithBruteForceAnywhere() throws {
        // The edges are sampled at intervals, so the nearest sample may be this much further off than the edge itself.
        let samplingErrorMeters = 160.0

        var dice = Dice(seed: 4)
        var insideCount = 0
        var inHoleCount = 0
        for _ in 0..<40 {
            let center = dice.anywhere()
            let outline = dice.star(round: center, meters: 12_000...30_000)
            let hole = dice.star(round: center, meters: 2000...6000)
            let area = Area(try GeoPolygon(outline: dice.chance(0.5) ? outline : outline.reversed(), holes: [hole]))
            let edgeSamples = pointsAlong(outline) + pointsAlong(hole)

            for _ in 0..<10 {
                let point = dice.near(center, within: 35_000)
                let isInHole = ring(hole, windsAround: point)
                let isInside = ring(outline, windsAround: point) && !isInHole
                #expect(area.contains(point) == isInside)

                let metersToNearestSample = try #require(edgeSamples.map(point.referenceDistance).min())
                let excess = metersToNearestSample - abs(area.edgeDistance(from: point))
                #expect(excess >= -Self.toleranceMeters)
                #expect(excess <= samplingErrorMeters)

                if isInside { insideCount += 1 }
                if isInHole { inHoleCount += 1 }
            }
        }

        // The random points must have tried both cases.
        #expect(insideCount > 50)
        #expect(inHoleCount > 10)
    }

    @Test func aMultipolygonIsAsNearAsItsNearestPart() throws {
        var dice = Dice(seed: 5)
        for _ in 0..<50 {
            let center = dice.anywhere()
            let parts = try (0..<4).map { _ in
                try GeoPolygon(outline: dice.star(round: dice.near(center, within: 3000), meters: 200...900))
            }
            let point = dice.near(center, within: 3000)

            let metersToNearestPart = parts.map { Area($0).edgeDistance(from: point) }.min()
            #expect(try Area(parts).edgeDistance(from: point) == metersToNearestPart)
        }
    }

    @Test func badShapesSayWhatIsWrong() {
        let notANumber = Coordinate(latitude: .nan, longitude: 0)
        let otherSideOfTheWorld = Coordinate(latitude: -40, longitude: 100)

        expectError("three distinct points") { try GeoPolygon(outline: [.home, .at(10), .home]) }
        expectError("latitude nan") { try GeoPolygon(outline: [.home, .at(10), notANumber]) }
        expectError("2,000 km") { try GeoPolygon(outline: [.home, .at(10), otherSideOfTheWorld]) }
        expectError("limit is 50000") { try GeoPolygon(outline: Array(repeating: .home, count: 50_001)) }
        expectError("at least one polygon") { try Area([]) }
    }

    private func edges(of ring: [Coordinate]) -> [(start: Coordinate, end: Coordinate)] {
        ring.indices.map { index in (start: ring[index], end: ring[(index + 1) % ring.count]) }
    }

    /// A hundred evenly spaced points on each edge of a ring.
    private func pointsAlong(_ ring: [Coordinate]) -> [Coordinate] {
        edges(of: ring).flatMap { edge in
            (0..<100).map { percent in edge.start.moved(share: Double(percent) / 100, towards: edge.end) }
        }
    }

    /// The winding test. Seen from a point inside a ring, its edges span a full turn in all, and from outside they span
    /// none.
    private func ring(_ ring: [Coordinate], windsAround point: Coordinate) -> Bool {
        let angles = edges(of: ring).map { edge in
            remainder(point.bearing(to: edge.end) - point.bearing(to: edge.start), 2 * .pi)
        }
        return abs(angles.reduce(0, +)) > .pi
    }
}
