import Foundation
import HereaboutsGeo
import HereaboutsTesting
import Testing

/// The map squares by which places are downloaded. `Dice` is a seeded random generator, whose points favour the poles
/// and the antimeridian.
@Suite struct TileTests {
    @Test func aPointLiesInItsTileAndEveryTileIsAbout7KilometersWide() throws {
        var dice = Dice(seed: 1)
        for _ in 0..<1000 {
            let point = dice.anywhere()

            let tile = try #require(Tile(containing: point))

            #expect(tile.latitudes.contains(point.latitude))
            #expect(tile.longitudes.contains(point.longitude))
            #expect((6900...7400).contains(widthMeters(of: tile)))
        }
    }

    @Test func theCornersOfTheMapHaveTiles() {
        #expect(Tile(containing: Coordinate(latitude: 90, longitude: 180))?.description == "2879/0")
        #expect(Tile(containing: Coordinate(latitude: -90, longitude: -180))?.description == "0/0")
    }

    @Test func anInvalidPointHasNoTile() {
        #expect(Tile(containing: Coordinate(latitude: .nan, longitude: 0)) == nil)
    }

    /// A phone and a server with different maths libraries must cut each row alike.
    @Test func noColumnCountDependsOnRounding() {
        for row in 0..<Tile.rowCount {
            let middleLatitude = -90 + (Double(row) + 0.5) / 16
            let exactCount = 5760 * cos(middleLatitude * .pi / 180)

            #expect(abs(exactCount - exactCount.rounded()) > 1e-6)
            #expect(Tile.columnCount(inRow: row) == Int(exactCount))
        }
    }

    @Test func anAreaTouchesTheTilesOfItsPointsAndNoDistantOnes() throws {
        // No two points of one tile are this far apart.
        let distantMeters = 14_000.0

        var dice = Dice(seed: 2)
        for _ in 0..<30 {
            let center = dice.anywhere()
            let area = try randomArea(at: center, using: &dice)

            let touched = Set(Tile.touching(area))

            for _ in 0..<200 {
                let point = dice.near(center, within: 25_000)
                let tile = try #require(Tile(containing: point))
                if area.contains(point) { #expect(touched.contains(tile)) }
                if area.edgeDistance(from: point) > distantMeters { #expect(!touched.contains(tile)) }
            }
        }
    }

    private func randomArea(at center: Coordinate, using dice: inout Dice) throws -> Area {
        if dice.chance(0.5) {
            return Area(GeoCircle(center: center, radiusMeters: dice.uniform(100...9000)))
        }
        return Area(try GeoPolygon(outline: dice.star(round: center, meters: 2000...9000)))
    }

    /// The width across the tile's middle.
    private func widthMeters(of tile: Tile) -> Double {
        let metersPerDegreeAtEquator = 111_195.0
        let middleLatitude = (tile.latitudes.lowerBound + tile.latitudes.upperBound) / 2
        let degrees = tile.longitudes.upperBound - tile.longitudes.lowerBound
        return degrees * metersPerDegreeAtEquator * cos(middleLatitude * .pi / 180)
    }
}
