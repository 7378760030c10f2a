import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import Testing

/// What an operator gets from the commands, with no option set.
@Suite struct OperatorTests {
    private let scratch: Scratch

    init() throws {
        scratch = try Scratch.withExample()
    }

    @Test func whatHoldsPrivateDataIsReadableByItsOwnerAlone() throws {
        try scratch.write("data/notes.txt", "An existing folder")
        for words in [
            "keys create desk --data data", "backup backup.sqlite --data data", "export export.jsonl --data data",
            "journal trip.csv --report week.html --geojson week.geojson",
            "simulate trip.csv --places places.csv --record steps.jsonl",
        ] {
            try #require(scratch.hereabouts(words).status == 0)
        }
        for name in [
            "data/hereabouts.sqlite", "backup.sqlite", "export.jsonl", "week.html", "week.geojson", "steps.jsonl",
        ] {
            #expect(try scratch.permissions(of: name) == 0o600, "\(name)")
        }
    }

    @Test func afterAStopTheDatabasesOwnFileHasEverything() throws {
        let key = try scratch.hereabouts("keys create desk").output.trimmed
        let server = try ServerProcess(in: scratch)
        for number in 1...20 {
            try Client(port: server.port, key: key)("POST /v1/stories", Story.at(0, id: "\(number)"))
        }
        server.stop()

        try FileManager.default.createDirectory(at: scratch["copy"], withIntermediateDirectories: true)
        try FileManager.default.copyItem(
            at: scratch["hereabouts-data/hereabouts.sqlite"], to: scratch["copy/hereabouts.sqlite"])
        #expect(try Database(folder: scratch["copy"].path).read { try $0.number("SELECT COUNT(*) FROM stories") } == 20)
    }

    @Test func aCommandSaysWhenItMakesANewDatabase() throws {
        #expect(try scratch.hereabouts("accounts add one@example.org").errors.contains("Made a new database"))
        #expect(try !scratch.hereabouts("accounts add two@example.org").errors.contains("Made a new database"))
    }

    @Test func invitationsUseThePublicAddress() throws {
        let server = try TestServer()
        let admin = try server.person(.admin)
        try admin.configure(["address": "https://news.example.org/"])
        let invitation = try admin.editor("POST /accounts", ["email": "one@example.org", "role": "editor"])
        #expect(invitation.json.read("link").hasPrefix("https://news.example.org/editor#/welcome/"))
        #expect(
            try server.scratch.hereabouts("accounts add two@example.org").output.contains(
                "https://news.example.org/editor"))
    }

    @Test(.enabled(if: Postgres.url != nil)) func eachNewNodesSetUpLinkWorks() throws {
        let flags = "--database '\(try scratch.postgresURL)'"
        let nodes = try (1...2).map { _ in try ServerProcess(in: scratch, flags: flags) }
        for node in nodes {
            #expect(try node.stranger.editor("POST /invitation", ["token": node.setUpToken]).status == 200)
        }
    }

    @Test(.enabled(if: Postgres.url != nil)) func aMoveIsRefusedBesideARunningServer() throws {
        let server = try ServerProcess(in: scratch)
        let words = "move --data hereabouts-data \(try scratch.postgresURL)"
        #expect(try scratch.hereabouts(words).status == 1)
        server.stop()
        #expect(try scratch.hereabouts(words).status == 0)
    }

    /// The name is another machine's, and the address is on loopback.
    @Test func aRemotePostgreSQLIsVerifiedUnlessTheURLSaysOtherwise() throws {
        let listener = try ClearTextPostgres()
        let url = "postgres://db.example.org:\(listener.port)/site?hostaddr=127.0.0.1&user=desk&connect_timeout=20"
        #expect(try scratch.hereabouts("keys list --database \(url)").errors.contains("SSL"))
        #expect(!listener.wasAddressedInTheClear)
        _ = try scratch.hereabouts("keys list --database \(url)&sslmode=disable")
        #expect(listener.wasAddressedInTheClear)
    }
}
