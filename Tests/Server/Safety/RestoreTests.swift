import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

/// `hereabouts restore`, beside a running server.
@Suite struct RestoreTests {
    private let server: TestServer
    private let desk: Client
    private var scratch: Scratch { server.scratch }

    init() throws {
        server = try TestServer([.at(0) { $0.blurb = "Zelda was found" }, .at(100, id: "b"), .at(200, id: "c")])
        desk = try server.person(.admin)
        try #require(scratch.hereabouts("backup monday.sqlite").status == 0)
    }

    @Test func aRestoreReplacesTheSiteAndKeepsWhatItReplaces() throws {
        try desk("POST /v1/stories", Story.at(300, id: "new").json + ["status": "published"])

        #expect(
            try scratch.hereabouts("restore monday.sqlite --keep tuesday.sqlite").output.contains("Restored 3 stories"))
        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])

        #expect(try scratch.hereabouts("restore tuesday.sqlite --exact").status == 0)
        #expect(try server.liveTitles == ["Story a", "Story b", "Story c", "Story new"])
    }

    @Test func whatWasTakenDownSinceTheBackupStaysDown() throws {
        let leaver = try server.person(.editor)
        _ = try scratch.hereabouts("backup noon.sqlite")
        try desk.change("a") { $0.blurb = "A child was found" }
        try desk.bulk("withdraw", ["b"])
        try desk.bulk("delete", ["c"])
        try desk("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#)
        try desk.editor("DELETE /accounts/\(leaver.editor("GET /session").json.read("account.id"))")

        #expect(try scratch.hereabouts("restore noon.sqlite").status == 0)

        for text in ["Zelda", "Story b", "Story c"] { #expect(try !server.shows(text), "\(text)") }
        #expect(try server.get("/v1/config.json").json.read("alerts_enabled") == "false")
        #expect(try leaver.editor("GET /stories").status == 401)
    }

    @Test func anExactRestoreUndoesAMistakenDeletion() throws {
        try desk.bulk("delete", ["a", "b", "c"])
        #expect(try scratch.hereabouts("restore monday.sqlite --exact").status == 0)
        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
    }

    @Test func aBackupOfTheFirstReleaseIsRestored() throws {
        let backup = Checkout.path("Tests/Fixtures/released/database-1.sqlite")
        let before = try Data(contentsOf: URL(fileURLWithPath: backup))
        #expect(try scratch.hereabouts("restore \(backup)").status == 0)
        #expect(try server.client(.read).story("hall").read("id") == "hall")
        #expect(try Data(contentsOf: URL(fileURLWithPath: backup)) == before)
    }

    @Test(arguments: ["missing.sqlite", "text.sqlite", "export.jsonl", "cut.sqlite"])
    func aFileThatIsNoSoundBackupIsNamedAndChangesNothing(name: String) throws {
        try scratch.write("text.sqlite", "Not a database")
        _ = try scratch.hereabouts("export export.jsonl")
        try Data(contentsOf: scratch["monday.sqlite"]).prefix(20_000).write(to: scratch["cut.sqlite"])

        let outcome = try scratch.hereabouts("restore \(name)")

        #expect(outcome.status == 1)
        #expect(outcome.errors.contains(name))
        #expect(try server.liveTitles.count == 3)
    }

    @Test func aDamagedDatabaseIsSetAsideAndReplaced() throws {
        try scratch.write("broken/hereabouts.sqlite", "This is no database, though it is long enough to be one.")
        #expect(try scratch.hereabouts("restore monday.sqlite --data broken --keep ruin.sqlite").status == 0)
        #expect(try scratch.hereabouts("export --data broken").output.contains("Story c"))
        #expect(try scratch.read("ruin.sqlite").hasPrefix("This is no"))
    }

    @Test(arguments: [true, false]) func whatARestoreHoldsBackStaysHeldThroughAnEditAndAnImport(removesPlace: Bool)
        throws
    {
        let sheet = "id,story,title,lat,lon\nschool,d,Yusuf is safe,39.95,-75.16\nhome,d,Yusuf is safe,39.951,-75.16"
        try desk.bring(["d.csv": sheet], ["publish": true])
        _ = try scratch.hereabouts("backup noon.sqlite")
        try desk.change("d") { if removesPlace { $0.places.removeLast() } else { $0.title = "A child is safe" } }
        _ = try scratch.hereabouts("restore noon.sqlite")

        try desk.change("d") { $0.priority = 2 }
        try desk.bring(["d.csv": sheet], ["publish": true])

        #expect(try desk.story("d").read("note").contains("taken out"))
        #expect(try !server.shows("Yusuf"))
    }

    @Test func theRightBackupAfterTheWrongOneWithdrawsNothing() throws {
        try desk("POST /v1/stories", Story.at(300, id: "new").json + ["status": "published"])
        try desk.change("new") { $0.title = "Reworded" }
        _ = try scratch.hereabouts("backup tuesday.sqlite")
        for name in ["monday", "tuesday"] {
            _ = try scratch.hereabouts("restore \(name).sqlite --keep before-\(name).sqlite")
        }
        #expect(try desk.story("new").read("status") == "published")
    }

    @Test func theAdminsAndTheBaseMapOfTodayStay() throws {
        try desk.configure(["map_tiles": "https://maps.example.org/{z}/{x}/{y}.png", "map_credit": "Example"])
        _ = try scratch.hereabouts("backup noon.sqlite")
        let successor = try server.person(.admin, named: "successor")
        try successor.editor("DELETE /accounts/\(desk.editor("GET /session").json.read("account.id"))")
        try successor.configure(["map_tiles": ""])

        _ = try scratch.hereabouts("restore noon.sqlite")

        #expect(try successor.editor("GET /session").json.read("account.role") == "admin")
        #expect(try server.get("/reader/site.json").json.read("map_tiles") == "")
    }

    @Test(arguments: ["", "--exact"]) func noRestoreBringsBackADeletedInstall(flag: String) throws {
        let market = try Market()
        let database = market.server.site.database
        try market.register(1)
        _ = try market.server.scratch.hereabouts("backup noon.sqlite")
        try #require(try database.write { try $0.execute("DELETE FROM installs") } == 1)

        try #require(market.server.scratch.hereabouts("restore noon.sqlite \(flag)").status == 0)

        #expect(try database.read { try $0.number("SELECT COUNT(*) FROM installs") } == 0)
    }

    @Test func aStoryThatWasHeldSinceKeepsItsNote() throws {
        try desk.bulk("add_category", ["a"], value: "Crime")
        _ = try scratch.hereabouts("restore monday.sqlite")
        #expect(try desk.story("a").read("note").contains("Crime"))
    }

    @Test func aBackupReplacesOnlyABackup() throws {
        try scratch.write("stories.csv", "id,title")
        #expect(try scratch.hereabouts("backup stories.csv").status == 1)
        #expect(try scratch.read("stories.csv") == "id,title")
        #expect(try scratch.hereabouts("backup monday.sqlite").status == 0)
    }
}
