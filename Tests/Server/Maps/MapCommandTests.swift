import Foundation
import HereaboutsMaps
import HereaboutsService
import HereaboutsStore
import HereaboutsText
import Testing

/// The commands `map`, `geocode` and `locate`, and what the other commands do with a map.
@Suite struct MapCommandTests {
    private let folder: Scratch

    init() throws {
        folder = try Scratch()
        try GridExtract().write(in: folder)
    }

    /// Runs a command on the data folder `data`, which does not exist at first.
    @discardableResult
    private func run(_ words: String) throws -> Outcome { try folder.hereabouts(words + " --data data") }

    private func importMap() throws {
        let outcome = try run("map import town.osm.pbf")
        try #require(outcome.status == 0, "\(outcome.errors)")
    }

    private func mapFiles() throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: folder["data"].path).filter { $0.contains("map-") }
    }

    private func rows(of outcome: Outcome) throws -> [JSONValue] { try #require(outcome.json["rows"]?.elements) }

    @Test func geocodeAnswersEveryRowInOrderAndStoresNothing() throws {
        try importMap()
        try folder.write("a.csv", "id,address\n1,10 Alder St\n2,\n,\n4,a,stray,comma\n5,Heron Park\n")
        let before = try Data(contentsOf: folder["data/hereabouts.sqlite"])

        let outcome = try run("geocode a.csv --json")

        let rows = try rows(of: outcome)
        #expect(rows.map { $0.read("row") } == ["2", "3", "4", "5", "6"])
        #expect(rows.map { $0.all("places.name").first } == ["10 Alder Street", nil, nil, nil, "Heron Park"])
        guard case .object(let place)? = rows[0]["places"]?.elements?.first else { return }
        #expect(Set(place.keys) == ["name", "lat", "lon", "radius", "confidence", "sure", "quote"])
        #expect(outcome.errors.contains("a.csv, row 5"))
        #expect(try Data(contentsOf: folder["data/hereabouts.sqlite"]) == before)
    }

    @Test func locateQuotesTheSentenceAndCreditsOpenStreetMap() throws {
        try importMap()
        let posts: [JSONValue] = [
            ["id": "a", "title": "Fair", "content": "<p>It was sunny.</p><p>The fair was held in Heron Park.</p>"],
            ["id": "b"], ["id": "c", "title": "Budget", "content": "The vote was close."],
        ]
        try folder.write("posts.json", posts.json.serialized)

        let rows = try rows(of: run("locate posts.json --json"))
        let text = try run("locate posts.json").output

        #expect(rows.map { $0.read("places.quote") } == ["The fair was held in Heron Park.", "", ""])
        #expect(text.contains("Heron Park"))
        #expect(text.contains("© OpenStreetMap contributors"))
    }

    @Test func withNoMapACommandSaysHowToImportOneAndMakesNoFolder() throws {
        try folder.write("a.csv", "id,address\n1,10 Alder St\n")

        let outcome = try run("geocode a.csv")

        #expect(outcome.status == 1)
        #expect(outcome.errors.contains("hereabouts map import"))
        #expect(!FileManager.default.fileExists(atPath: folder["data"].path))
    }

    @Test func aSmallerExtractNeedsTheFlagAndOnlyOneMapIsKept() throws {
        try importMap()
        try GridExtract(streetCount: 5).write("small.osm.pbf", in: folder)

        let refused = try run("map import small.osm.pbf")
        #expect(refused.status == 1)
        #expect(refused.errors.contains("--allow-smaller"))
        #expect(try run("map status --json").json.read("streets") == "12")

        #expect(try run("map import small.osm.pbf --allow-smaller --json").json.read("streets") == "5")
        #expect(try mapFiles().count == 1)

        try run("map remove")
        #expect(try mapFiles() == [])
    }

    @Test func aDamagedMapFileCanBeReplaced() throws {
        try importMap()
        try folder.write("data/" + #require(mapFiles().first), "not a map")
        try #require(run("map status").status == 1)

        try importMap()

        #expect(try run("map status").status == 0)
    }

    @Test func aRestoreKeepsTheMapInUse() throws {
        try importMap()
        try run("backup old.sqlite")
        try GridExtract(streetCount: 8).write("new.osm.pbf", in: folder)
        try run("map import new.osm.pbf")

        try #require(run("restore old.sqlite").status == 0)

        #expect(try run("map status --json").json.read("name") == "new.osm.pbf")
    }

    @Test func anExactRestoreOfAnEarlierBackupKeepsTheMapsCredit() throws {
        try folder.write("a.csv", "title,lat,lon\nPier,39.95,-75.16\n")
        try run("import a.csv")
        try run("backup old.sqlite")
        try importMap()

        try #require(run("restore old.sqlite --exact").status == 0)

        let settings = try Database(folder: folder["data"].path).read { try $0.site.settings() }
        #expect(settings.geocoderCredit != nil)
        #expect(settings.geocoder == .map)
    }

    @Test(.enabled(if: Postgres.url != nil, "needs scripts/with-postgres"))
    func aMapMovesToPostgresWhereEveryNodeSeesItsReplacement() throws {
        try importMap()
        try #require(run("move \(folder.postgresURL)").status == 0)
        let first = MapLibrary(database: try folder.database(onPostgres: true), observers: .all)
        let second = MapLibrary(database: try folder.database(onPostgres: true), observers: .all)
        #expect(try second.current()?.map.summary.streetCount == 12)

        let path = try GridExtract(streetCount: 8).write("new.osm.pbf", in: folder)
        try first.importExtract(atPath: path, MapLibrary.ImportRequest(name: "new.osm.pbf"))

        #expect(try second.current()?.map.streets().count == 8)
        let ownerCount = "SELECT COUNT(DISTINCT owner) FROM map_parts"
        #expect(try folder.database(onPostgres: true).read { try $0.fetchInt(ownerCount) } == 1)
    }
}
