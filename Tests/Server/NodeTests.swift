import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import Testing

/// Several servers on one PostgreSQL.
@Suite(.enabled(if: Postgres.url != nil, "needs scripts/with-postgres")) struct NodeTests {
    private let folder: Scratch
    private let tile = "/v1/tiles/2079/1285.json"

    init() throws {
        folder = try Scratch()
    }

    private func node(_ stories: [Story] = []) throws -> TestServer {
        try TestServer(stories, in: folder, on: folder.database(onPostgres: true))
    }

    private func cutConnections() throws {
        try Postgres.run(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = '\(folder.read(".schema"))'"
        )
    }

    @Test func anEditOnOneShowsOnAllWithOneETagAndALoginWorksOnAny() throws {
        let (first, second) = (try node([.at(0)]), try node())
        var editor = try first.person(.editor)
        editor.port = second.http.port
        #expect(try editor.editor("GET /session").json.read("account.role") == "editor")
        try cutConnections()
        #expect(
            try eventually {
                try second.client(.publish)("POST /v1/stories", Story.at(10, id: "b").json + ["status": "published"])
                    .status == 201
            })
        #expect(try eventually { try first.get(tile).ids("stories") == ["a", "b"] })
        #expect(try first.get(tile).headers["etag"] == second.get(tile).headers["etag"])
    }

    @Test func whileTheDatabaseIsDownReadsAreServedAndWritesAreRefusedClearly() throws {
        let name = try (folder.postgresURL, folder.read(".schema")).1
        try Postgres.run("CREATE ROLE \(name) LOGIN SUPERUSER")
        let server = try TestServer(
            [.at(0), .at(20, id: "brief") { $0.schedule.end = .noon + 60 }], in: folder,
            on: Database(url: folder.postgresURL + "&user=\(name)&password=secret"))
        let writer = try server.client(.publish)
        try Postgres.run("ALTER ROLE \(name) NOLOGIN")
        try cutConnections()
        server.pass(seconds: 120)
        #expect(try writer("POST /v1/stories", Story.at(10, id: "b")).fault == "503 database_unavailable")
        #expect(
            try server.get(tile).status == 200 && server.get("/v1/places/nearest?lat=39.95&lon=-75.16").status == 200)
        #expect(try eventually { try server.get("/metrics").text.contains("hereabouts_database_up 0") })
        try Postgres.run("ALTER ROLE \(name) LOGIN")
        #expect(
            try writer("POST /v1/stories", Story.at(10, id: "b")).status == 201
                && server.get(tile).ids("stories") == ["a"])
        #expect(!server.shared.log.withLock { $0 }.contains("secret"))
    }

    @Test func aLeaseHasOneHolderUntilThatIsGone() throws {
        var first = Optional(try folder.database(onPostgres: true))
        let second = try folder.database(onPostgres: true)
        #expect(try first?.holdsLease(on: "import") == true && first?.holdsLease(on: "import") == true)
        #expect(try !second.holdsLease(on: "import") && second.holdsLease(on: "geocode"))
        first = nil
        #expect(try eventually { try second.holdsLease(on: "import") })
    }

    @Test func aDatabaseWithoutOurTablesIsNotBackedUpAndADryRunMakesNone() throws {
        let example = try Scratch.withExample()
        #expect(try example.hereabouts("import places.csv --dry-run --database \(example.postgresURL)").status == 0)
        #expect(
            try example.hereabouts("backup copy --database \(example.postgresURL)").errors.contains(
                "none of our tables"))
    }

    @Test func aNodeThatLostItsLeaseCannotFailTheImportThatAnotherFinished() throws {
        let (release, nodes) = (DispatchSemaphore(value: 0), [try node(), try node()])
        let feed = Response(text: "id,title,lat,lon\na,A,39.95,-75.16")
        let (site, desk) = (try StandIn { _ in feed }, try nodes[0].person(.admin))
        try desk.configure(["allow_private_fetches": true])
        let path = try "/imports/" + desk.editor("POST /imports", ["url": site.address]).json.read("id")
        let reaches = { (state: String) in try eventually { try desk.editor("GET " + path).json.read("state") == state }
        }
        try desk.editor("POST \(path)/check", [:])
        try #require(try reaches("checked"))
        site.answer { [unowned site] _ in
            guard site.requests.count == 2 else { return feed }
            _ = release.wait(timeout: .now() + 60)
            return Response(status: 504)
        }
        try desk.editor("POST \(path)/run", [:])
        try #require(eventually { site.requests.count == 2 })
        try cutConnections()
        #expect(try reaches("done"))
        release.signal()
        // What must not happen gives nothing to wait for.
        withExtendedLifetime(nodes) { _ = usleep(500_000) }
        #expect(try desk.editor("GET " + path).json.read("state") == "done")
    }

    @Test func aFolderMovesWholeAndABackupBringsItBack() throws {
        let example = try Scratch.withExample()
        let url = try example.postgresURL
        for words in [
            "import places.csv --publish", "keys create newsroom", "move \(url)",
            "backup copy.sqlite --database \(url)",
        ] {
            #expect(try example.hereabouts(words).status == 0, "\(words)")
        }
        try FileManager.default.createDirectory(at: example["back"], withIntermediateDirectories: true)
        try FileManager.default.moveItem(at: example["copy.sqlite"], to: example["back/hereabouts.sqlite"])
        #expect(try example.hereabouts("backup stale.sqlite").errors.contains("its data was moved to postgres://"))
        try FileManager.default.removeItem(at: example["hereabouts-data/moved"])
        let exports = try ["", " --database \(url)", " --data back"].map {
            try example.hereabouts("export" + $0).output
        }
        #expect(Set(exports).count == 1 && exports[0].contains("Liberty Bell"))
        #expect(
            try example.hereabouts("move \(url)").errors.contains("in use already")
                && example.hereabouts("undo 1 --database \(url)").status == 0)
    }

    @Test(arguments: [
        "postgres://a:secret@/x?host=/nowhere", "postgres://a:sec ret%zz@[/x", "mysql://a:secret@/x",
        "postgres://a@/x?host=/nowhere&password=a@secret", "postgres://a:secret/b@/x?host=/nowhere",
    ])
    func aBadURLIsExplainedWithoutItsPassword(url: String) throws {
        let outcome = try folder.run(Scratch.binary, ["keys", "list", "--database", url])
        #expect(outcome.status != 0 && outcome.errors.contains("postgres://") && !outcome.errors.contains("sec"))
    }
}
