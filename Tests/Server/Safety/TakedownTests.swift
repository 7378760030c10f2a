import Foundation
import HereaboutsText
import Testing

/// What has been taken down or turned off stays so, in spite of an old export, a partial update or an image's URL.
@Suite struct TakedownTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer([.at(0), .at(100, id: "b")])
        admin = try server.person(.admin)
    }

    // MARK: Old exports and partial updates

    @Test func aSiteInUseRefusesAnExportAndCanTakeOnlyItsStories() throws {
        let formerEditor = try server.person(.editor)
        _ = try server.scratch.hereabouts("export old.jsonl")
        try admin("POST /v1/stories/a/withdraw")
        try admin("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#)
        let accountID = try formerEditor.editor("GET /session").json.read("account.id")
        try admin.editor("DELETE /accounts/\(accountID)")

        for flag in ["", " --dry-run"] {
            let refusal = try server.scratch.hereabouts("import old.jsonl" + flag)
            #expect(refusal.status == 1)
            #expect(refusal.errors.contains("--stories-only"))
        }

        #expect(try server.scratch.hereabouts("import old.jsonl --stories-only --publish").status == 0)

        #expect(try server.liveTitles == ["Story b"])
        #expect(try admin("GET /v1/config").json.read("alerts_enabled") == "false")
        #expect(try admin.editor("GET /accounts").json.all("accounts.role") == ["admin"])
    }

    @Test func aPartialUpdateOfTheAlertConfigKeepsTheRest() throws {
        try admin("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false,"policy":{"least_gap_seconds":60}}"#)

        let config = try admin("PUT /v1/config", raw: #"{"policy":{"daily_cap":2}}"#, headers: ["If-Match: *"]).json

        #expect(config.read("alerts_enabled") == "false")
        #expect(config.read("policy.least_gap_seconds") == "60")
        #expect(config.read("policy.daily_cap") == "2")
    }

    @Test func aStaleSettingsFormIsRefusedAndAPartialOneKeepsTheRest() throws {
        let staleForm = try admin.editor("GET /settings").json
        try admin.configure(["sensitive_categories": ["suicide"]])

        #expect(try admin.editor("PUT /settings", staleForm + ["name": "The Paper"]).fault == "409 conflict version")

        let version = try admin.editor("GET /settings").json["version"]
        let saved = try admin.editor("PUT /settings", ["name": "The Paper", "version": version]).json
        #expect(saved.read("name") == "The Paper")
        #expect(saved.all("sensitive_categories") == ["suicide"])
    }

    // MARK: Uploaded images

    /// Returns the image's public path.
    private func uploadImage() throws -> String {
        // The server tells a PNG by its first bytes.
        let startOfPNG: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 0]
        return try admin.editor("POST /images", bytes: startOfPNG).json.read("path")
    }

    @Test(arguments: ["withdraw", "draft", "delete"])
    func anImageIsPublicOnlyWhileALiveStoryUsesIt(takedown: String) throws {
        let path = try uploadImage()

        #expect(try server.get(path).status == 404)

        try admin.change("a") { $0.image = URL(string: server.address + path) }
        #expect(try server.get(path).status == 200)
        #expect(try server.get(path).headers["cache-control"]?.contains("must-revalidate") == true)

        try admin.bulk(takedown, ["a"])
        #expect(try server.get(path).status == 404)
    }

    @Test func anEmbargoedStorysImageIsPublicOnlyOnceTheStoryIs() throws {
        let path = try uploadImage()
        try admin.change("a") { story in
            story.image = URL(string: server.address + path)
            story.schedule.start = .noon + 60
        }

        #expect(try server.get(path).status == 404)

        server.pass(seconds: 61)
        #expect(try server.get(path).status == 200)
    }

    @Test func aDeletedImageIsGoneForEveryone() throws {
        let path = try uploadImage()
        try admin.change("a") { $0.image = URL(string: server.address + path) }
        let pathInEditor = path.replacing("/v1", with: "")

        #expect(try admin.editor("DELETE \(pathInEditor)").status == 204)
        #expect(try server.get(path).status == 404)
        #expect(try admin.editor("GET \(pathInEditor)").status == 404)
    }
}
