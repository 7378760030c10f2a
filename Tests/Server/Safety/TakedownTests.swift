import Foundation
import HereaboutsText
import Testing

/// Old exports, partial updates and uploaded images.
@Suite struct TakedownTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer([.at(0), .at(100, id: "b")])
        desk = try server.person(.admin)
    }

    @Test func aSiteInUseRefusesAnExportAndCanTakeOnlyItsStories() throws {
        let leaver = try server.person(.editor)
        _ = try server.scratch.hereabouts("export old.jsonl")
        try desk("POST /v1/stories/a/withdraw")
        try desk("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#)
        try desk.editor("DELETE /accounts/\(leaver.editor("GET /session").json.read("account.id"))")

        for flag in ["", " --dry-run"] {
            let refusal = try server.scratch.hereabouts("import old.jsonl" + flag)
            #expect(refusal.status == 1)
            #expect(refusal.errors.contains("--stories-only"))
        }
        #expect(try server.scratch.hereabouts("import old.jsonl --stories-only --publish").status == 0)

        #expect(try server.liveTitles == ["Story b"])
        #expect(try desk("GET /v1/config").json.read("alerts_enabled") == "false")
        #expect(try desk.editor("GET /accounts").json.all("accounts.role") == ["admin"])
    }

    @Test func whatAChangeOfTheConfigLeavesOutStays() throws {
        try desk("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false,"policy":{"least_gap_seconds":60}}"#)
        let answer = try desk("PUT /v1/config", raw: #"{"policy":{"daily_cap":2}}"#, headers: ["If-Match: *"])
        #expect(answer.json.read("alerts_enabled policy.least_gap_seconds policy.daily_cap") == "false 60 2")
    }

    @Test func aStaleSettingsFormIsRefusedAndAPartialOneKeepsTheRest() throws {
        let opened = try desk.editor("GET /settings").json
        try desk.configure(["sensitive_categories": ["suicide"]])
        #expect(try desk.editor("PUT /settings", opened + ["name": "The Paper"]).fault == "409 conflict version")

        let version = try desk.editor("GET /settings").json["version"]
        let saved = try desk.editor("PUT /settings", ["name": "The Paper", "version": version])
        #expect(saved.json.read("name sensitive_categories") == "The Paper suicide")
    }

    @Test(arguments: ["withdraw", "draft", "delete"])
    func anImageIsPublicOnlyWhileALiveStoryUsesIt(takedown: String) throws {
        let path = try uploadImage()
        #expect(try server.get(path).status == 404)

        try desk.change("a") { $0.image = URL(string: server.address + path) }
        #expect(try server.get(path).status == 200)
        #expect(try server.get(path).headers["cache-control"]?.contains("must-revalidate") == true)

        try desk.bulk(takedown, ["a"])
        #expect(try server.get(path).status == 404)
    }

    @Test func anEmbargoedStorysImageWaitsWithIt() throws {
        let path = try uploadImage()
        try desk.change("a") { story in
            story.image = URL(string: server.address + path)
            story.schedule.start = .noon + 60
        }
        #expect(try server.get(path).status == 404)
        server.pass(seconds: 61)
        #expect(try server.get(path).status == 200)
    }

    @Test func aDeletedImageIsGoneForEveryone() throws {
        let path = try uploadImage()
        try desk.change("a") { $0.image = URL(string: server.address + path) }
        let editorsPath = path.replacing("/v1", with: "")

        #expect(try desk.editor("DELETE \(editorsPath)").status == 204)
        #expect(try server.get(path).status == 404)
        #expect(try desk.editor("GET \(editorsPath)").status == 404)
    }

    private func uploadImage() throws -> String {
        try desk.editor("POST /images", bytes: [0x89, 0x50, 0x4E, 0x47, 0]).json.read("path")
    }
}
