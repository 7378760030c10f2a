import Foundation
import HereaboutsStories
import Testing

@Suite struct UndoTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer([.at(0), .at(100, id: "b"), .at(200, id: "c")])
        desk = try server.person(.admin)
    }

    @Test(arguments: [true, false]) func anUndoDoesNotBringBackWhatWasLaterTakenDown(isDeleted: Bool) throws {
        let edit = try desk.bulk("set_priority", ["a", "b", "c"], value: 5)
        try desk.bulk(isDeleted ? "delete" : "withdraw", ["b"])

        #expect(try desk.undo(edit, isForced: true).status == 200)
        #expect(try server.liveTitles == ["Story a", "Story c"])
        #expect(try desk.story("a")["priority"] == nil)
    }

    @Test func undoingNewestFirstAlwaysWorks() throws {
        var revisions: [String] = []
        for title in ["Second", "Third", "Fourth"] {
            try desk.change("a") { $0.title = title }
            revisions.append(try desk.lastRevision)
        }
        for revision in revisions.reversed() { #expect(try desk.undo(revision).status == 200) }
        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
    }

    @Test func undoingImportsOutOfOrderPublishesNothing() throws {
        let revisions = try ["One", "Two"].map { title in
            try desk.bring(["d.csv": "id,title,lat,lon\nd,\(title),39.95,-75.16"], ["publish": true]).read("revision")
        }
        for revision in revisions {
            try desk.undo(revision, isForced: true)
            #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
        }
    }

    @Test func anUndoDoesNotBringBackWordsThatWereLaterRemoved() throws {
        try desk.change("a") { $0.blurb = "Zelda was found" }
        let edit = try desk.bulk("set_priority", ["a"], value: 5)
        try desk.change("a") { $0.blurb = "A child was found" }
        try desk.undo(edit, isForced: true)
        #expect(try !server.shows("Zelda"))
    }

    @Test func undoingAWithdrawalPublishesAgain() throws {
        try desk.undo(desk.bulk("withdraw", ["a", "b"]))
        #expect(try server.liveTitles == ["Story a", "Story b", "Story c"])
    }

    @Test func anUndoDoesNotPublishWhatAnEditorTookDownAfterAnImportHadHeldIt() throws {
        try desk.bring(["d.csv": "id,title,lat,lon,category\nd,D,39.95,-75.16,News"], ["publish": true])
        let holding = try desk.bring(["d.csv": "id,title,lat,lon,category\nd,D,39.95,-75.16,Crime"]).read("revision")
        try desk.bulk("draft", ["d"])
        try desk.undo(holding, isForced: true)
        #expect(try desk.story("d").read("status") == "draft")
    }
}
