import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStories
import HereaboutsText
import Testing

/// Stories and places that an editor took out, and that their source offers again.
@Suite struct ReturningRowTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    /// Imports and publishes a CSV file, and waits until its addresses have been looked up.
    private func publish(_ sheet: String) throws {
        try admin.runImport(["a.csv": sheet], ["publish": true])
        try admin.waitForGeocoder()
    }

    /// - Parameter count: How many drafts there are, which a bulk action on a whole list must state.
    private func publishAllDrafts(count: Int) throws {
        let answer = try admin.editor("POST /bulk?status=draft", ["action": "publish", "count": count])
        try #require(answer.status == 200)
    }

    /// Sets up a geocoder that puts house number 1 at 100 m east of home, number 2 at 200 m, and so on.
    private func startGeocoder() throws -> StandIn {
        let geocoder = try StandIn { request in
            let houseNumber = Double(request["q"]?.prefix(1) ?? "") ?? 0
            return Sample.nominatim((.at(100 * houseNumber), 30))
        }
        try admin.useGeocoder("nominatim", at: geocoder)
        return geocoder
    }

    // MARK: Stories that were taken down

    @Test func aWithdrawnStoryIsRecognisedAFewMetresAway() throws {
        try publish("id,title,lat,lon\nw1,Mayor took bribe,39.95004,-75.16004")
        try admin.bulk("withdraw", ["w1"])
        try admin.runImport(["other.csv": "id,title,lat,lon\nw2,Mayor took a bribe,39.9499,-75.16"], ["publish": true])

        #expect(try server.liveTitles == [])
    }

    @Test func aDeletedRowWithOnlyAnAddressIsRecognisedAfterItsTitleIsCorrected() throws {
        let geocoder = try startGeocoder()
        try publish("title,address\nGirl found safe at hom,2 Home St")
        let storyIDs = try admin("GET /v1/stories").ids("stories")
        try admin.bulk("delete", storyIDs)

        try publish("title,address\nGirl found safe at home,2 Home St")

        #expect(try server.liveTitles == [])
        #expect(geocoder.requests.count == 1)
    }

    @Test func publishingAllDraftsSkipsADeletedStoryThatAnImportBroughtBack() throws {
        let sheet = "id,title,lat,lon\na,A,39.95,-75.16\nb,B,39.951,-75.16"
        try admin.runImport(["a.csv": sheet])
        try admin.bulk("delete", ["a"])
        try admin.runImport(["a.csv": sheet])
        try publishAllDrafts(count: 2)

        #expect(try server.liveTitles == ["B"])
    }

    @Test func storiesThatWereMadeDraftsTogetherCanBePublishedTogether() throws {
        try publish("id,title,lat,lon\na,A,39.95,-75.16\nb,B,39.951,-75.16")
        try admin.bulk("draft", ["a", "b"])
        try publishAllDrafts(count: 2)

        #expect(try server.liveTitles == ["A", "B"])
    }

    // MARK: Stories that are not public yet

    @Test(arguments: [("category", "Crime"), ("start", "2099-01-01T00:00:00Z"), ("status", "draft")])
    func aSecondFileDoesNotPublishACopyOfAStoryThatIsNotYetPublic(column: String, value: String) throws {
        try publish("id,title,lat,lon,\(column)\nfirst,Raid on Pine Street,39.95,-75.16,\(value)")
        let secondFile = """
            id,title,lat,lon
            second,Raid on Pine Street,39.9501,-75.16
            other,Mural,39.95,-75.16
            x,X,39.96,-75.16
            """

        // The copy is new in the first import, and is a stored draft in the second.
        for _ in 1...2 {
            try admin.runImport(["b.csv": secondFile], ["publish": true])
            #expect(try server.liveTitles == ["Mural", "X"])
        }
    }

    @Test(arguments: [("status", "Draft"), ("status", "private"), ("post_status", "future")])
    func anUnpublishedRowIsLeftOutWhetherItIsAStoryOrOneOfItsPlaces(column: String, status: String) throws {
        try publish(
            """
            id,story,title,lat,lon,\(column)
            a,a,A,39.95,-75.16,\(status)
            b,b,B,39.951,-75.16,
            c,b,B,39.952,-75.16,\(status)
            """)

        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["b"])
    }

    @Test func anEditorsEmbargoOutlastsTheUndoOfItsImport() throws {
        let sheet = "id,title,lat,lon\na,A,39.95,-75.16"
        try publish(sheet)
        let importRevision = try admin.lastRevision
        try admin.change("a") { $0.schedule.start = .noon + 3600 }
        try admin.undo(importRevision, isForced: true)
        try publish(sheet)

        #expect(try server.liveTitles == [])
    }

    // MARK: Places that were removed

    @Test(arguments: [true, false])
    func aRemovedPlaceStaysOutWhenItsAddressIsCorrected(hasIDs: Bool) throws {
        func sheet(homeAddress: String) -> String {
            let firstColumn = hasIDs ? "id" : "notes"
            return """
                \(firstColumn),story,title,address
                school,a,Found,1 School St
                home,a,Found,\(homeAddress)
                """
        }
        let geocoder = try startGeocoder()
        try publish(sheet(homeAddress: "2 Home St"))
        let houseNumberTwo = Coordinate.at(200)
        try admin.change("a") { story in
            story.places.removeAll { $0.area.bounds.center.distance(to: houseNumberTwo) < 10 }
        }
        try #require(try server.liveTitles == ["Found"])

        try publish(sheet(homeAddress: "3 Home St"))

        #expect(try server.liveTitles == ["Found"])
        #expect(geocoder.requests.count == 2, "the corrected address is not looked up")
    }

    @Test func aRemovedPlaceIsRecognisedUnderAnotherID() throws {
        try publish("id,story,title,lat,lon\nschool,a,A,39.95,-75.16\nhome,a,A,39.96123,-75.17123")
        try admin.change("a") { $0.places.removeLast() }
        try publish("id,story,title,lat,lon\nschool,a,A,39.95,-75.16\nhouse,a,A,39.9612,-75.1712")

        #expect(try server.get(Coordinate.home.nearestPath).ids("places") == ["school"])
    }

    // MARK: Words that were removed

    @Test func aNewCategoryWithARemovedWordIsLeftOutAndTheStoryStaysLive() throws {
        try publish("id,title,lat,lon,category\na,Zelda is safe,39.95,-75.16,News")
        try admin.change("a") { $0.title = "A child is safe" }
        try publish("id,title,lat,lon,category\na,Zelda is safe,39.95,-75.16,News;Zelda;Local")

        let story = try admin.story("a")
        #expect(story.read("status") == "published")
        #expect(story.all("categories") == ["News", "Local"])
    }

    @Test func anEditorCanAddACategoryInBulkThatHasARemovedWord() throws {
        try publish("id,title,lat,lon\na,A food truck,39.95,-75.16")
        try admin.change("a") { $0.title = "A van" }
        try admin.bulk("add_category", ["a"], value: "Food")

        let story = try admin.story("a")
        #expect(story.read("status") == "published")
        #expect(story.all("categories") == ["Food"])
    }

    @Test func anUndoneFetchOfAFollowedSiteIsNotRepeated() throws {
        let paper = try FollowedPaper(blurb: "A child was found", followedBy: admin)
        paper.rewrite("Zelda was found")
        server.pass(seconds: 16 * 60)
        try #require(try eventually { try server.shows("Zelda") })

        try admin.undo(admin.lastRevision)
        try admin.runImport(address: paper.address, ["publish": true])

        #expect(try !server.shows("Zelda"))
        #expect(try server.shows("A child was found"))
    }

    // MARK: Spreadsheets of a site's own stories

    @Test(arguments: [true, false])
    func anOldSpreadsheetUndoesNoLaterEditToAStoryWrittenByHand(isExportedFromSite: Bool) throws {
        try admin("POST /v1/stories", Story.at(0) { $0.blurb = "He was charged" }.json + ["status": "published"])
        let handMadeSheet = "id,title,blurb,start,category,lat,lon\na,Story a,He was charged,,,39.95,-75.16"
        let sheet = try isExportedFromSite ? admin.editor("GET /stories.csv").text : handMadeSheet
        try admin.change("a") { story in
            story.blurb = "He was charged, and later cleared"
            story.schedule.start = .noon + 3600
            story.categories = ["Courts"]
        }

        try admin.runImport(["stories.csv": sheet.replacing("Story a", with: "Retitled")])

        let story = try admin.story("a")
        #expect(story.read("title") == "Retitled")
        #expect(story.read("blurb") == "He was charged, and later cleared")
        #expect(story.read("start") == "2026-05-16T13:00:00Z")
        #expect(story.all("categories") == ["Courts"])
    }

    @Test func anExportedSpreadsheetGivesTheSameStoriesOnAnotherSite() throws {
        // The category has a comma in it, and the first place's title looks like a formula.
        var withTwoPlaces = Story.at(0) { $0.categories = ["Arts, culture"] }
        withTwoPlaces.places = [
            Place(id: "1", latitude: 39.95, longitude: -75.16),
            Place(id: "2", latitude: 39.96, longitude: -75.16),
        ]
        withTwoPlaces.places[0].title = "=The first"
        var draft = withTwoPlaces
        draft.id = "draft"
        let stories: [(story: Story, status: String)] = [
            (withTwoPlaces, "published"),
            (draft, "draft"),
            (.at(9, id: "gone"), "withdrawn"),
            (.deal("lunch", .cachedFix), "published"),
        ]
        for (story, status) in stories {
            try admin("POST /v1/stories", story.json + ["status": status])
        }
        let exportedSheet = try admin.editor("GET /stories.csv").text

        let otherServer = try TestServer()
        defer { withExtendedLifetime(otherServer) {} }
        let otherAdmin = try otherServer.person(.admin)
        try otherAdmin.runImport(["stories.csv": exportedSheet], ["publish": true])

        for (story, status) in stories {
            let original = try admin.story(story.id)
            let copy = try otherAdmin.story(story.id)
            #expect(try Story(JSONFields(copy)) == Story(JSONFields(original)))
            #expect(copy.read("status") == status)
        }
    }
}
