import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite struct DeskworkTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer([.at(300) { $0.categories = ["Food"] }, .at(800, id: "b"), .at(550, 150, id: "c")])
        desk = try server.person(.admin)
    }

    @Test func everyFileOfTheEditorIsInTheBinaryAsItIsOnDisk() throws {
        let folder = Checkout.path("Sources/Tools/HereaboutsAssets/editor")
        for name in try FileManager.default.contentsOfDirectory(atPath: folder)
        where [".js", ".css", ".svg"].contains(where: name.hasSuffix) {
            #expect(
                try server.get("/assets/\(name)").body == FileManager.default.contents(atPath: "\(folder)/\(name)"),
                "\(name)")
        }
        let policy = try #require(server.get("/editor").headers["content-security-policy"])
        #expect(
            policy.contains("script-src 'self';") && policy.contains("frame-ancestors 'none'")
                && !policy.contains("unsafe"))
        #expect(try server.get("/reader").headers["content-security-policy"]?.contains("frame-ancestors *") == true)
    }

    @Test func aBulkEditTakesWhatTheFilterShowedAndIsUndoneAsOne() throws {
        #expect(
            try desk.editor("POST /bulk?category=food", ["action": "withdraw", "count": 2]).fault == "409 conflict")
        let change = try desk.editor("POST /bulk?q=story", ["action": "withdraw", "count": 3]).json.read("revision")
        #expect(try server.liveTitles == [] && desk.editor("GET /stories?state=withdrawn").json.read("count") == "3")
        try desk.editor("POST /changes/\(change)/undo")
        #expect(
            try server.liveTitles.count == 3
                && desk.editor("GET /stories/a/history").json.all("changes.summary").first
                    == "Undid: Withdrew 3 stories"
        )
    }

    @Test func theMapCountsEveryPlaceInViewAtAnyZoom() throws {
        let stories = Story.scattered(400, within: 5000)
        let crowded = try TestServer(stories)
        let desk = try crowded.person(.contributor)
        let inside = stories.count { $0.places[0].area.bounds.center.latitude >= 39.95 }
        for zoom in [2, 11, 17] {
            let counts = try desk.editor("GET /map?bbox=-76,39.95,-75,41&zoom=\(zoom)").json.all("marks.count")
            #expect(counts.compactMap { Int($0) }.reduce(0, +) == inside)
        }
    }

    @Test func twoPeopleInOneStoryHearOfEachOther() throws {
        let other = try server.person(.editor)
        #expect(try desk.editor("POST /stories/a/presence").json.all("others") == [])
        #expect(try other.editor("POST /stories/a/presence").json.all("others") == ["admin"])
        server.pass(seconds: 31)
        #expect(try other.editor("POST /stories/a/presence").json.all("others") == [])
    }

    @Test func nothingThatTouchesANoAlertAreaReachesAPhone() throws {
        try desk.editor("PUT /areas/school", Story.at(150, radius: 60).places[0].json + ["title": "School"])
        try desk.bring(["a.csv": "title,lat,lon\nNew,39.95,-75.1585"], ["publish": true])
        #expect(
            try server.liveTitles == ["Story b", "Story c"]
                && desk.editor("POST /stories/a/presence").json.read("silenced.area") == "School")
        try desk.editor("DELETE /areas/school")
        #expect(try server.liveTitles.count == 4)
    }

    @Test func theWalkPreviewSaysWhatAlertsAndWhyTheRestDoNot() throws {
        let route = [Coordinate.home, .at(1200)].map { ["lat": $0.latitude, "lon": $0.longitude] as JSONValue }
        let walk = try desk.editor("POST /preview", ["route": route, "mode": "walk"]).json
        #expect(
            walk.read("verdicts.story.id verdicts.kind") == "a c b alerted near withheld"
                && walk.all("verdicts.explanation")[2].contains("too recent"))
        let drive = try desk.editor("POST /preview", ["route": route, "mode": "drive"]).json
        #expect(drive.all("verdicts.kind").count == 3 && !drive.all("verdicts.kind").contains("alerted"))
    }

    @Test func anImageIsKnownByItsContentAndMarkupIsNoImage() throws {
        let png: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 0, 1, 2]
        let path = try desk.editor("POST /images", bytes: png).json.read("path")
        try desk.change("a") { $0.image = URL(string: server.address + path) }
        let answer = try server.get(path)
        #expect(Array(answer.body) == png && answer.headers["content-type"] == "image/png")
        #expect(
            try desk.editor("POST /images", bytes: Array("<svg onload='x'/>".utf8)).fault == "400 invalid_field image")
        #expect(try desk("POST /editor/api/images", headers: ["Content-Length: 1048577"]).status >= 400)
    }

    @Test func formulasStayTextInEverySpreadsheetAndReadBackAsTheyWere() throws {
        let title = "=HYPERLINK(\"javascript:x\", \"<b>\")"
        try desk.change("a") { $0.title = title }
        try server.client(nil)(
            "POST /v1/counts",
            ["counts": [["story": "a", "day": "2026-05-15", "shown": 1, "opened": 0] as JSONValue]] as JSONValue)
        let rejected = try desk.bring(["=a.csv": "title,lat,lon,link\nA,1,1,javascript:alert(1)"])
        #expect(rejected.read("problems.message").contains("not an http"))
        for path in ["/stories.csv", "/counts.csv", "/imports/\(rejected.read("id"))/problems.csv"] {
            let text = try desk.editor("GET \(path)").text
            #expect(text.contains("\"'=") && !text.contains("\"=") && !text.contains(",="), "\(path)")
        }
        #expect(try desk.bring(["stories.csv": desk.editor("GET /stories.csv").text]).read("unchanged") == "4")
    }

    @Test func anExportCarriesPeopleAreasImagesAndTheQueue() throws {
        try desk.editor("PUT /areas/school", Story.at(150, radius: 60).places[0].json + ["title": "School"])
        try desk.editor("POST /images", bytes: [0xFF, 0xD8, 0xFF, 0])
        try desk.bring(["a.csv": "title,lat,lon,address\nZero,0,0\nWaiting,,,1 Main St"])
        let export = try desk.editor("GET /export.jsonl").text
        let folder = try Scratch()
        try folder.write("export", export)
        #expect(try folder.hereabouts("import export").status == 0 && folder.hereabouts("export").output == export)
        let copy = try TestServer(in: folder)
        let admin = try copy.signedIn(
            by: copy.stranger.editor("POST /session", ["email": "admin@example.org", "password": TestServer.password]))
        #expect(try admin.review == desk.review && copy.liveTitles == ["Story b", "Story c"])
    }

    @MainActor @Test(arguments: [true, false])
    func countsComeOnlyFromAnAppThatOptsInAndOnlyOnceTheDayIsOver(optsIn: Bool) throws {
        let phone = TestPhone(on: Outing(from: .home).walk(to: .at(320)).wait(for: .seconds(3 * 86_400)))
        var configuration = Hereabouts.Configuration(places: .server(try #require(URL(string: server.address))))
        configuration.reportsCounts = optsIn
        phone.install(configuration).start()
        phone.run(for: .seconds(600))
        phone.tap(try #require(phone.notifications.first))
        phone.run(for: .seconds(600))
        #expect(try desk.editor("GET /counts").json.all("stories") == [])
        for _ in 0..<2 {
            server.pass(seconds: 86_400)
            phone.run(for: .seconds(86_400))
            phone.openApp()
            phone.run(for: .seconds(60))
        }
        #expect(
            try desk.editor("GET /counts?days=3").json.read("days.shown days.opened")
                == (optsIn ? "1 0 0 1 0 0" : "0 0 0 0 0 0"))
    }
}
