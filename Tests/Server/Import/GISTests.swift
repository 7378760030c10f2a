import Foundation
import HereaboutsGeo
import HereaboutsImport
import HereaboutsTesting
import Testing

/// Files that are read through GDAL, which must be installed.
@Suite struct GISTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
    }

    /// Runs a command in the scratch folder, and returns all that it printed.
    @discardableResult
    private func shell(_ command: String) throws -> String {
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/bin/sh")
        process.arguments = ["-c", "cd \"$0\" && (\(command)) >output 2>&1", scratch.url.path]
        try process.run()
        process.waitUntilExit()
        return try scratch.read("output")
    }

    /// Has GDAL itself write a file of points, named "Café 0", "Café 1" and so on.
    private func gisFile(of points: [Coordinate], named name: String, driver: String, system: String) throws -> Data {
        let rows = points.enumerated().map { number, point in "Café \(number),\(point.longitude),\(point.latitude)\n" }
        try scratch.write("in.csv", "name,x,y\n" + rows.joined())
        try shell(
            """
            ogr2ogr -f '\(driver)' -s_srs EPSG:4326 -t_srs \(system) \
            -oo X_POSSIBLE_NAMES=x -oo Y_POSSIBLE_NAMES=y -select name \(name) in.csv
            """)
        return try Data(contentsOf: scratch[name])
    }

    /// A zipped Shapefile whose other parts are empty.
    private func shapefile(shp: String = "", prj: String = "") -> Data {
        Sample.zip(["a.shp": shp, "a.shx": "", "a.dbf": "", "a.prj": prj])
    }

    // MARK: Converting

    @Test(
        arguments: [
            ("out.shp.zip", "ESRI Shapefile", "EPSG:2272", 1),
            ("out.shp.zip", "ESRI Shapefile", "EPSG:4326", 2),
            ("out.gpkg", "GPKG", "EPSG:32618", 3),
            ("out.geojson", "GeoJSON", "EPSG:3857", 4),
        ] as [(String, String, String, UInt64)])
    func placesComeBackWhereTheyWere(name: String, driver: String, system: String, seed: UInt64) throws {
        var dice = Dice(seed: seed)
        let points = (0..<8).map { _ in
            let metersEast = Double(dice.pick(-9000...9000))
            let metersNorth = Double(dice.pick(-9000...9000))
            return Coordinate.at(metersEast, metersNorth)
        }

        let reading = try Reading(gisFile(of: points, named: name, driver: driver, system: system))

        #expect(reading.stories.map(\.title) == points.indices.map { "Café \($0)" })
        #expect(reading.points.count == points.count)
        for (read, written) in zip(reading.points, points) {
            #expect(read.distance(to: written) < 0.5)
        }
    }

    @Test(arguments: [
        "name,the_geom\nA,0101000020E61000000AD7A3703DCA52C09A99999999F94340",
        "name,geom\nA,SRID=3857;POINT(-8366772.93 4858679.07)",
        #"name,geometry\#nA,"{""type"":""Point"",""coordinates"":[-75.16,39.95]}""#,
        """
        {"spatialReference":{"wkid":102100},\
        "features":[{"attributes":{"name":"A"},"geometry":{"x":-8366772.93,"y":4858679.07}}]}
        """,
    ])
    func aPositionThatStatesItsSystemIsPlaced(file: String) throws {
        try Reading(file).expectOnePlaceAtHome()
    }

    private static let sheetInWebMercator = "name,X_COORD,Y_COORD\nA,-8366772.93,4858679.07"

    @Test func aSystemThatIsNotStatedIsAskedFor() throws {
        #expect(try Reading(Self.sheetInWebMercator).problemText.contains("--crs"))
    }

    @Test func aSystemThatIsNotStatedCanBeChosen() throws {
        try Reading(Self.sheetInWebMercator) { $0.coordinateSystem = "EPSG:3857" }.expectOnePlaceAtHome()
    }

    @Test func withoutGDALTheMessageSaysWhatToInstall() throws {
        try scratch.write("a.gpkg", "SQLite format 3")
        let program = Bundle.main.bundleURL.appendingPathComponent("hereabouts").path

        let output = try shell("PATH=/nowhere '\(program)' import a.gpkg --dry-run")

        #expect(output.contains("apt install gdal-bin"))
    }

    // MARK: Keeping GDAL from other files

    @Test func aPathIsNotAcceptedAsACoordinateSystem() {
        #expect(ImportOptions.coordinateSystem(named: scratch["grid"].path) == nil)
    }

    @Test func aProjectionThatNamesAGridFileIsRefused() {
        let file = shapefile(prj: #"PROJCS["a",EXTENSION["PROJ4","+nadgrids=grid"]]"#)

        expectError("refers to other files") { try Reading(file) }
    }

    @Test func aShapefileCannotRedirectGDALToAnotherFile() throws {
        try scratch.write("other.csv", "name,x,y\nA,-75.16,39.95")
        let redirection = """
            <OGRVRTDataSource><OGRVRTLayer name="other">\
            <SrcDataSource>\(scratch["other.csv"].path)</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>
            """

        expectError("GDAL could not read it") { try Reading(shapefile(shp: redirection)) }
    }
}
