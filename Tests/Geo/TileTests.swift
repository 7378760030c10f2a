import Foundation
import HereaboutsGeo
import HereaboutsTesting
import Testing

@Suite struct TileTests {
    @Test func aPointLiesInItsTileAndTilesAreOfOneSize() throws {
        var dice = Dice(seed: 1)
        for _ in 0..<1000 {
            let point = dice.anywhere()
            let tile = try #require(Tile(containing: point))
            #expect(tile.latitudes.contains(point.latitude) && tile.longitudes.contains(point.longitude))
            let middle = (tile.latitudes.lowerBound + tile.latitudes.upperBound) / 2
            let width = (tile.longitudes.upperBound - tile.longitudes.lowerBound) * 111_195 * cos(middle * .pi / 180)
            #expect((6900...7400).contains(width))
        }
    }

    @Test func theEdgesOfTheMapHaveTiles() {
        #expect(Tile(containing: Coordinate(latitude: 90, longitude: 180))?.description == "2879/0")
        #expect(Tile(containing: Coordinate(latitude: -90, longitude: -180))?.description == "0/0")
        #expect(Tile(containing: Coordinate(latitude: .nan, longitude: 0)) == nil)
    }

    /// A phone and a server with different maths libraries must cut each row alike.
    @Test func noColumnCountDependsOnRounding() {
        let exact = (0..<Tile.rowCount).map { 5760 * cos((-90 + (Double($0) + 0.5) / 16) * .pi / 180) }
        #expect(exact.allSatisfy { abs($0 - $0.rounded()) > 1e-6 })
        #expect(exact.map { Int($0) } == (0..<Tile.rowCount).map(Tile.columnCount))
    }

    @Test func anAreaTouchesTheTilesOfItsPointsAndFewOthers() throws {
        var dice = Dice(seed: 2)
        for _ in 0..<30 {
            let center = dice.anywhere()
            let area =
                dice.chance(0.5)
                ? Area(GeoCircle(center: center, radiusMeters: dice.uniform(100...9000)))
                : Area(try GeoPolygon(outline: dice.star(round: center, meters: 2000...9000)))
            let touched = Set(Tile.touching(area))
            for _ in 0..<200 {
                let point = dice.near(center, within: 25_000)
                let isTouched = touched.contains(try #require(Tile(containing: point)))
                if area.contains(point) { #expect(isTouched) }
                if area.edgeDistance(from: point) > 14_000 { #expect(!isTouched) }
            }
        }
    }
}
