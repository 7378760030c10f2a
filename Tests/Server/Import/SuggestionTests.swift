import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Testing

/// Places that are suggested from a post's own words, and what an editor does with them in Review.
@Suite struct SuggestionTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    private func importWithMap(_ posts: String...) throws {
        try server.importTownMap()
        try admin.runImport(["posts.xml": Sample.feed(posts.joined())])
    }

    /// Accepts the sure suggestions, as many as there are, and publishes their stories.
    @discardableResult
    private func acceptSure() throws -> JSONValue {
        let count = try admin.searchedReview("doubt=sure")["row_count"]
        return try admin.editor("POST /review/accept", ["count": count, "publish": true]).json
    }

    @discardableResult
    private func place(_ item: JSONValue, at point: Coordinate, named name: String) throws -> Answer {
        let body: JSONValue = ["subject": item["subject"], "lat": point.latitude, "lon": point.longitude, "name": name]
        return try admin.editor("POST /review/place", body)
    }

    private var learnedNames: [String] { get throws { try admin.editor("GET /names").json.all("names.name") } }

    // MARK: Finding

    @Test func postsThatCameBeforeTheMapGetSuggestionsAndNothingIsPublished() throws {
        try admin.runImport(["posts.xml": TownPosts.archive], ["publish": true])
        #expect(try admin.review.read("findings.finding findings.count suggesting.has_map") == "unread 6 false")

        try server.importTownMap()

        let park = try admin.reviewItem("swings")
        #expect(park.read("finding") == "sure")
        #expect(park.all("candidates.words").first == "Juniper Park")
        #expect(!park.all("candidates.polygons").isEmpty)
        #expect(try admin.reviewItem("autumn").read("finding") == "nothing", "the paper's footer is not a place")
        #expect(try server.liveTitles == [])
    }

    @Test func aNewMapHasThePostsSearchedAgain() throws {
        try importWithMap(TownPosts.carBarn)
        #expect(try admin.reviewItem("dancing").all("candidates.label").contains("Car Barn") == false)

        var extract = TestTown.extract
        extract.addNode(at: .at(900, -300), tags: ["amenity": "theatre", "name": "Car Barn"])
        let path = server.scratch["newer.osm.pbf"].path
        try extract.write(to: path)
        try server.importTownMap(fromPath: path)

        #expect(try admin.reviewItem("dancing").all("candidates.label").first == "Car Barn")
    }

    @Test func aNewPostFromAFollowedSiteGetsSuggestionsAndIsNotPublished() throws {
        let answer = { @Sendable (posts: String) in
            Response(type: "application/xml", body: Array(Sample.feed(posts).utf8))
        }
        let site = try StandIn { _ in answer(TownPosts.opinion) }
        try server.importTownMap()
        try admin.configure(["allow_private_fetches": true])
        let report = try admin.runImport(address: site.address, ["publish": true])
        try admin.editor("POST /follows", ["import": report["id"], "minutes": 15])

        site.answer { _ in answer(TownPosts.park + TownPosts.opinion) }
        server.pass(seconds: 16 * 60)

        #expect(try eventually { try admin.editor("GET /review?doubt=sure").json.read("row_count") == "1" })
        #expect(try server.liveTitles == [])
        withExtendedLifetime(site) {}
    }

    @Test func theWholeTextIsForEditorsOnlyAndIsInAnExport() throws {
        try importWithMap(TownPosts.park)
        let id = try admin.reviewItem("swings").read("rows.story.id")
        try acceptSure()

        let text = try admin.editor("GET /stories/\(id.inPath)/text").json.read("text")
        #expect(text.contains("\nVolunteers in overalls"))
        #expect(try server.liveTitles == ["New swings for Juniper Park"])
        #expect(try !admin.story(id.inPath).serialized.contains("overalls"), "only the story is ever published")
        #expect(try admin.editor("GET /export.jsonl").text.contains("overalls"))
    }

    // MARK: The list

    @Test func theListIsSearchedFilteredAndPaged() throws {
        try server.importTownMap()
        try admin.runImport(["posts.xml": TownPosts.archive])

        #expect(try admin.searchedReview("q=OVERALLS").all("items.rows.story.title") == ["New swings for Juniper Park"])
        #expect(try admin.searchedReview("q=%25").read("row_count") == "0")
        #expect(try admin.searchedReview("doubt=nothing&q=barn").read("row_count") == "2")
        #expect(try admin.searchedReview("limit=4").read("has_more") == "true")

        let lastPage = try admin.searchedReview("limit=4&offset=4")
        #expect(lastPage.all("items.finding") == ["nothing", "nothing"], "the surest come first")
        #expect(lastPage.read("has_more") == "false")
    }

    @Test func allThatASearchFindsCanBeLeftOutAndSentBack() throws {
        try admin.runImport(["posts.xml": TownPosts.archive])
        #expect(try admin.editor("POST /review/dismiss?q=barn", ["count": 3]).fault == "409 conflict")
        try admin.editor("POST /review/dismiss?q=barn", ["count": 2])
        #expect(try admin.review.read("row_count") == "4")

        let answer = try admin.editor("POST /review/stories?state=unplaced", ["count": 6]).json

        #expect(answer.read("summary") == "Sent 2 stories to Review")
        #expect(answer.read("skipped.count skipped.reason") == "4 it is in Review already")
        #expect(try admin.review.read("row_count") == "6")
    }

    // MARK: Accepting

    @Test func anAcceptedOutlineAndRadiusOutliveTheNextImport() throws {
        try importWithMap(TownPosts.park, TownPosts.opinion)
        let parkID = try admin.reviewItem("swings").read("rows.story.id").inPath
        let opinion = try admin.reviewItem("autumn")
        try acceptSure()
        try admin.editor(
            "POST /review/place", ["subject": opinion["subject"], "lat": 39.95, "lon": -75.16, "radius": 240])

        let report = try admin.runImport(["posts.xml": Sample.feed(TownPosts.park, TownPosts.opinion)])

        #expect(report.read("unchanged review_rows") == "2 0")
        #expect(try !admin.story(parkID).all("places.polygons").isEmpty)
        #expect(try admin.story(opinion.read("rows.story.id").inPath).read("places.radius") == "240")
    }

    @Test func sureSuggestionsAreAcceptedAsOneChangeThatCanBeUndone() throws {
        try server.importTownMap()
        try admin.runImport(["posts.xml": TownPosts.archive])
        try admin.searchedReview()
        #expect(try admin.editor("POST /review/accept", ["count": 2]).fault == "409 conflict")

        let answer = try acceptSure()

        #expect(try server.liveTitles == ["A bakery opens at 320 Main Street", "New swings for Juniper Park"])
        #expect(answer.read("skipped.reason").hasSuffix("a house number in a sensitive story"))
        #expect(try admin.reviewItem("victim").read("caution") == "it is a house number in a sensitive story")
        #expect(try learnedNames == [])

        try admin.undo(answer.read("revision"))
        #expect(try server.liveTitles == [])
        #expect(try admin.searchedReview("doubt=sure").read("row_count") == "3")
    }

    @Test func bulkAcceptingKeepsEverySafeguard() throws {
        let opening = "A new bakery opened at 320 Main Street on Monday."
        let inPark = "The fair filled Juniper Park on Saturday."
        let privateLocation: KeyValuePairs = ["geo_latitude": "39.95", "geo_longitude": "-75.16", "geo_public": "0"]
        try admin.configure(["sensitive_categories": ["gossip"]])
        try importWithMap(
            TownPosts.post(1, "Loaves at 320 Main Street", opening, category: "Gossip"),
            TownPosts.post(2, "Brot an der Lindenstraße 12", "An der Lindenstraße 12 gab es einen Wohnungseinbruch."),
            TownPosts.post(3, "Whispers in Juniper Park", inPark, category: "Gossip"),
            TownPosts.post(4, "Bells in Juniper Park", inPark + " Bells rang."),
            TownPosts.post(5, "Kites over Juniper Park", inPark + " Kites flew.", meta: privateLocation))
        let takenDown = try admin.reviewItem("bells").read("rows.story.id")
        try admin.bulk("withdraw", [takenDown])
        try admin.bulk("draft", [takenDown])

        let answer = try acceptSure()

        #expect(try server.liveTitles == [])
        #expect(answer.read("summary") == "Accepted 2 sure suggestions")
        let cautions = try admin.searchedReview().all("items.caution").sorted()
        let houseNumber = "it is a house number in a sensitive story"
        #expect(cautions == [houseNumber, houseNumber])
        #expect(try admin.searchedReview("q=kites").read("row_count") == "0", "a private location is not looked for")
    }

    @Test func aPlaceThatTheSourceTookAwayIsNotFoundAgainInBulk() throws {
        let text = "The fair filled Juniper Park on Saturday."
        let located = TownPosts.post(2, "Loaves", "Rye.", meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16"])
        try importWithMap(
            TownPosts.post(1, "Fair", text, meta: ["geo_latitude": "39.95", "geo_longitude": "-75.16"]), located)

        try admin.runImport(["posts.xml": Sample.feed(TownPosts.post(1, "Fair", text), located)])

        #expect(try admin.reviewItem("fair").read("caution") == "its source has withheld its location")
    }

    @Test func aStoryThatWasWrittenHereIsPlacedInBulkButNotPublished() throws {
        try server.importTownMap()
        let story: JSONValue = ["id": "a", "title": "Swings for Juniper Park", "blurb": "Juniper Park has new swings."]
        try server.person(.contributor)("POST /v1/stories", story)
        try admin.editor("POST /review/stories", ["ids": ["a"]])

        try acceptSure()

        #expect(try admin.story("a").read("status places.id") == "draft a")
    }

    // MARK: Learning

    @Test func aNameThatWasPlacedOnceIsSuggestedUntilItIsForgotten() throws {
        try server.importTownMap()
        try admin.runImport(["posts.xml": TownPosts.archive])

        try place(admin.reviewItem("dancing"), at: .at(900, -300), named: "Car  Barn")

        #expect(try learnedNames == ["Car Barn"])
        #expect(try admin.reviewItem("roof").read("candidates.kind") == "learned")
        try server.scratch.write("new.xml", Sample.feed(TownPosts.carBarnAgain))
        #expect(try server.scratch.hereabouts("locate new.xml --json").output.contains("\"name\":\"Car Barn\""))

        try admin.editor("POST /names/forget", ["name": "car barn"])
        #expect(try admin.reviewItem("roof").read("finding") == "nothing")
        #expect(try admin.editor("POST /names/forget", ["name": "car barn"]).status == 404)
    }

    @Test func anUndoTakesALessonBackAndARedoTeachesItAgain() throws {
        try importWithMap(TownPosts.carBarn, TownPosts.carBarnAgain)
        try place(admin.reviewItem("dancing"), at: .home, named: "Car Barn")
        let move = try place(admin.reviewItem("roof"), at: .at(0, 500), named: "the Car Barn")

        try admin.undo(move.json.read("revision"))
        #expect(try learnedNames == ["Car Barn"])

        try admin.undo(admin.lastRevision)
        #expect(try learnedNames == ["Car Barn", "the Car Barn"])
    }

    @Test func theNameOfAChainIsNotOfferedForLearning() throws {
        var extract = TestTown.extract
        extract.addNode(at: .at(900, -300), tags: ["amenity": "cafe", "name": "Blue Kettle Café"])
        let path = server.scratch["chain.osm.pbf"].path
        try extract.write(to: path)
        try server.importTownMap(fromPath: path)
        let post = TownPosts.post(7, "Scones", "Scones are back at Blue Kettle Café.")

        try admin.runImport(["posts.xml": Sample.feed(post, TownPosts.park)])

        #expect(try admin.reviewItem("scones").all("candidates.is_name").prefix(2) == ["false", "false"])
        #expect(try admin.reviewItem("swings").all("candidates.is_name").first == "true")
    }

    @Test func aLearnedNameWithANumberIsNotAcceptedInBulkForASensitiveStory() throws {
        let first = TownPosts.post(7, "Fest", "Das Fest ist im Haus Neuer Weg 12.")
        let second = TownPosts.post(8, "Einbruch: Neuer Weg 12", "Die Polizei ist in der Nacht am Neuer Weg 12.")
        try importWithMap(first, second)
        try place(admin.reviewItem("fest"), at: .at(900, -300), named: "Neuer Weg 12")
        try #require(admin.reviewItem("einbruch").read("finding") == "sure")

        let answer = try acceptSure()

        #expect(answer.serialized.contains("a house number in a sensitive story"))
    }

    @Test func aFileOfSummariesLeavesTheWholeTextAlone() throws {
        try importWithMap(TownPosts.burglary)
        let summaryOnly = TownPosts.burglary.replacing(/(?s)<content:encoded>.*<\/content:encoded>/, with: "")

        try admin.runImport(["posts.xml": Sample.feed(summaryOnly)])

        #expect(try admin.searchedReview("q=upstairs").read("row_count") == "1")
    }

    @Test func aContributorIsQuotedNothingOfTheWholeText() throws {
        try importWithMap(TownPosts.burglary)
        let body: JSONValue = ["story": try admin.reviewItem("night").read("rows.story.id")]
        try #require(!admin.editor("POST /suggest", body).json.all("suggestions.label").isEmpty)

        let answer = try server.person(.contributor).editor("POST /suggest", body)

        #expect(answer.json["suggestions"]?.elements == [])
    }

    @Test func aStoryThatAnEditorSentToReviewStaysThereAtTheNextImport() throws {
        let file: KeyValuePairs = ["a.csv": "id,title,lat,lon\npier,Pier,39.95,-75.16\n"]
        try admin.runImport(file)
        try admin.bulk("draft", ["pier"])
        try admin.change("pier") { $0.places = [] }
        try admin.editor("POST /review/stories", ["ids": ["pier"]])
        try #require(admin.review.read("row_count") == "1")

        try admin.runImport(["a.csv": "id,title,lat,lon\npier,The pier,39.95,-75.16\n"])

        #expect(try admin.review.read("row_count") == "1")
    }

    @Test func anAddressIsFoundWhateverItsAccents() throws {
        try admin.runImport(["a.csv": "title,address\nBakery,Müllerstraße 4\n"])

        #expect(try admin.editor("GET /review?q=M%C3%BCller").json.read("row_count") == "1")
    }

    @Test func aNeighbourhoodIsNotLearnedAsOnePlace() throws {
        try importWithMap(TownPosts.opinion)

        let answer = try place(admin.reviewItem("autumn"), at: .at(800, 500), named: "Foundry Hill")

        #expect(answer.status == 400)
        #expect(try learnedNames == [])
    }

    @Test func aHouseNumberIsNeverLearned() throws {
        try importWithMap(TownPosts.bakery)
        let item = try admin.reviewItem("bakery")
        #expect(item.all("candidates.is_name").first == "false")

        for name in ["7 Nowhere Road", "Lindenstraße 12", "x", String(repeating: "a", count: 101)] {
            #expect(try place(item, at: .home, named: name).fault == "400 invalid_field name", "\(name)")
        }
        #expect(try learnedNames == [])
    }

    // MARK: As an editor writes

    @Test func aStorysPageGetsSuggestionsFromWhatIsTypedAndFromTheWholeText() throws {
        let typed: JSONValue = ["title": "Swings", "text": "The new swings in Juniper Park opened."]
        #expect(try admin.editor("POST /suggest", typed).json.read("has_map") == "false")
        try importWithMap(TownPosts.park)
        let id = try admin.reviewItem("swings").read("rows.story.id")

        let suggestion = try admin.editor("POST /suggest", typed).json["suggestions"]?.elements?.first
        #expect(suggestion?["before"]?.serialized == #""The new swings in ""#)
        #expect(suggestion?["words"]?.text == "Juniper Park")
        #expect(try admin.editor("POST /suggest", ["story": id]).json.all("suggestions.label").first == "Juniper Park")

        let tooLong = String(repeating: "a", count: 100_001)
        #expect(try admin.editor("POST /suggest", ["text": tooLong]).fault == "400 invalid_field text")
    }
}

extension String {
    /// An imported post's id may have a slash in it.
    fileprivate var inPath: String { addingPercentEncoding(withAllowedCharacters: .alphanumerics) ?? self }
}
