import Foundation
import HereaboutsModel
import HereaboutsService
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import Testing

/// `hereabouts restore`, beside a running server.
///
/// Each test starts with three published stories, "a", "b" and "c", and a backup of them in `monday.sqlite`. A restore
/// keeps down what has been taken down since the backup, unless it is `--exact`.
@Suite struct RestoreTests {
    private let server: TestServer
    private let admin: Client
    private var scratch: Scratch { server.scratch }

    init() throws {
        server = try TestServer([.at(0) { $0.blurb = "Zelda was found" }, .at(100, id: "b"), .at(200, id: "c")])
        admin = try server.person(.admin)
        try run("backup monday.sqlite")
    }

    /// Runs `hereabouts` on the server's database, requires it to succeed, and returns what it printed.
    @discardableResult
    private func run(_ arguments: String, sourceLocation: SourceLocation = #_sourceLocation) throws -> String {
        let outcome = try scratch.hereabouts(arguments)
        try #require(outcome.status == 0, "\(outcome.errors)", sourceLocation: sourceLocation)
        return outcome.output
    }

    private func accountID(of person: Client) throws -> String {
        try person.editor("GET /session").json.read("account.id")
    }

    // MARK: Replacing the site

    @Test func aRestoreReplacesTheSiteAndKeepsWhatItReplaces() throws {
        try admin("POST /v1/stories", Story.at(300, id: "new").json + ["status": "published"])

        #expect(try run("restore monday.sqlite --keep tuesday.sqlite").contains("Restored 3 stories"))
        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])

        try run("restore tuesday.sqlite --exact")
        #expect(try server.liveTitles == ["Story a", "Story b", "Story c", "Story new"])
    }

    @Test func anExactRestoreUndoesAMistakenDeletion() throws {
        try admin.bulk("delete", ["a", "b", "c"])
        try run("restore monday.sqlite --exact")

        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
    }

    @Test func aBackupOfTheFirstReleaseIsRestoredAndIsNotItselfChanged() throws {
        let backup = Checkout.path("Tests/Fixtures/released/database-1.sqlite")
        let bytesBefore = try Data(contentsOf: URL(fileURLWithPath: backup))
        try run("restore \(backup)")

        #expect(try server.client(.read).story("hall").read("id") == "hall")
        #expect(try Data(contentsOf: URL(fileURLWithPath: backup)) == bytesBefore)
    }

    @Test func theRightBackupAfterTheWrongOneWithdrawsNothing() throws {
        try admin("POST /v1/stories", Story.at(300, id: "new").json + ["status": "published"])
        try admin.change("new") { $0.title = "Reworded" }
        try run("backup tuesday.sqlite")

        try run("restore monday.sqlite --keep before-monday.sqlite")
        try run("restore tuesday.sqlite --keep before-tuesday.sqlite")

        #expect(try admin.story("new").read("status") == "published")
    }

    // MARK: What a restore does not bring back

    @Test func whatWasTakenDownSinceTheBackupStaysDown() throws {
        let formerEditor = try server.person(.editor)
        try run("backup noon.sqlite")
        try admin.change("a") { $0.blurb = "A child was found" }
        try admin.bulk("withdraw", ["b"])
        try admin.bulk("delete", ["c"])
        try admin("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#)
        try admin.editor("DELETE /accounts/\(accountID(of: formerEditor))")

        try run("restore noon.sqlite")

        #expect(try !server.shows("Zelda"))
        #expect(try !server.shows("Story b"))
        #expect(try !server.shows("Story c"))
        #expect(try server.get("/v1/config.json").json.read("alerts_enabled") == "false")
        #expect(try formerEditor.editor("GET /stories").status == 401)
    }

    @Test(arguments: [true, false])
    func whatARestoreHoldsBackStaysHeldThroughAnEditAndAnImport(removesPlace: Bool) throws {
        let sheet = "id,story,title,lat,lon\nschool,d,Yusuf is safe,39.95,-75.16\nhome,d,Yusuf is safe,39.951,-75.16"
        try admin.runImport(["d.csv": sheet], ["publish": true])
        try run("backup noon.sqlite")
        try admin.change("d") { story in
            if removesPlace {
                story.places.removeLast()
            } else {
                story.title = "A child is safe"
            }
        }
        // The backup still has what the editor took out, so the restore keeps the story from the public.
        try run("restore noon.sqlite")

        try admin.change("d") { $0.priority = 2 }
        try admin.runImport(["d.csv": sheet], ["publish": true])

        #expect(try admin.story("d").read("note").contains("taken out"))
        #expect(try !server.shows("Yusuf"))
    }

    @Test func aStoryThatBecameSensitiveSinceTheBackupKeepsItsNote() throws {
        try admin.bulk("add_category", ["a"], value: "Crime")
        try run("restore monday.sqlite")

        #expect(try admin.story("a").read("note").contains("Crime"))
    }

    @Test func theCurrentAdminsAndBaseMapOutlastARestore() throws {
        try admin.configure(["map_tiles": "https://maps.example.org/{z}/{x}/{y}.png", "map_credit": "Example"])
        try run("backup noon.sqlite")
        let successor = try server.person(.admin, named: "successor")
        try successor.editor("DELETE /accounts/\(accountID(of: admin))")
        try successor.configure(["map_tiles": ""])

        try run("restore noon.sqlite")

        #expect(try successor.editor("GET /session").json.read("account.role") == "admin")
        #expect(try server.publicSettings["base_map"] == nil)
    }

    @Test(arguments: ["", "--exact"])
    func noRestoreBringsBackADeletedInstall(flag: String) throws {
        // The market is a second server, with which phones can register for deals.
        let market = try Market()
        let database = market.server.site.database
        try market.register(1)
        _ = try market.server.scratch.hereabouts("backup noon.sqlite")
        let deletedCount = try database.write { try $0.execute("DELETE FROM installs") }
        try #require(deletedCount == 1)

        try #require(market.server.scratch.hereabouts("restore noon.sqlite \(flag)").status == 0)

        #expect(try database.read { try $0.fetchInt("SELECT COUNT(*) FROM installs") } == 0)
    }

    // MARK: Damaged and mistaken files

    @Test(arguments: ["missing.sqlite", "text.sqlite", "export.jsonl", "truncated.sqlite"])
    func aFileThatIsNotAValidBackupIsNamedAndChangesNothing(name: String) throws {
        try scratch.write("text.sqlite", "Not a database")
        try run("export export.jsonl")
        let backup = try Data(contentsOf: scratch["monday.sqlite"])
        try backup.prefix(20_000).write(to: scratch["truncated.sqlite"])

        let outcome = try scratch.hereabouts("restore \(name)")

        #expect(outcome.status == 1)
        #expect(outcome.errors.contains(name))
        #expect(try server.liveTitles.count == 3)
    }

    @Test func aDamagedDatabaseIsSetAsideAndReplaced() throws {
        try scratch.write("broken/hereabouts.sqlite", "This is no database, though it is long enough to be one.")
        try run("restore monday.sqlite --data broken --keep damaged.sqlite")

        #expect(try run("export --data broken").contains("Story c"))
        #expect(try scratch.read("damaged.sqlite").hasPrefix("This is no"))
    }

    @Test func aBackupDoesNotOverwriteAnotherProgramsDatabase() throws {
        let script = "import sqlite3; sqlite3.connect('other.sqlite').execute('CREATE TABLE recipes (name)')"
        try #require(try scratch.run(URL(fileURLWithPath: "/usr/bin/env"), ["python3", "-c", script]).status == 0)
        let bytesBefore = try Data(contentsOf: scratch["other.sqlite"])

        let outcome = try scratch.hereabouts("backup other.sqlite")

        #expect(outcome.errors.contains("is no backup"))
        #expect(try Data(contentsOf: scratch["other.sqlite"]) == bytesBefore)
    }

    @Test func aRestoreThroughASymbolicLinkIncludesTheWriteAheadLog() throws {
        // The database stays open, so the story is still only in its write-ahead log.
        let source = try Database(folder: scratch["source"].path)
        _ = try source.edit(at: .noon) { try $0.save(.at(0, id: "latest"), as: .published, by: .person) }
        try FileManager.default.createSymbolicLink(
            at: scratch["link.sqlite"], withDestinationURL: scratch["source/hereabouts.sqlite"])

        try run("restore link.sqlite --data target")

        #expect(try run("export --data target").contains("Story latest"))
        withExtendedLifetime(source) {}
    }

    @Test func aBackupOverwritesAnOlderBackupButNoOtherFile() throws {
        try scratch.write("stories.csv", "id,title")

        #expect(try scratch.hereabouts("backup stories.csv").status == 1)
        #expect(try scratch.read("stories.csv") == "id,title")

        #expect(try scratch.hereabouts("backup monday.sqlite").status == 0)
    }
}
