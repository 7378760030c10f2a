import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import Testing

@Suite struct TransferTests {
    @Test func aRevocationTravelsInAnExport() throws {
        let scratch = try Scratch()
        let id = try scratch.hereabouts("keys create desk --data a").output.split(separator: "_")[1]
        for words in ["keys revoke \(id) --data a", "export new --data a", "import new --data b"] {
            #expect(try scratch.hereabouts(words).status == 0)
        }
        #expect(try scratch.hereabouts("export --data b").output.contains("\"revoked\""))
    }

    @Test func anImportListsBadRowsAndASecondRunChangesNothing() throws {
        let server = try TestServer()
        let scratch = server.scratch
        try scratch.write(
            "a.csv",
            "My places\nid,title,lat,lon,radius\na,One,39.95,-75.16\n,Two,39.951,-75.16\nb,Far,99,0\nc,Blank,,\na,Again,1,1\nd,Wide,1,1,60000\ne,Long,1,1,1,1"
        )
        try scratch.write(
            "b.geojson",
            #"{"features":[{"geometry":{"type":"Polygon","coordinates":[[[0,0],[0.01,0],[0.01,0.01],[0,0.01]]]}}]}"#)
        let dry = try scratch.hereabouts("import a.csv b.geojson --dry-run --json --data none").json
        #expect(
            dry["problems"]?.elements?.map { $0["row"]?.text } == ["5", "6", "7", "8", "9"]
                && dry["places"]?.elements?.count == 3)
        #expect(
            try scratch.hereabouts("import a.csv --strict --data none").status == 1
                && !FileManager.default.fileExists(atPath: scratch["none"].path))

        #expect(
            try scratch.hereabouts("import a.csv b.geojson").output.contains(
                "5 new, 0 changed, 0 unchanged.\nThe new ones are drafts"))
        #expect(try scratch.hereabouts("import a.csv b.geojson --publish").output.contains("0 new, 3 changed"))
        #expect(try eventually { try server.get(Coordinate.home.nearestPath).ids("places").count == 3 })
        let before = try server.client(.read)("GET /v1/stories").text
        #expect(try scratch.hereabouts("import b.geojson a.csv").output.contains("0 new, 0 changed, 5 unchanged"))
        #expect(try server.client(.read)("GET /v1/stories").text == before)
    }

    @Test func anImportNeverLiftsAnEmbargoOrUndoesAWithdrawal() throws {
        let server = try TestServer([.at(0)])
        try server.client(.publish)("POST /v1/stories/a/withdraw")
        try server.scratch.write(
            "a.csv",
            "id,story,lat,lon,start,radius\na,,1,1\n1,typo,1,1,2030-01-O1\n2,typo,1,1\n3,ok,1,1\n4,ok,1,1,2030-01-01\n5,ok,1,1,,60000"
        )
        try server.scratch.write(
            "b.json", #"[{"properties":{"start":{"$date":"2030"}},"geometry":{"type":"Point","coordinates":[1,1]}}]"#)
        let problems = try server.scratch.hereabouts("import a.csv b.json --publish --json --time-zone UTC").json[
            "problems"]?.elements
        // Row 2 is kept apart from the withdrawn story that has its id, and is held too.
        #expect(problems?.map { $0["row"]?.text } == ["2", "2", "3", "4", "6", "7", "1"])
        try server.site.refresh()
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["3"])
    }

    @Test func anExportAndABackupEachBringEverythingBack() throws {
        let server = try TestServer(Story.scattered(20, within: 9000))
        let (scratch, admin) = (server.scratch, try server.client(.admin))
        try admin(
            "POST /v1/stories",
            raw:
                #"{"title":"=Draft\n\"😀\"","hours":["Fri 22:00-02:00"],"places":[{"polygons":[[[[0,0],[0.1,0],[0,0.1]]]]}]}"#
        )
        try admin("PUT /v1/config?version=0", raw: #"{"policy":{"daily_cap":null}}"#)
        for words in ["export all.jsonl", "import all.jsonl --data copy --publish", "backup monday.sqlite"] {
            #expect(try scratch.hereabouts(words).status == 0)
        }
        try FileManager.default.createDirectory(at: scratch["restored"], withIntermediateDirectories: true)
        try FileManager.default.moveItem(at: scratch["monday.sqlite"], to: scratch["restored/hereabouts.sqlite"])
        let export = try scratch.read("all.jsonl")
        #expect(
            export.split(separator: "\n").count == 25 && export.contains("\"daily_cap\":null")
                && export.contains("\"draft\""))
        for folder in ["copy", "restored"] {
            #expect(try scratch.hereabouts("export", environment: ["HEREABOUTS_DATA": folder]).output == export)
        }

        try scratch.write("cut.jsonl", export.split(separator: "\n").prefix(10).joined(separator: "\n"))
        #expect(
            try scratch.hereabouts("import cut.jsonl --data cut").errors.contains(
                "cut.jsonl, row 10: the export is cut short"))
        #expect(try scratch.hereabouts("backup hereabouts-data/hereabouts.sqlite").status == 1)
        #expect(try scratch.hereabouts("export --data typo").errors.contains("no database here"))
    }

    @Test func staticTilesAreTheServersAndLoseWhatIsWithdrawn() throws {
        let server = try TestServer([.at(0), .at(50_000, id: "b")])
        let (scratch, paths) = (
            server.scratch, [Coordinate.home.tilePath, Coordinate.at(50_000).tilePath, "/v1/config.json"]
        )
        try scratch.write("site/v1/notes.txt", "mine")
        #expect(try scratch.hereabouts("tiles site").output.contains("2 places"))
        for path in paths { #expect(try scratch.read("site" + path) == server.get(path).text) }
        try server.client(.publish)("POST /v1/stories/b/withdraw")
        _ = try scratch.hereabouts("tiles site")
        #expect(
            (paths + ["/v1/notes.txt"]).map { (try? scratch.read("site" + $0)) != nil } == [true, false, true, true])
    }

    @Test func aFolderThatIsTypedOutranksADatabaseInTheEnvironment() throws {
        let (scratch, live) = (try Scratch(), ["HEREABOUTS_DATABASE_URL": "postgres:///live?host=/nowhere"])
        #expect(try scratch.hereabouts("keys create trial --data trial", environment: live).status == 0)
        #expect(
            try scratch.hereabouts("keys list --data trial --database postgres:///live").errors.contains("not both"))
    }

    @Test func aNewerOrBrokenDatabaseIsNamedAndLeftAlone() throws {
        let scratch = try Scratch()
        _ = try Database(folder: scratch["newer"].path).write { try $0.execute("INSERT INTO migrations VALUES (99)") }
        expectError("hereabouts.sqlite: it has schema 99") { try Database(folder: scratch["newer"].path) }
        try scratch.write("broken/hereabouts.sqlite", "This is no database, though it is long enough to be one.")
        expectError("hereabouts.sqlite: file is not a database") { try Database(folder: scratch["broken"].path) }
        #expect(try scratch.read("broken/hereabouts.sqlite").hasPrefix("This is"))
    }
}
