import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

/// What a newsroom's own program, such as its CMS, can do through the API to a story that an editor has changed.
@Suite struct ProgramTests {
    private let server: TestServer
    private let admin: Client
    private let program: Client
    /// The program's own copy of the story, which has the id "a" and two places.
    private var story = Story.at(0) { $0.blurb = "Zelda was found" }

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
        program = try server.client(.publish)
        story.places.append(Story.at(500, id: "home").places[0])
        try program("POST /v1/stories", story.json + ["status": "published"])
    }

    /// The program sends its own copy again, with any extra members, whatever version the server has.
    @discardableResult
    private func overwrite(_ members: JSONValue = [:]) throws -> Answer {
        try program("PUT /v1/stories/a", story.json + ["status": "published"] + members, headers: ["If-Match: *"])
    }

    /// An edit that keeps something from the public.
    enum ProtectiveEdit: CaseIterable {
        case removeName, removePlace, setEmbargo, setEnd, addSensitiveCategory

        func apply(to story: inout Story) {
            switch self {
            case .removeName: story.blurb = "A child was found"
            case .removePlace: story.places.removeLast()
            case .setEmbargo: story.schedule.start = .noon + 3600
            case .setEnd: story.schedule.end = .noon + 3600
            case .addSensitiveCategory: story.categories = ["Crime"]
            }
        }
    }

    @Test(arguments: ProtectiveEdit.allCases)
    func anOverwriteThatWouldUndoAProtectiveEditIsRefused(edit: ProtectiveEdit) throws {
        try admin.change("a", edit.apply)
        let edited = try admin.story("a")

        #expect(try overwrite(["confirm_sensitive": true]).fault == "409 edited_since")
        #expect(try admin.story("a") == edited)
    }

    @Test func anOverwriteDoesNotUndoAnEndThatWasSetInBulk() throws {
        try admin.bulk("set_end", ["a"], value: Date.noon + 3600)

        #expect(try overwrite().fault == "409 edited_since")
    }

    @Test func anOverwriteOfAHarmlessEditGoesThrough() throws {
        try admin.change("a") { $0.priority = 3 }

        let saved = try overwrite(["title": "Corrected"]).json

        #expect(saved.read("status") == "published")
        #expect(saved.read("title") == "Corrected")
    }

    @Test(arguments: [true, false])
    func anOverwriteDoesNotPublishWhatAnEditorWithdrew(confirms: Bool) throws {
        try admin.bulk("withdraw", ["a"])

        #expect(try overwrite(["confirm_sensitive": confirms]).json.read("status") == "withdrawn")
    }

    @Test func aProgramCanPublishWhatItWithdrewItself() throws {
        try program("POST /v1/stories/a/withdraw")

        #expect(try overwrite().json.read("status") == "published")
    }

    @Test func aStoryThatAnEditorDeletedIsHeldWhenItIsPostedAgain() throws {
        try admin.bulk("delete", ["a"])

        let posted = try program("POST /v1/stories", story.json + ["status": "published"]).json
        #expect(posted.read("status") == "draft")
        #expect(posted.read("note") == "an editor took it down")

        // A request to publish this one story is deliberate, so it goes through.
        #expect(try program("POST /v1/stories/a/publish").json.read("status") == "published")
    }

    @Test func aConfirmedSensitiveCategoryLeavesAStoryPublishedThoughNoStatusIsSent() throws {
        let body = story.json + ["categories": ["Crime"], "confirm_sensitive": true]

        #expect(try program("PUT /v1/stories/a", body, headers: ["If-Match: *"]).json.read("status") == "published")
    }
}
