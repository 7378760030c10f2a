import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStories
import HereaboutsText
import Testing

/// Stories and places that an editor took out, and that their source offers again.
@Suite struct ReturningRowTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer()
        desk = try server.person(.admin)
    }

    private func publish(_ sheet: String) throws {
        try desk.bring(["a.csv": sheet], ["publish": true])
        try desk.waitForGeocoder()
    }

    private func publishAllDrafts(count: Int) throws {
        let answer = try desk.editor("POST /bulk?status=draft", ["action": "publish", "count": count])
        try #require(answer.status == 200)
    }

    /// It puts each address as many hundred metres east of home as its house number.
    private func useGeocoder() throws -> StandIn {
        let geocoder = try StandIn { request in
            let number = Double(request["q"]?.prefix(1) ?? "") ?? 0
            return Sample.nominatim((.at(100 * number), 30))
        }
        try desk.choose("nominatim", at: geocoder)
        return geocoder
    }

    @Test(arguments: [("category", "Crime"), ("start", "2099-01-01T00:00:00Z"), ("status", "draft")])
    func aSecondFileDoesNotPublishAStoryThatWaits(column: String, value: String) throws {
        try publish("id,title,lat,lon,\(column)\nfirst,Raid on Pine Street,39.95,-75.16,\(value)")
        let second =
            "id,title,lat,lon\nsecond,Raid on Pine Street,39.9501,-75.16\nother,Mural,39.95,-75.16\nx,X,39.96,-75.16"
        for _ in 1...2 {
            try desk.bring(["b.csv": second], ["publish": true])
            #expect(try server.liveTitles == ["Mural", "X"])
        }
    }

    @Test func publishingAllDraftsSkipsADeletedStoryThatAnImportBroughtBack() throws {
        let sheet = "id,title,lat,lon\na,A,39.95,-75.16\nb,B,39.951,-75.16"
        try desk.bring(["a.csv": sheet])
        try desk.bulk("delete", ["a"])
        try desk.bring(["a.csv": sheet])
        try publishAllDrafts(count: 2)
        #expect(try server.liveTitles == ["B"])
    }

    @Test func storiesThatWereMadeDraftsTogetherCanBePublishedTogether() throws {
        try publish("id,title,lat,lon\na,A,39.95,-75.16\nb,B,39.951,-75.16")
        try desk.bulk("draft", ["a", "b"])
        try publishAllDrafts(count: 2)
        #expect(try server.liveTitles == ["A", "B"])
    }

    @Test(arguments: [true, false]) func aRemovedPlaceStaysOutWhenItsAddressIsCorrected(hasIDs: Bool) throws {
        let geocoder = try useGeocoder()
        let sheet = { (home: String) in
            "\(hasIDs ? "id" : "notes"),story,title,address\nschool,a,Found,1 School St\nhome,a,Found,\(home)"
        }
        try publish(sheet("2 Home St"))
        try desk.change("a") { story in story.places.removeAll { $0.area.bounds.center.distance(to: .at(200)) < 10 } }
        try #require(try server.liveTitles == ["Found"])

        try publish(sheet("3 Home St"))

        #expect(try server.liveTitles == ["Found"])
        #expect(geocoder.requests.count == 2)
    }

    @Test func aDeletedRowWithOnlyAnAddressIsRecognisedAfterItsTitleIsCorrected() throws {
        let geocoder = try useGeocoder()
        try publish("title,address\nGirl found safe at hom,2 Home St")
        try desk.bulk("delete", desk("GET /v1/stories").ids("stories"))
        try publish("title,address\nGirl found safe at home,2 Home St")
        #expect(try server.liveTitles == [])
        #expect(geocoder.requests.count == 1)
    }

    @Test func anEditorsEmbargoOutlastsTheUndoOfItsImport() throws {
        let sheet = "id,title,lat,lon\na,A,39.95,-75.16"
        try publish(sheet)
        let revision = try desk.lastRevision
        try desk.change("a") { $0.schedule.start = .noon + 3600 }
        try desk.undo(revision, isForced: true)
        try publish(sheet)
        #expect(try server.liveTitles == [])
    }

    @Test func anUndoneFetchOfAFollowedSiteIsNotRepeated() throws {
        let paper = try FollowedPaper(blurb: "A child was found", followedBy: desk)
        paper.rewrite("Zelda was found")
        server.pass(seconds: 16 * 60)
        try #require(try eventually { try server.shows("Zelda") })

        try desk.undo(desk.lastRevision)
        try desk.bring(address: paper.address, ["publish": true])

        #expect(try !server.shows("Zelda"))
        #expect(try server.shows("A child was found"))
    }

    @Test(arguments: [("status", "Draft"), ("status", "private"), ("post_status", "future")])
    func aRowThatSaysItIsUnpublishedIsNotPublishedWhereverItStands(column: String, status: String) throws {
        let rows = ["a,a,A,39.95,-75.16,\(status)", "b,b,B,39.951,-75.16,", "c,b,B,39.952,-75.16,\(status)"]
        try publish((["id,story,title,lat,lon,\(column)"] + rows).joined(separator: "\n"))
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["b"])
    }

    @Test func aNewCategoryWithARemovedWordIsLeftOutAndTheStoryStaysLive() throws {
        try publish("id,title,lat,lon,category\na,Zelda is safe,39.95,-75.16,News")
        try desk.change("a") { $0.title = "A child is safe" }
        try publish("id,title,lat,lon,category\na,Zelda is safe,39.95,-75.16,News;Zelda;Local")
        #expect(try desk.story("a").read("status categories") == "published News Local")
    }

    @Test func anEditorCanAddACategoryInBulkThatHasARemovedWord() throws {
        try publish("id,title,lat,lon\na,A food truck,39.95,-75.16")
        try desk.change("a") { $0.title = "A van" }
        try desk.bulk("add_category", ["a"], value: "Food")
        #expect(try desk.story("a").read("status categories") == "published Food")
    }

    @Test func aWithdrawnStoryIsRecognisedAFewMetresAway() throws {
        try publish("id,title,lat,lon\nw1,Mayor took bribe,39.95004,-75.16004")
        try desk.bulk("withdraw", ["w1"])
        try desk.bring(["other.csv": "id,title,lat,lon\nw2,Mayor took a bribe,39.9499,-75.16"], ["publish": true])
        #expect(try server.liveTitles == [])
    }

    @Test func aRemovedPlaceIsRecognisedUnderAnotherID() throws {
        try publish("id,story,title,lat,lon\nschool,a,A,39.95,-75.16\nhome,a,A,39.96123,-75.17123")
        try desk.change("a") { $0.places.removeLast() }
        try publish("id,story,title,lat,lon\nschool,a,A,39.95,-75.16\nhouse,a,A,39.9612,-75.1712")
        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["school"])
    }

    @Test(arguments: [true, false]) func anOldSpreadsheetUndoesNoLaterEditToAStoryWrittenByHand(isEditors: Bool) throws
    {
        try desk("POST /v1/stories", Story.at(0) { $0.blurb = "He was charged" }.json + ["status": "published"])
        let own = "id,title,blurb,start,category,lat,lon\na,Story a,He was charged,,,39.95,-75.16"
        let sheet = isEditors ? try desk.editor("GET /stories.csv").text : own
        try desk.change("a") { story in
            story.blurb = "He was charged, and later cleared"
            story.schedule.start = .noon + 3600
            story.categories = ["Courts"]
        }

        try desk.bring(["stories.csv": sheet.replacing("Story a", with: "Retitled")])

        let story = try desk.story("a")
        #expect(story.read("title") == "Retitled")
        #expect(story.read("blurb") == "He was charged, and later cleared")
        #expect(story.read("start categories") == "2026-05-16T13:00:00Z Courts")
    }

    @Test func theEditorsSpreadsheetComesBackTheSameOnAnotherSite() throws {
        var twoPlaces = Story.at(0) { $0.categories = ["Arts, culture"] }
        twoPlaces.places = [
            Place(id: "1", latitude: 39.95, longitude: -75.16), Place(id: "2", latitude: 39.96, longitude: -75.16),
        ]
        twoPlaces.places[0].title = "=The first"
        var draft = twoPlaces
        draft.id = "draft"
        let stories = [
            (twoPlaces, "published"), (draft, "draft"), (.at(9, id: "gone"), "withdrawn"),
            (.deal("lunch", .cachedFix), "published"),
        ]
        for (story, status) in stories { try desk("POST /v1/stories", story.json + ["status": status]) }

        let other = try TestServer()
        let otherDesk = try other.person(.admin)
        try otherDesk.bring(["stories.csv": desk.editor("GET /stories.csv").text], ["publish": true])

        for (story, status) in stories {
            #expect(try Story(JSONFields(otherDesk.story(story.id))) == Story(JSONFields(desk.story(story.id))))
            #expect(try otherDesk.story(story.id).read("status") == status)
        }
    }
}
