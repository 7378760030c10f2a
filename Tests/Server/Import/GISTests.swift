import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsTesting
import Testing

/// Files that go through GDAL. GDAL itself writes them, in a projection, from known places.
@Suite struct GISTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
    }

    @discardableResult
    private func shell(_ line: String) throws -> String {
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = ["-c", "cd \"$0\" && (\(line)) >output 2>&1", scratch.url.path]
        try process.run()
        process.waitUntilExit()
        return try scratch.read("output")
    }

    @Test(
        arguments: [
            ("ESRI Shapefile", "EPSG:2272", 1), ("ESRI Shapefile", "EPSG:4326", 2), ("GPKG", "EPSG:32618", 3),
            ("GeoJSON", "EPSG:3857", 4),
        ] as [(String, String, UInt64)])
    func placesComeBackWhereTheyWere(driver: String, system: String, seed: UInt64) throws {
        var dice = Dice(seed: seed)
        let points = (0..<8).map { _ in Coordinate.at(Double(dice.pick(-9000...9000)), Double(dice.pick(-9000...9000)))
        }
        let rows = points.enumerated().map { "Café \($0),\($1.longitude),\($1.latitude)\n" }
        try scratch.write("in.csv", "name,x,y\n" + rows.joined())
        let name = ["ESRI Shapefile": "out.shp.zip", "GPKG": "out.gpkg"][driver] ?? "out.geojson"
        try shell(
            "ogr2ogr -f '\(driver)' -s_srs EPSG:4326 -t_srs \(system) -oo X_POSSIBLE_NAMES=x -oo Y_POSSIBLE_NAMES=y -select name \(name) in.csv"
        )

        let reading = try Reading(Data(contentsOf: scratch[name]))

        #expect(reading.stories.map(\.title) == points.indices.map { "Café \($0)" })
        #expect(zip(reading.points, points).count { $0.distance(to: $1) < 0.5 } == points.count)
    }

    @Test(arguments: [
        "name,the_geom\nA,0101000020E61000000AD7A3703DCA52C09A99999999F94340",
        "name,geom\nA,SRID=3857;POINT(-8366772.93 4858679.07)",
        #"name,geometry\#nA,"{""type"":""Point"",""coordinates"":[-75.16,39.95]}""#,
        #"{"spatialReference":{"wkid":102100},"features":[{"attributes":{"name":"A"},"geometry":{"x":-8366772.93,"y":4858679.07}}]}"#,
    ])
    func aPositionThatStatesItsSystemIsPlaced(file: String) throws {
        #expect(try Reading(file).isHome)
    }

    @Test func aProjectionThatIsNotStatedIsAskedFor() throws {
        let sheet = "name,X_COORD,Y_COORD\nA,-8366772.93,4858679.07"
        #expect(try Reading(sheet).problems.joined().contains("--crs"))
        #expect(try Reading(sheet) { $0.coordinateSystem = "EPSG:3857" }.isHome)
    }

    @Test func aFileCannotNameAnotherFileOrDriver() throws {
        #expect(ImportOptions.coordinateSystem(named: scratch["grid"].path) == nil)
        let parts = { (shp: String, prj: String) in Sample.zip(["a.shp": shp, "a.shx": "", "a.dbf": "", "a.prj": prj]) }
        expectError("refers to other files") {
            try Reading(parts("", #"PROJCS["a",EXTENSION["PROJ4","+nadgrids=grid"]]"#))
        }
        try scratch.write("other.csv", "name,x,y\nA,-75.16,39.95")
        let redirection =
            "<OGRVRTDataSource><OGRVRTLayer name=\"other\"><SrcDataSource>\(scratch["other.csv"].path)</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
        expectError("GDAL could not read it") { try Reading(parts(redirection, "")) }
    }

    @Test func withoutGDALTheMessageSaysWhatToInstall() throws {
        try scratch.write("a.gpkg", "SQLite format 3")
        let program = Bundle.main.bundleURL.appendingPathComponent("hereabouts").path
        #expect(try shell("PATH=/nowhere '\(program)' import a.gpkg --dry-run").contains("apt install gdal-bin"))
    }
}
