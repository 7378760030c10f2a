import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import Testing

/// Running on PostgreSQL, where several servers, called nodes, share one database.
@Suite(.enabled(if: Postgres.url != nil, "needs scripts/with-postgres")) struct NodeTests {
    /// The folder whose PostgreSQL schema the test's nodes share.
    private let folder: Scratch
    private let homeTile = Coordinate.home.tilePath

    init() throws {
        folder = try Scratch()
    }

    // MARK: Several nodes

    @Test func aSessionFromOneNodeWorksOnAnother() throws {
        let first = try startNode()
        let second = try startNode()
        var person = try first.person(.editor)

        person.port = second.http.port

        #expect(try person.editor("GET /session").json.read("account.role") == "editor")
    }

    @Test func anEditOnOneNodeShowsOnAllWithOneETagEvenAfterTheyReconnect() throws {
        let first = try startNode([.at(0)])
        let second = try startNode()
        try cutDatabaseConnections()

        let story = Story.at(10, id: "b").requestBody(status: .published)
        #expect(try eventually { try second.client(.publish)("POST /v1/stories", story).status == 201 })

        #expect(try eventually { try first.get(homeTile).ids("stories") == ["a", "b"] })
        #expect(try first.get(homeTile).headers["etag"] == second.get(homeTile).headers["etag"])
    }

    /// A lease lets only one node at a time run a background job.
    @Test func aLeaseHasOneHolderUntilThatIsGone() throws {
        var first: Database? = try folder.database(onPostgres: true)
        let second = try folder.database(onPostgres: true)

        #expect(try first?.holdsLease(on: "import") == true)
        #expect(try first?.holdsLease(on: "import") == true, "the holder keeps it")
        #expect(try !second.holdsLease(on: "import"))
        #expect(try second.holdsLease(on: "geocode"))

        first = nil
        #expect(try eventually { try second.holdsLease(on: "import") })
    }

    @Test func aNodeThatLostItsLeaseCannotFailTheImportThatAnotherFinished() throws {
        let nodes = [try startNode(), try startNode()]
        let admin = try nodes[0].person(.admin)
        try admin.configure(["allow_private_fetches": true])
        let feed = Response(text: "id,title,lat,lon\na,A,39.95,-75.16")
        let source = try StandIn { _ in feed }
        let importID = try admin.editor("POST /imports", ["url": source.address]).json.read("id")
        func importState() throws -> String { try admin.editor("GET /imports/\(importID)").json.read("state") }

        // The check makes the first fetch.
        try admin.editor("POST /imports/\(importID)/check", [:])
        try #require(try eventually { try importState() == "checked" })

        // The run makes the second, which hangs until it is told to fail.
        let hangingFetch = 2
        let failFetch = DispatchSemaphore(value: 0)
        source.answer { [unowned source] _ in
            guard source.requests.count == hangingFetch else { return feed }
            _ = failFetch.wait(timeout: .now() + 60)
            return Response(status: 504)
        }
        try admin.editor("POST /imports/\(importID)/run", [:])
        try #require(eventually { source.requests.count == hangingFetch })

        // The waiting node loses its lease with its connection, and the other node finishes the import.
        try cutDatabaseConnections()
        #expect(try eventually { try importState() == "done" })

        // The first node should now write nothing, so there is no event to wait for.
        failFetch.signal()
        withExtendedLifetime(nodes) { Thread.sleep(forTimeInterval: 0.5) }
        #expect(try importState() == "done")
    }

    // MARK: An outage

    @Test func whileTheDatabaseIsDownReadsAreServedAndWritesAreRefusedClearly() throws {
        // The server has a role of its own, so that locking it out disturbs no other test.
        let role = folder.postgresSchema
        try Postgres.run("CREATE ROLE \(role) LOGIN SUPERUSER")
        let database = try Database(url: folder.postgresURL + "&user=\(role)&password=secret")
        let endsDuringOutage = Story.at(20, id: "brief") { $0.schedule.end = .noon + 60 }
        let server = try TestServer([.at(0), endsDuringOutage], in: folder, on: database)
        let publisher = try server.client(.publish)
        let draft = Story.at(10, id: "b")

        try Postgres.run("ALTER ROLE \(role) NOLOGIN")
        try cutDatabaseConnections()
        server.pass(seconds: 120)
        #expect(try publisher("POST /v1/stories", draft).fault == "503 database_unavailable")
        #expect(try server.get(homeTile).status == 200)
        #expect(try server.get(Coordinate.home.nearestPath).status == 200)
        #expect(try eventually { try server.get("/metrics").text.contains("hereabouts_database_up 0") })

        try Postgres.run("ALTER ROLE \(role) LOGIN")
        #expect(try publisher("POST /v1/stories", draft).status == 201)
        #expect(try server.get(homeTile).ids("stories") == ["a"])
        let log = server.shared.log.withLock { $0 }
        #expect(!log.contains("secret"))
    }

    // MARK: Commands

    @Test func aDatabaseWithoutOurTablesIsNotBackedUpAndADryRunMakesNone() throws {
        let example = try Scratch.withExample()
        let url = try example.postgresURL

        #expect(try example.hereabouts("import places.csv --dry-run --database \(url)").status == 0)
        #expect(try example.hereabouts("backup copy --database \(url)").errors.contains("none of our tables"))
    }

    @Test func aFolderMovesWholeAndABackupBringsItBack() throws {
        let example = try Scratch.withExample()
        let url = try example.postgresURL
        #expect(try example.hereabouts("import places.csv --publish").status == 0)
        #expect(try example.hereabouts("keys create newsroom").status == 0)

        #expect(try example.hereabouts("move \(url)").status == 0)
        #expect(try example.hereabouts("backup copy.sqlite --database \(url)").status == 0)
        try FileManager.default.createDirectory(at: example["restored"], withIntermediateDirectories: true)
        try FileManager.default.moveItem(at: example["copy.sqlite"], to: example["restored/hereabouts.sqlite"])

        // The old folder refuses to be used, until the marker that the move left there is removed.
        #expect(try example.hereabouts("backup stale.sqlite").errors.contains("its data was moved to postgres://"))
        try FileManager.default.removeItem(at: example["hereabouts-data/moved"])

        let original = try example.hereabouts("export").output
        #expect(original.contains("Liberty Bell"))
        #expect(try example.hereabouts("export --database \(url)").output == original)
        #expect(try example.hereabouts("export --data restored").output == original)

        #expect(try example.hereabouts("move \(url)").errors.contains("in use already"))
        #expect(try example.hereabouts("undo 1 --database \(url)").status == 0, "the history moved too")
    }

    @Test(arguments: [
        "postgres://a:secret@/x?host=/nowhere",
        "postgres://a:sec ret%zz@[/x",
        "mysql://a:secret@/x",
        "postgres://a@/x?host=/nowhere&password=a@secret",
        "postgres://a:secret/b@/x?host=/nowhere",
    ])
    func aBadURLIsExplainedWithoutItsPassword(url: String) throws {
        let outcome = try folder.run(Scratch.binary, ["keys", "list", "--database", url])

        #expect(outcome.status != 0)
        #expect(outcome.errors.contains("postgres://"))
        #expect(!outcome.errors.contains("sec"))
    }

    // MARK: Helpers

    private func startNode(_ stories: [Story] = []) throws -> TestServer {
        try TestServer(stories, in: folder, on: folder.database(onPostgres: true))
    }

    /// Has PostgreSQL end every connection of this test's nodes, and waits until it has.
    private func cutDatabaseConnections() throws {
        let timeoutMilliseconds = 5000
        try Postgres.run(
            """
            SELECT pg_terminate_backend(pid, \(timeoutMilliseconds)) FROM pg_stat_activity
            WHERE application_name = '\(folder.postgresSchema)'
            """)
    }
}
