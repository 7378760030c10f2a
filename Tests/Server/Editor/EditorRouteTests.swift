import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import Testing

/// The routes behind the editor's pages, called as a signed-in admin's browser calls them.
@Suite struct EditorRouteTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        // Going east from home, a reader passes through "a", then beside "c", then through "b".
        let stories: [Story] = [.at(300) { $0.categories = ["Food"] }, .at(800, id: "b"), .at(550, 150, id: "c")]
        server = try TestServer(stories)
        admin = try server.person(.admin)
    }

    @Test func aBulkEditTakesWhatTheFilterShowedAndIsUndoneAsOne() throws {
        // The count is what the page showed. This filter finds one story, and not two.
        let outdated = try admin.editor("POST /bulk?category=food", ["action": "withdraw", "count": 2])
        #expect(outdated.fault == "409 conflict")

        let withdrawal = try admin.editor("POST /bulk?q=story", ["action": "withdraw", "count": 3])
        #expect(try server.liveTitles == [])
        #expect(try admin.editor("GET /stories?state=withdrawn").json.read("count") == "3")

        let revision = withdrawal.json.read("revision")
        try admin.editor("POST /changes/\(revision)/undo")
        #expect(try server.liveTitles.count == 3)
        let history = try admin.editor("GET /stories/a/history").json
        #expect(history.all("changes.summary").first == "Undid: Withdrew 3 stories")
    }

    @Test func theMapCountsEveryPlaceInViewAtAnyZoom() throws {
        let stories = Story.scattered(400, within: 5000)
        let crowdedServer = try TestServer(stories)
        let contributor = try crowdedServer.person(.contributor)
        let south = Coordinate.home.latitude
        let placesInView = stories.count { $0.places[0].area.bounds.center.latitude >= south }

        for zoom in [2, 11, 17] {
            let map = try contributor.editor("GET /map?bbox=-76,\(south),-75,41&zoom=\(zoom)").json
            let clusterSizes = map.all("marks.count").compactMap { Int($0) }
            #expect(clusterSizes.reduce(0, +) == placesInView, "zoom \(zoom)")
        }
    }

    @Test func twoPeopleInOneStoryHearOfEachOtherForThirtySeconds() throws {
        let colleague = try server.person(.editor)

        #expect(try admin.editor("POST /stories/a/presence").json.all("others") == [])
        #expect(try colleague.editor("POST /stories/a/presence").json.all("others") == ["admin"])

        server.pass(seconds: 31)
        #expect(try colleague.editor("POST /stories/a/presence").json.all("others") == [])
    }

    @Test func nothingThatTouchesANoAlertAreaReachesAPhone() throws {
        try addSchoolAsNoAlertArea()
        try admin.runImport(["a.csv": "title,lat,lon\nBeside the school,39.95,-75.1585"], ["publish": true])

        #expect(try server.liveTitles == ["Story b", "Story c"])
        #expect(try admin.editor("POST /stories/a/presence").json.read("silenced.area") == "School")

        try admin.editor("DELETE /areas/school")
        #expect(try server.liveTitles.count == 4)
    }

    @Test func theWalkPreviewSaysWhatAlertsAndWhyTheRestDoNot() throws {
        let route = [Coordinate.home, .at(1200)].map { ["lat": $0.latitude, "lon": $0.longitude] as JSONValue }

        let walk = try admin.editor("POST /preview", ["route": route, "mode": "walk"]).json
        #expect(walk.all("verdicts.story.id") == ["a", "c", "b"])
        #expect(walk.all("verdicts.kind") == ["alerted", "near", "withheld"])
        let whyWithheld = try #require(walk.all("verdicts.explanation").last)
        #expect(whyWithheld.contains("too recent"))

        let drive = try admin.editor("POST /preview", ["route": route, "mode": "drive"]).json
        #expect(drive.all("verdicts.kind").count == 3)
        #expect(!drive.all("verdicts.kind").contains("alerted"))
    }

    @Test func anImageIsKnownByItsContentAndMarkupIsNoImage() throws {
        let png: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 0, 1, 2]
        let path = try admin.editor("POST /images", bytes: png).json.read("path")
        try admin.change("a") { $0.image = URL(string: server.address + path) }

        let served = try server.get(path)
        #expect(Array(served.body) == png)
        #expect(served.headers["content-type"] == "image/png")

        let svg = Array("<svg onload='x'/>".utf8)
        #expect(try admin.editor("POST /images", bytes: svg).fault == "400 invalid_field image")

        let oneByteTooMany = 1024 * 1024 + 1
        #expect(try admin("POST /editor/api/images", headers: ["Content-Length: \(oneByteTooMany)"]).status >= 400)
    }

    @Test func formulasStayTextInEverySpreadsheetAndReadBackAsTheyWere() throws {
        // A story's title is in the stories' and the counts' sheets, and a file's name is in the problems' sheet.
        try admin.change("a") { $0.title = "=HYPERLINK(\"javascript:x\", \"<b>\")" }
        let count: JSONValue = ["story": "a", "day": "2026-05-15", "shown": 1, "opened": 0]
        try server.client(nil)("POST /v1/counts", ["counts": [count]] as JSONValue)
        let report = try admin.runImport(["=a.csv": "title,lat,lon,link\nA,1,1,javascript:alert(1)"])
        #expect(report.read("problems.message").contains("not an http"))

        // An apostrophe before the equals sign makes a spreadsheet show the cell as text.
        for path in ["/stories.csv", "/counts.csv", "/imports/\(report.read("id"))/problems.csv"] {
            let csv = try admin.editor("GET \(path)").text
            #expect(csv.contains("\"'="), "\(path)")
            #expect(!csv.contains("\"="), "\(path)")
            #expect(!csv.contains(",="), "\(path)")
        }

        let downloaded = try admin.editor("GET /stories.csv").text
        #expect(try admin.runImport(["stories.csv": downloaded]).read("unchanged") == "4")
    }

    @Test func anExportCarriesPeopleAreasImagesAndTheReviewQueue() throws {
        let jpeg: [UInt8] = [0xFF, 0xD8, 0xFF, 0]
        let rowsThatNeedReview = "title,lat,lon,address\nZero,0,0\nWaiting,,,1 Main St"
        try addSchoolAsNoAlertArea()
        try admin.editor("POST /images", bytes: jpeg)
        try admin.runImport(["a.csv": rowsThatNeedReview])
        let export = try admin.editor("GET /export.jsonl").text

        let folder = try Scratch()
        try folder.write("export", export)
        #expect(try folder.hereabouts("import export").status == 0)
        #expect(try folder.hereabouts("export").output == export)

        let copy = try TestServer(in: folder)
        let credentials: JSONValue = ["email": "admin@example.org", "password": TestServer.password]
        let adminOfCopy = try copy.signedIn(by: copy.stranger.editor("POST /session", credentials))
        #expect(try adminOfCopy.review == admin.review)
        #expect(try copy.liveTitles == ["Story b", "Story c"])
    }

    /// The area overlaps the place of story "a", and no other.
    private func addSchoolAsNoAlertArea() throws {
        let circle = Story.at(150, radius: 60).places[0]
        try admin.editor("PUT /areas/school", circle.json + ["title": "School"])
    }
}
