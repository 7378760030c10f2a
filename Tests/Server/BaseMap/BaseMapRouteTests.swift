import Foundation
import HereaboutsCartography
import HereaboutsGeo
import HereaboutsMaps
import HereaboutsText
import Testing

/// How the server offers the base map, and serves its tiles.
@Suite struct BaseMapRouteTests {
    private let server: TestServer
    private let parkTile: MapTile

    init() throws {
        server = try TestServer { $0.api.logsEveryRequest = true }
        parkTile = try #require(MapTile(containing: .at(440, 360), zoom: 17))
    }

    @Test(arguments: [("", 256), ("@2x", 512)]) func anyoneGetsATileToKeep(density: String, width: Int) throws {
        try server.importTestTown()

        let answer = try server.get(path(of: parkTile, density: density))

        let picture = try TilePicture(png: answer.body)
        #expect(picture.width == width)
        #expect(picture.color(at: .at(440, 360), in: parkTile) == 0xDAE7CF)
        #expect(answer.headers["cache-control"] == "public, max-age=31536000, immutable")
    }

    @Test func aNewMapHasNewAddressesAndTheOldOnesAreNotKept() throws {
        try server.importTestTown()
        let oldPath = try path(of: parkTile)

        try server.importTestTown()

        #expect(try path(of: parkTile) != oldPath)
        #expect(try server.get(oldPath).status == 200)
        #expect(try server.get(oldPath).headers["cache-control"] == "no-store")
    }

    @Test func aPathThatNamesNoTileOfTheMapIsNotFound() throws {
        try server.importTestTown()
        #expect(try server.get("/v1/base-map/any/0/0/0.png").status == 200)

        let paths = [
            "20/0/0.png", "-1/0/0.png", "64/0/0.png", "0/1/0.png", "0/0/-1.png", "0/0/0", "0/0/0.jpg", "0/0/0@3x.png",
            "0/0/.png", "0/x/0.png", "0/0/99999999999999999999.png", "17/0/0.png",
        ]
        for path in paths {
            #expect(try server.get("/v1/base-map/any/\(path)").fault == "404 not_found", "\(path)")
        }
    }

    @Test func withNoLocalMapThereIsNoBaseMap() throws {
        #expect(try server.publicSettings["base_map"]?["south_west"] == nil)
        #expect(try server.get("/v1/base-map/any/0/0/0.png").fault == "404 not_found")
    }

    @Test(arguments: [
        ["hide_local_map": true] as JSONValue,
        ["map_tiles": "https://maps.example.org/{z}/{x}/{y}.png", "map_credit": "Example"],
    ])
    func anAdminsChoiceOfAnotherOrNoneOutranksTheLocalMap(settings: JSONValue) throws {
        try server.person(.admin).configure(settings)

        try server.importTestTown()

        #expect(try server.publicSettings["base_map"]?["south_west"] == nil)
        #expect(try server.get("/v1/base-map/any/0/0/0.png").fault == "404 not_found")
    }

    @Test func theLogAndTheMetricsNameNoTile() throws {
        try server.importTestTown()

        try server.get(path(of: parkTile))

        for text in [server.shared.log.withLock { $0 }, try server.client(.admin)("GET /metrics").text] {
            #expect(text.contains("/v1/base-map/{edition}/{zoom}/{column}/{file}"))
            #expect(!text.contains("\(parkTile.column)/\(parkTile.row)"))
        }
    }

    /// Fills in the address that the public site is given.
    private func path(of tile: MapTile, density: String = "") throws -> String {
        let template = try #require(try server.publicSettings["base_map"]?["tiles"]?.text)
        return "/" + template.replacing("{z}/{x}/{y}{r}", with: "\(tile.zoom)/\(tile.column)/\(tile.row)\(density)")
    }
}

extension TestServer {
    func importTestTown() throws {
        try site.maps.importExtract(atPath: TestTown.extractPath, MapLibrary.ImportRequest(name: "alderwick.osm.pbf"))
    }
}
