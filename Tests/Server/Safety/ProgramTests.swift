import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

/// What a newsroom's own program, such as its CMS, can do through the API to a story that an editor has changed.
@Suite struct ProgramTests {
    private let server: TestServer
    private let desk: Client
    private let program: Client
    private var story = Story.at(0) { $0.blurb = "Zelda was found" }

    init() throws {
        server = try TestServer()
        desk = try server.person(.admin)
        program = try server.client(.publish)
        story.places.append(Story.at(500, id: "home").places[0])
        try program("POST /v1/stories", story.json + ["status": "published"])
    }

    @discardableResult
    private func overwrite(_ members: JSONValue = [:]) throws -> Answer {
        try program("PUT /v1/stories/a", story.json + ["status": "published"] + members, headers: ["If-Match: *"])
    }

    @Test(arguments: ["name", "place", "embargo", "end", "category"])
    func anOverwriteThatWouldUndoAnEditorsCareIsRefused(care: String) throws {
        try desk.change("a") { story in
            switch care {
            case "name": story.blurb = "A child was found"
            case "place": story.places.removeLast()
            case "embargo": story.schedule.start = .noon + 3600
            case "end": story.schedule.end = .noon + 3600
            default: story.categories = ["Crime"]
            }
        }
        let edited = try desk.story("a")

        #expect(try overwrite(["confirm_sensitive": true]).fault == "409 edited_since")
        #expect(try desk.story("a") == edited)
    }

    @Test func anOverwriteDoesNotUndoAnEndThatWasSetInBulk() throws {
        try desk.bulk("set_end", ["a"], value: Date.noon + 3600)
        #expect(try overwrite().fault == "409 edited_since")
    }

    @Test func anOverwriteOfAHarmlessEditGoesThrough() throws {
        try desk.change("a") { $0.priority = 3 }
        #expect(try overwrite(["title": "Corrected"]).json.read("status title") == "published Corrected")
    }

    @Test(arguments: [true, false]) func anOverwriteDoesNotPublishWhatAnEditorWithdrew(confirms: Bool) throws {
        try desk.bulk("withdraw", ["a"])
        #expect(try overwrite(["confirm_sensitive": confirms]).json.read("status") == "withdrawn")
    }

    @Test func aProgramCanPublishWhatItWithdrewItself() throws {
        try program("POST /v1/stories/a/withdraw")
        #expect(try overwrite().json.read("status") == "published")
    }

    @Test func aStoryThatAnEditorDeletedIsHeldWhenItIsPostedAgain() throws {
        try desk.bulk("delete", ["a"])
        let answer = try program("POST /v1/stories", story.json + ["status": "published"])
        #expect(answer.json.read("status note") == "draft an editor took it down")
        #expect(try program("POST /v1/stories/a/publish").json.read("status") == "published")
    }

    @Test func aSensitiveCategoryIsConfirmedWithNoStatus() throws {
        let body = story.json + ["categories": ["Crime"], "confirm_sensitive": true]
        #expect(try program("PUT /v1/stories/a", body, headers: ["If-Match: *"]).json.read("status") == "published")
    }
}
