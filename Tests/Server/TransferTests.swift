import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import Testing

/// The commands that move data into and out of a database: `import`, `export`, `backup` and `tiles`.
@Suite struct TransferTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
    }

    // MARK: Import

    @Test func aDryRunListsTheBadRowsAndTheGoodPlaces() throws {
        try writeFilesWithBadRows()

        let report = try scratch.hereabouts("import a.csv b.geojson --dry-run --json --data none").json

        #expect(report.all("problems.row") == ["5", "6", "7", "8", "9"])
        #expect(report["places"]?.elements?.count == 3)
        #expect(!exists("none"))
    }

    @Test func aStrictImportOfBadRowsFailsAndMakesNoDatabase() throws {
        try writeFilesWithBadRows()

        #expect(try scratch.hereabouts("import a.csv --strict --data none").status == 1)
        #expect(!exists("none"))
    }

    @Test func anImportMakesDraftsUntilToldToPublishAndARepeatChangesNothing() throws {
        let server = try TestServer(in: scratch)
        try writeFilesWithBadRows()

        let first = try scratch.hereabouts("import a.csv b.geojson")
        #expect(first.output.contains("5 new, 0 changed, 0 unchanged.\nThe new ones are drafts"))

        let publishing = try scratch.hereabouts("import a.csv b.geojson --publish")
        #expect(publishing.output.contains("0 new, 3 changed"))
        #expect(try eventually { try server.get(Coordinate.home.nearestPath).ids("places").count == 3 })

        let reader = try server.client(.read)
        let storiesBefore = try reader("GET /v1/stories").text
        let repeated = try scratch.hereabouts("import b.geojson a.csv")
        #expect(repeated.output.contains("0 new, 0 changed, 5 unchanged"))
        #expect(try reader("GET /v1/stories").text == storiesBefore)
    }

    @Test func anImportNeverLiftsAnEmbargoOrUndoesAWithdrawal() throws {
        let server = try TestServer([.at(0)], in: scratch)
        try server.client(.publish)("POST /v1/stories/a/withdraw")
        // Row 2 has the withdrawn story's id. Row 3's start has the letter O for a zero, and row 4 is of the same story.
        let csv = """
            id,story,lat,lon,start,radius
            a,,1,1
            1,typo,1,1,2030-01-O1
            2,typo,1,1
            3,ok,1,1
            4,ok,1,1,2030-01-01
            5,ok,1,1,,60000
            """
        let unreadableStart =
            #"[{"properties":{"start":{"$date":"2030"}},"geometry":{"type":"Point","coordinates":[1,1]}}]"#
        try scratch.write("a.csv", csv)
        try scratch.write("b.json", unreadableStart)

        let report = try scratch.hereabouts("import a.csv b.json --publish --json --time-zone UTC").json

        // Row 2 is listed twice: it is kept apart from the withdrawn story, and it is held. Row 1 is that of b.json.
        #expect(report.all("problems.row") == ["2", "2", "3", "4", "6", "7", "1"])
        try server.site.refresh()
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["3"])
    }

    // MARK: Export and backup

    @Test func aRevocationTravelsInAnExport() throws {
        let key = try scratch.hereabouts("keys create desk --data original").output
        // A key is a prefix, an id and a secret, joined by underscores.
        let keyID = try #require(key.split(separator: "_").dropFirst().first)
        try expectSuccess("keys revoke \(keyID) --data original")

        try expectSuccess("export all.jsonl --data original")
        try expectSuccess("import all.jsonl --data copy")

        #expect(try scratch.hereabouts("export --data copy").output.contains("\"revoked\""))
    }

    @Test func anExportAndABackupEachBringEverythingBack() throws {
        let server = try TestServer(Story.scattered(20, within: 9000), in: scratch)
        let admin = try server.client(.admin)
        let awkwardDraft = #"""
            {"title":"=Draft\n\"😀\"","hours":["Fri 22:00-02:00"],"places":[{"polygons":[[[[0,0],[0.1,0],[0,0.1]]]]}]}
            """#
        try admin("POST /v1/stories", raw: awkwardDraft)
        try admin("PUT /v1/config?version=0", raw: #"{"policy":{"daily_cap":null}}"#)

        try expectSuccess("export all.jsonl")
        let export = try scratch.read("all.jsonl")
        #expect(export.split(separator: "\n").count == 25)
        #expect(export.contains("\"daily_cap\":null"))
        #expect(export.contains("\"draft\""))

        try expectSuccess("import all.jsonl --data imported --publish")
        #expect(try exportOfFolder("imported") == export)

        try expectSuccess("backup monday.sqlite")
        try FileManager.default.createDirectory(at: scratch["restored"], withIntermediateDirectories: true)
        try FileManager.default.moveItem(at: scratch["monday.sqlite"], to: scratch["restored/hereabouts.sqlite"])
        #expect(try exportOfFolder("restored") == export)
    }

    @Test func anExportThatIsCutShortIsRefused() throws {
        _ = try TestServer(Story.scattered(20, within: 9000), in: scratch)
        let lines = try scratch.hereabouts("export").output.split(separator: "\n")
        try scratch.write("cut.jsonl", lines.prefix(10).joined(separator: "\n"))

        let outcome = try scratch.hereabouts("import cut.jsonl --data copy")

        #expect(outcome.errors.contains("cut.jsonl, row 10: the export is cut short"))
    }

    @Test func aBackupDoesNotOverwriteItsOwnDatabase() throws {
        _ = try scratch.database()
        #expect(try scratch.hereabouts("backup hereabouts-data/hereabouts.sqlite").status == 1)
    }

    @Test func anExportOfAFolderWithNoDatabaseSaysSo() throws {
        #expect(try scratch.hereabouts("export --data typo").errors.contains("no database here"))
    }

    // MARK: Static tiles

    @Test func staticTilesAreTheServersAndLoseWhatIsWithdrawn() throws {
        let server = try TestServer([.at(0), .at(50_000, id: "far")], in: scratch)
        let homeTile = Coordinate.home.tilePath
        let farTile = Coordinate.at(50_000).tilePath
        try scratch.write("site/v1/notes.txt", "mine")

        #expect(try scratch.hereabouts("tiles site").output.contains("2 places"))
        for path in [homeTile, farTile, "/v1/config.json"] {
            #expect(try scratch.read("site" + path) == server.get(path).text)
        }

        try server.client(.publish)("POST /v1/stories/far/withdraw")
        try expectSuccess("tiles site")
        #expect(!exists("site" + farTile))
        #expect(exists("site" + homeTile))
        #expect(exists("site/v1/config.json"))
        #expect(exists("site/v1/notes.txt"), "a file that the command did not write is left alone")
    }

    // MARK: Opening a database

    @Test func aFolderThatIsTypedOutranksADatabaseInTheEnvironment() throws {
        let environment = ["HEREABOUTS_DATABASE_URL": "postgres:///live?host=/nowhere"]
        #expect(try scratch.hereabouts("keys create trial --data trial", environment: environment).status == 0)
    }

    @Test func aFolderAndADatabaseCannotBothBeTyped() throws {
        let outcome = try scratch.hereabouts("keys list --data trial --database postgres:///live?host=/nowhere")
        #expect(outcome.errors.contains("not both"))
    }

    @Test func aDatabaseFromANewerReleaseIsRefusedByName() throws {
        let folder = scratch["newer"].path
        _ = try Database(folder: folder).write { try $0.execute("INSERT INTO migrations (version) VALUES (99)") }

        expectError("hereabouts.sqlite: it has schema 99") { try Database(folder: folder) }
    }

    @Test func aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws {
        let contents = "This is no database, though it is long enough to be one."
        try scratch.write("broken/hereabouts.sqlite", contents)

        expectError("hereabouts.sqlite: file is not a database") { try Database(folder: scratch["broken"].path) }
        #expect(try scratch.read("broken/hereabouts.sqlite") == contents)
    }

    // MARK: Helpers

    /// Writes `a.csv`, whose rows 3 and 4 are good and whose rows 5 to 9 are bad, and `b.geojson`, with one good polygon.
    private func writeFilesWithBadRows() throws {
        let csv = """
            My places
            id,title,lat,lon,radius
            a,One,39.95,-75.16
            ,Two,39.951,-75.16
            b,Far,99,0
            c,Blank,,
            a,Again,1,1
            d,Wide,1,1,60000
            e,Long,1,1,1,1
            """
        let geoJSON = """
            {"features":[{"geometry":{"type":"Polygon","coordinates":[[[0,0],[0.01,0],[0.01,0.01],[0,0.01]]]}}]}
            """
        try scratch.write("a.csv", csv)
        try scratch.write("b.geojson", geoJSON)
    }

    private func expectSuccess(_ command: String, sourceLocation: SourceLocation = #_sourceLocation) throws {
        let outcome = try scratch.hereabouts(command)
        #expect(outcome.status == 0, "\(outcome.errors)", sourceLocation: sourceLocation)
    }

    private func exportOfFolder(_ folder: String) throws -> String {
        try scratch.hereabouts("export", environment: ["HEREABOUTS_DATA": folder]).output
    }

    private func exists(_ name: String) -> Bool { FileManager.default.fileExists(atPath: scratch[name].path) }
}
