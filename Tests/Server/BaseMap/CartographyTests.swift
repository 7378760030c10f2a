import Foundation
import HereaboutsGeo
import HereaboutsOSM
import Testing

@testable import HereaboutsCartography

/// The pictures of the base map. Positions are those of ``TestTown``.
@Suite struct CartographyTests {
    private static let land: UInt32 = 0xF2F0EB
    private static let water: UInt32 = 0xC3D9E5

    // MARK: Shapes

    @Test(arguments: [MapTile.Density.single, .double])
    func theTownsFeaturesHaveTheirColors(density: MapTile.Density) throws {
        let baseMap = try BaseMap(map: TestTown.map)
        func color(_ east: Double, _ north: Double) throws -> UInt32? {
            try Self.color(at: .at(east, north), of: baseMap, density: density)
        }

        #expect(try color(100, 500) == Self.land)
        #expect(try color(440, 360) == 0xDAE7CF, "the park")
        #expect(try color(640, 160) == 0xEEE9DD, "the school")
        #expect(try color(100, -185) == 0xE3E0D8, "a building")
        #expect(try color(600, -215) == 0xFFFFFF, "an avenue")
        #expect(try color(985, 0) == 0xFFFDF4, "Main Street")
        #expect(try color(-20, 100) == nil, "beyond the map")
    }

    @Test func aLakeIsWaterAndItsIslandIsLand() throws {
        let baseMap = try baseMap { $0.addNode(at: .at(1600, 0), tags: ["amenity": "cafe", "name": "Far Shore"]) }

        #expect(try Self.color(at: .at(1150, 50), of: baseMap) == Self.water)
        #expect(try Self.color(at: .at(1260, 160), of: baseMap) == Self.land)
    }

    /// The coast is in two pieces, and stops short of the map's edge at one end. An island lies on the side of the sea.
    @Test(arguments: [true, false]) func theSeaIsOnTheRightOfACoastline(isSeaEast: Bool) throws {
        let baseMap = try baseMap { extract in
            for northwards in [[Coordinate.at(500, -600), .at(510, 100)], [.at(510, 100), .at(500, 550)]] {
                extract.addWay(through: isSeaEast ? northwards : northwards.reversed(), tags: ["natural": "coastline"])
            }
            let west = isSeaEast ? 820.0 : 20.0
            extract.addArea(corners: TestTown.corners((west, -180), (west + 60, -120)), tags: ["natural": "coastline"])
        }

        #expect(try Self.color(at: .at(900, 300), of: baseMap) == (isSeaEast ? Self.water : Self.land))
        #expect(try Self.color(at: .at(100, 570), of: baseMap) == (isSeaEast ? Self.land : Self.water))
        #expect(try Self.color(at: .at(isSeaEast ? 850 : 50, -150), of: baseMap) == Self.land)
    }

    @Test(arguments: [0, 5, 19]) func theWidestAndClosestZoomsAreDrawn(zoom: Int) throws {
        let tile = try #require(MapTile(containing: .at(100, 500), zoom: zoom))

        #expect(try TilePicture(png: BaseMap(map: TestTown.map).png(of: tile, density: .single)).width == 256)
    }

    // MARK: Labels

    @Test(arguments: [14, 16, 18]) func labelsStayInsideTheirSheetAndApart(zoom: Int) throws {
        let sheet = try Self.sheet(at: .at(500, 100), zoom: zoom)
        let letters = sheet.labels.enumerated().flatMap { index, label in
            label.letters.map { (label: index, center: $0.center) }
        }
        let gaps = letters.flatMap { one in
            letters.filter { $0.label > one.label }.map { ($0.center - one.center).length }
        }

        #expect(sheet.labels.flatMap(\.bounds.corners).allSatisfy(sheet.mapBounds.contains))
        #expect(try #require(gaps.min()) > 12)
    }

