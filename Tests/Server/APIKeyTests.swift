import Foundation
import HereaboutsAccounts
import HereaboutsModel
import HereaboutsText
import Testing

/// What each scope of API key allows, and how keys are made and revoked.
@Suite struct APIKeyTests {
    private let server: TestServer
    private let publisher: Client

    init() throws {
        server = try TestServer()
        publisher = try server.client(.publish)
    }

    @Test func aReadKeyListsStoriesAndCannotMakeADraft() throws {
        let reader = try server.client(.read)

        #expect(try reader("GET /v1/stories").status == 200)
        #expect(try reader("POST /v1/stories", ["title": "Draft"] as JSONValue).status == 403)
    }

    @Test func aDraftKeyListsStoriesAndMakesADraft() throws {
        let drafter = try server.client(.draft)

        #expect(try drafter("GET /v1/stories").status == 200)
        #expect(try drafter("POST /v1/stories", ["title": "Draft"] as JSONValue).status == 201)
    }

    @Test(arguments: [APIKey.Scope.read, .draft])
    func aKeyThatMayNotPublishCannotChangeWhatIsPublic(scope: APIKey.Scope) throws {
        let published = try publisher("POST /v1/stories", Story.at(0).requestBody(status: .published))
        let version: JSONValue = ["version": published.json["version"]]
        let client = try server.client(scope)

        #expect(try client("POST /v1/stories", Story.at(0, id: "b").requestBody(status: .published)).status == 403)
        #expect(try client("PUT /v1/stories/a", Story.at(0).requestBody(status: .draft) + version).status == 403)
        #expect(try client("DELETE /v1/stories/a", version).status == 403)
        #expect(try client("POST /v1/stories/a/withdraw").status == 403)
    }

    @Test func aDraftKeyCannotUndoAWithdrawal() throws {
        try publisher("POST /v1/stories", Story.at(0).requestBody(status: .withdrawn))
        let drafter = try server.client(.draft)
        let anyVersion = ["If-Match: *"]

        #expect(try drafter("DELETE /v1/stories/a", headers: anyVersion).status == 403)
        #expect(
            try drafter("PUT /v1/stories/a", Story.at(0).requestBody(status: .draft), headers: anyVersion).status == 403
        )
        #expect(try publisher("DELETE /v1/stories/a", headers: anyVersion).status == 204)
    }

    @Test func aPublishKeyCannotChangeTheConfig() throws {
        #expect(try publisher("PUT /v1/config?version=0", raw: "{}").fault == "403 forbidden")
    }

    @Test func aKeyIsMadeAndRevokedFromTheCommandLineAndNeverStored() throws {
        let scratch = server.scratch
        let key = try scratch.hereabouts("keys create desk --scope read").output.trimmed
        let client = Client(port: server.http.port, key: key)
        // A key is a prefix, an id and a secret, joined by underscores.
        let parts = key.split(separator: "_")
        try #require(parts.count >= 3)
        let id = parts[1]
        let secret = String(parts[2])

        #expect(try client("GET /v1/stories").status == 200)
        #expect(try scratch.hereabouts("keys list").output.contains(id))
        if !Postgres.isDefault {
            try expectSQLiteFiles(toLack: secret)
        }

        #expect(try scratch.hereabouts("keys revoke \(id)").status == 0)
        #expect(try client("GET /v1/stories").fault == "401 unauthorized")
    }

    /// Another process reads the files, since closing them in this one would release the server's locks on them.
    private func expectSQLiteFiles(toLack text: String) throws {
        let noMatchStatus: Int32 = 1
        for file in ["hereabouts-data/hereabouts.sqlite", "hereabouts-data/hereabouts.sqlite-wal"] {
            let search = try server.scratch.run(URL(fileURLWithPath: "/bin/grep"), ["-q", text, file])
            #expect(search.status == noMatchStatus, "\(file)")
        }
    }
}
