import Foundation
import HereaboutsStories
import Testing

/// Undoing a change puts back what it replaced, but never what an editor has taken down since.
@Suite struct UndoTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer([.at(0), .at(100, id: "b"), .at(200, id: "c")])
        admin = try server.person(.admin)
    }

    @Test(arguments: [true, false])
    func anUndoDoesNotBringBackWhatWasLaterTakenDown(isDeleted: Bool) throws {
        let priorityChange = try admin.bulk("set_priority", ["a", "b", "c"], value: 5)
        try admin.bulk(isDeleted ? "delete" : "withdraw", ["b"])

        #expect(try admin.undo(priorityChange, isForced: true).status == 200)
        #expect(try server.liveTitles == ["Story a", "Story c"])
        #expect(try admin.story("a")["priority"] == nil)
    }

    @Test func undoingNewestFirstAlwaysWorks() throws {
        var revisions: [String] = []
        for title in ["Second", "Third", "Fourth"] {
            try admin.change("a") { $0.title = title }
            revisions.append(try admin.lastRevision)
        }

        for revision in revisions.reversed() {
            #expect(try admin.undo(revision).status == 200)
        }

        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
    }

    @Test func undoingImportsOutOfOrderPublishesNothing() throws {
        let revisions = try ["One", "Two"].map { title in
            let sheet = "id,title,lat,lon\nd,\(title),39.95,-75.16"
            return try admin.runImport(["d.csv": sheet], ["publish": true]).read("revision")
        }

        for revision in revisions {
            try admin.undo(revision, isForced: true)
            #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
        }
    }

    @Test func anUndoDoesNotBringBackWordsThatWereLaterRemoved() throws {
        try admin.change("a") { $0.blurb = "Zelda was found" }
        let priorityChange = try admin.bulk("set_priority", ["a"], value: 5)
        try admin.change("a") { $0.blurb = "A child was found" }
        try admin.undo(priorityChange, isForced: true)

        #expect(try !server.shows("Zelda"))
    }

    @Test func undoingAWithdrawalPublishesAgain() throws {
        let withdrawal = try admin.bulk("withdraw", ["a", "b"])

        try admin.undo(withdrawal)

        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
    }

    @Test func anUndoDoesNotPublishWhatAnEditorTookDownAfterAnImportHadHeldIt() throws {
        try admin.runImport(["d.csv": "id,title,lat,lon,category\nd,D,39.95,-75.16,News"], ["publish": true])
        // The sensitive category makes the story a draft, so undoing this import alone would publish it again.
        let sensitiveSheet = "id,title,lat,lon,category\nd,D,39.95,-75.16,Crime"
        let sensitiveImport = try admin.runImport(["d.csv": sensitiveSheet]).read("revision")
        try admin.bulk("draft", ["d"])
        try admin.undo(sensitiveImport, isForced: true)

        #expect(try admin.story("d").read("status") == "draft")
    }
}