    @Test func everyLetterOfANameThatCrossesTilesIsDrawn() throws {
        let baseMap = try BaseMap(map: TestTown.map)
        let sheet = try Self.sheet(at: .at(500, 100), zoom: 16)
        func tile(at pixel: Point) -> MapTile? { MapTile(containing: sheet.projection.coordinate(of: pixel), zoom: 16) }
        let crossing = try #require(sheet.labels.first { Set($0.letters.map { tile(at: $0.center) }).count > 1 })

        for letter in [crossing.letters[0], crossing.letters[crossing.letters.count - 1]] {
            let picture = try TilePicture(png: baseMap.png(of: #require(tile(at: letter.center)), density: .double))
            let center = SIMD2<Int>(letter.center * 2, rounding: .down) % picture.width
            let columns = max(center.x - 6, 0)..<min(center.x + 6, picture.width)
            let rows = max(center.y - 6, 0)..<min(center.y + 6, picture.width)
            let colors = rows.flatMap { row in columns.compactMap { picture.color(column: $0, row: row) } }
            #expect(try #require(colors.min()) < 0x90_0000)
        }
    }

    @Test func aNameFollowsItsStreetAndIsNeverUpsideDown() throws {
        let label = try #require(try Self.label(along: [Point(200, 100), Point(0, 0)]))

        #expect(label.letters.allSatisfy { abs($0.angle - atan(0.5)) < 0.001 })
        #expect(label.letters.allSatisfy { abs($0.center.y - $0.center.x / 2) < 0.001 })
    }

    @Test func aNameIsNotWrittenRoundACornerOrOverAZigzag() throws {
        #expect(try Self.label(along: [Point(0, 0), Point(100, 0), Point(100, 100)]) == nil)
        #expect(try Self.label(along: [Point(0, 0), Point(100, 0), Point(96, 0), Point(200, 0)]) == nil)
    }

    @Test(arguments: ["", "شارع النيل", "\u{10FFFD}", "a\u{FFFF}"])
    func aNameThatCannotBeWrittenIsLeftOutAndSpoilsNoOther(name: String) throws {
        let typeface = try Typeface(MapStyle.town)

        #expect(typeface.glyphs(of: name) == nil)
        #expect(typeface.glyphs(of: "Lindenstraße")?.count == 12)
    }

    // MARK: Limits

    @Test func theCacheKeepsWhatIsInUseAndNoMoreThanItsLimit() {
        var cache = BoundedCache<Int, Int>(largestCost: 10) { _ in 1 }

        for key in 0..<100 {
            cache.insert(key, for: key)
            #expect(cache.value(for: 0) == 0)
        }

        let keptCount = (0..<100).count { key in
            var copy = cache
            return copy.value(for: key) != nil
        }
        #expect(keptCount <= 10)
    }

    @Test func aReportGetsWholeZoomsWithinItsLimit() throws {
        let baseMap = try BaseMap(map: TestTown.map)
        let walk: [[Coordinate]] = [[.at(0), .at(1000)]]
        let all = baseMap.tiles(along: walk, atMost: 1000)

        #expect(all.contains(try #require(MapTile(containing: .at(500), zoom: 17))))
        #expect(baseMap.tiles(along: walk, atMost: all.count - 1) == all.filter { $0.zoom < 17 })
        #expect(baseMap.tiles(along: [[.at(50_000), .at(51_000)]], atMost: 1000) == [])
    }

    // MARK: Fixtures

    /// The base map of the town with something added.
    private func baseMap(_ add: (inout ExtractWriter) -> Void) throws -> BaseMap {
        let scratch = try Scratch()
        defer { withExtendedLifetime(scratch) {} }
        var extract = TestTown.extract
        add(&extract)
        try extract.write(to: scratch["town.osm.pbf"].path)
        try MapBuilder.build(fromExtract: scratch["town.osm.pbf"].path, named: "town", to: scratch["map"].path)
        return try BaseMap(map: LocalMap(path: scratch["map"].path))
    }

    private static func color(at coordinate: Coordinate, of baseMap: BaseMap, density: MapTile.Density = .single)
        throws -> UInt32?
    {
        let tile = try #require(MapTile(containing: coordinate, zoom: 17))
        return try TilePicture(png: baseMap.png(of: tile, density: density)).color(at: coordinate, in: tile)
    }

    private static func sheet(at coordinate: Coordinate, zoom: Int) throws -> Sheet {
        let id = Sheet.ID(containing: try #require(MapTile(containing: coordinate, zoom: zoom)))
        return try Sheet(id, of: TestTown.map, worldBounds: BaseMap(map: TestTown.map).bounds, sea: [])
    }

    private static func label(along points: [Point]) throws -> Label? {
        let glyphs = try #require(try Typeface(MapStyle.town).glyphs(of: "Mill Lane"))
        let line = Line(points)
        return Label(glyphs: glyphs, lettering: MapStyle.town, along: line, middle: line.length / 2)
    }
}
