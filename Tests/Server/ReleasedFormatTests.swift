import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsJournal
import HereaboutsKit
import HereaboutsMotion
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsWire
import Testing

/// `StorageTests` and `NotebookTests` have the SDK's state and notebook.
@Suite struct ReleasedFormatTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch()
        try FileManager.default.createDirectory(at: scratch["old"], withIntermediateDirectories: true)
        try FileManager.default.copyItem(at: Self.file("database-1.sqlite"), to: scratch["old/hereabouts.sqlite"])
    }

    private static func file(_ name: String) -> URL {
        URL(fileURLWithPath: Checkout.path("Tests/Fixtures/released/" + name))
    }
    private static func json(_ name: String) throws -> JSONValue { try JSONValue(Data(contentsOf: file(name))) }

    /// What the old export has that this one lacks. A later release may add members. The base map that 0.1.0 chose for
    /// every site is dropped on purpose.
    private func losses(in folder: String) throws -> [JSONValue] {
        let lines = { (text: String) in try text.split(separator: "\n").dropFirst().map { try JSONValue(Data($0.utf8)) }
        }
        let now = try lines(scratch.hereabouts("export --data \(folder)").output)
        let released = try String(contentsOf: Self.file("export-1.jsonl"), encoding: .utf8)
        return try lines(released.replacing("https://tile.openstreetmap.org/{z}/{x}/{y}.png", with: "")).filter { old in
            !now.contains { $0.covers(old) }
        }
    }

    @Test(arguments: Postgres.url == nil ? [false] : [false, true]) func aDatabaseOfSchema1OpensWholeAndWorks(
        isMoved: Bool
    ) throws {
        #expect(try losses(in: "old") == [])
        var database = try Database(folder: scratch["old"].path)
        if isMoved {
            let target = try scratch.database(onPostgres: true)
            _ = try database.copy(to: target)
            database = target
        }
        let server = try TestServer(on: database) { $0.runsOutbox = false }
        server.pass(seconds: 10)
        #expect(
            try server.get(Coordinate.home.tilePath).json["stories"]?.covers(
                Self.json("tile-1.json")["stories"] ?? .null) == true)
        let desk = try server.signedIn(
            by: server.stranger.editor(
                "POST /session", ["email": "admin@example.org", "password": TestServer.password]))
        #expect(
            try desk("GET /v1/stories/lunch/funnel").json.read("accepted") == "1"
                && desk.editor("GET /imports").ids("imports").count == 3)
        #expect(try desk.editor("POST /changes/2/undo").status == 200 && desk.story("hall").read("title") == "Hall")
    }

    @Test func aDatabaseOfSchema1GainsTheSafeguardsOfSchema2() throws {
        try scratch.write("hall.csv", "id,title,lat,lon,category\nhall,Hall,39.95,-75.16,Crime")
        let upgrade = try scratch.hereabouts("import hall.csv --publish --data old")
        #expect(upgrade.errors.contains("time zone"))

        let database = try Database(folder: scratch["old"].path)
        #expect(try database.read { try $0.number("SELECT COUNT(*) FROM migrations") } == 2)
        let server = try TestServer(on: database) { $0.runsOutbox = false }
        #expect(try server.get("/reader/site.json").json.read("map_tiles") == "")
        #expect(try server.client(.read).story("hall").read("status") == "draft")
    }

    /// It fails if a released migration is edited.
    @Test func anUpgradedDatabaseHasTheTablesOfANewOne() throws {
        let schemas = try ["old", "new"].map { folder in
            try Database(folder: scratch[folder].path).read {
                try $0.rows("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY name") { $0.text(0) }
            }
        }
        #expect(schemas[0] == schemas[1] && schemas[0].count > 30)
    }

    @Test func anExportOfFormat1IsImportedWhole() throws {
        #expect(try scratch.hereabouts("import \(Self.file("export-1.jsonl").path) --data new").status == 0)
        // A deal that has ended since is no longer due.
        #expect(try losses(in: "new").map { $0.read("table row.story_id") } == ["deals later"])
    }

    @Test func aTileAConfigAndAPushOfFormat1AreRead() throws {
        let tile = try Self.json("tile-1.json")
        #expect(try TilePage(tile).stories.json.covers(tile["stories"] ?? .null))
        #expect(try PublisherConfig(Self.json("config-1.json")).applied(to: Settings()).policy.dailyCap == 3)
        #expect(
            try JSONValue(Data(DealPush(payload: Self.json("push-1.json")).payload)).covers(Self.json("push-1.json")))
    }

    @MainActor @Test func aJournalAndAMotionHistoryOfFormat1Open() throws {
        let entries = try Journal(contentsOf: Self.file("journal-1.json")).entries()
        #expect(entries.map { $0.name ?? $0.mode?.rawValue ?? "visit" } == ["Home", "running", "visit"])
        let motion = try AccelerometerMotion(file: Self.file("motion-1.json"))
        let (steps, activities) = (
            try motion.steps(from: .noon, to: .noon + 30),
            try motion.activities(from: .noon, to: .noon + 30)
        )
        #expect(steps.count == 34 && activities.map(\.name) == ["walking", "stationary"])
    }

    @Test(arguments: ["backup copy.sqlite", "import hall.csv --dry-run"])
    func aCommandThatOnlyReadsLeavesSchema1ForItsRelease(words: String) throws {
        try scratch.write("hall.csv", "id,title,lat,lon\nhall,Hall,39.95,-75.16")
        #expect(try scratch.hereabouts("\(words) --data old").status == 0)
        #expect(try !Database(folder: scratch["old"].path, migrating: false).hasCurrentSchema)
    }

    @Test func anUpgradedFileCanGiveSpaceBack() throws {
        _ = try scratch.hereabouts("keys list --data old")
        let incremental = 2
        #expect(try Database(folder: scratch["old"].path).read { try $0.number("PRAGMA auto_vacuum") } == incremental)
    }

    @Test func anUpgradeFindsWhatEditorsDidBeforeIt() throws {
        try Database(folder: scratch["old"].path, migrating: false).write { old in
            // An admin took a word out of a story that a key had made, and then made another a draft and edited that.
            for (revision, id) in [(12, "park"), (13, "bell"), (14, "bell")] {
                try old.execute("INSERT INTO changes VALUES (?, 0, 'admin', 'edit', 'Edited \"it\"', NULL)", revision)
                try old.execute(
                    "INSERT INTO history SELECT id, ?, status, batch, owner, source, document, baseline FROM stories WHERE id = ?",
                    revision, id)
                try old.execute("UPDATE stories SET version = ? WHERE id = ?", revision, id)
                if id == "bell" { try old.execute("UPDATE stories SET status = 'draft' WHERE id = 'bell'") }
            }
            try old.execute("UPDATE stories SET document = REPLACE(document, 'Open late', 'Open') WHERE id = 'park'")
            try old.execute("UPDATE deals SET shop = 'removed' WHERE story_id = 'lunch'")
            try old.execute("UPDATE site SET revision = 14")
        }
        let server = try TestServer(on: Database(folder: scratch["old"].path)) { $0.runsOutbox = false }
        let desk = try server.person(.editor)

        let overwrite = try desk.story("park") + ["blurb": "Open late.", "version": JSONValue.null]
        #expect(try server.client(.publish)("PUT /v1/stories/park", overwrite, headers: ["If-Match: *"]).status == 409)
        try #require(try desk.undo("14").status == 200)
        try desk.bring(["a.csv": "id,title,lat,lon\nbell,Liberty Bell,39.9496,-75.1503"], ["publish": true])
        #expect(try desk.story("bell").read("status") == "draft")
        #expect(try desk.story("lunch").read("status") == "withdrawn")
    }
}

extension JSONValue {
    /// Whether it has all that another has, with numbers alike but for rounding.
    fileprivate func covers(_ old: JSONValue) -> Bool {
        switch (self, old) {
        case (.object(let new), .object(let old)): old.allSatisfy { (new[$0] ?? .null).covers($1) }
        case (.array(let new), .array(let old)): new.elementsEqual(old) { $0.covers($1) }
        case (.number(let new), .number(let old)): abs(new - old) < 1e-6
        default: self == old
        }
    }
}
