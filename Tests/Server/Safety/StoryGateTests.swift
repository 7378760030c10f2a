import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import Testing

/// What no import, followed site or bulk edit may publish.
@Suite struct StoryGateTests {
    private let server: TestServer
    private let desk: Client

    init() throws {
        server = try TestServer()
        desk = try server.person(.admin)
    }

    /// Imports and publishes one story, `a`, with one more column.
    @discardableResult
    private func bring(_ column: String, _ value: String) throws -> JSONValue {
        try desk.bring(
            ["a.csv": "id,title,lat,lon,\(column)\na,Found safe,39.95,-75.16,\"\(value)\""], ["publish": true])
    }

    @Test func anEditStaysWhenTheSourceChangesAndTheConflictGoesToReview() throws {
        try bring("blurb", "Zelda was found")
        try desk.change("a") { $0.blurb = "A child was found" }

        #expect(try bring("blurb", "Zelda was found.").read("conflicts") == "1")
        #expect(try !server.shows("Zelda"))
        #expect(try server.shows("A child was found"))
        #expect(try desk.review.all("items.conflicts.theirs") == ["Zelda was found."])
    }

    @Test(arguments: [true, false]) func aPersonSettlesAConflictEitherWay(takesSource: Bool) throws {
        try bring("blurb", "Open on Monday")
        try desk.change("a") { $0.blurb = "Open on Tuesday" }
        try bring("blurb", "Open on Monday and Friday")
        let item = try #require(desk.review["items"]?.elements?.first)
        let take: [JSONValue] = takesSource ? [["field": "blurb"]] : []

        try desk.editor(
            "POST /review/conflict",
            ["story": "a", "version": item["version"], "baseline_tag": item["baseline_tag"], "take": take])

        #expect(try server.shows(takesSource ? "Monday and Friday" : "Tuesday"))
        try bring("blurb", "Open on Monday and Friday")
        #expect(try desk.review.all("items.subject") == [])
    }

    @Test func aRemovedNameDoesNotComeBackInAnotherField() throws {
        try bring("blurb", "Zelda was found")
        try desk.change("a") { $0.blurb = "A child was found" }
        try desk.bring(
            ["a.csv": "id,title,lat,lon,blurb\na,ZELDA found safe,39.95,-75.16,Zelda was found"], ["publish": true])
        #expect(try !server.shows("ZELDA"))
    }

    @Test func aFollowedSiteDoesNotBringBackARemovedName() throws {
        let paper = try FollowedPaper(blurb: "Zelda was found", followedBy: desk)
        try desk.change(desk("GET /v1/stories").ids("stories")[0]) { $0.blurb = "A child was found" }

        paper.rewrite("Zelda was found.")
        server.pass(seconds: 16 * 60)

        #expect(try eventually { try desk.review.read("counts.doubt") == "conflict" })
        withExtendedLifetime(paper) {}
        #expect(try !server.shows("Zelda"))
    }

    @Test(arguments: ["crime", "Crime & Courts", "News > Crime", "Obituary", "local;POLICE-BLOTTER"])
    func aLiveStoryThatGainsASensitiveCategoryBecomesADraft(category: String) throws {
        try bring("category", "news")
        #expect(try server.liveTitles == ["Found safe"])

        #expect(try bring("category", category).read("held") == "1")
        #expect(try server.liveTitles == [])
        #expect(try desk.story("a").read("note").contains("published by itself"))

        try desk.bulk("publish", ["a"])
        #expect(try server.liveTitles == [])

        try desk("POST /v1/stories/a/publish")
        #expect(try server.liveTitles == ["Found safe"])
    }

    @Test func aSensitiveTermPastTheLimitOfCategoriesStillCounts() throws {
        try bring("category", "news")
        try bring("category", ((1...30).map { "topic\($0)" } + ["crime"]).joined(separator: ";"))
        #expect(try server.liveTitles == [])
    }

    @Test func aWordThatOnlyStartsAlikeIsNotSensitive() throws {
        try bring("category", "Crimea")
        #expect(try server.liveTitles == ["Found safe"])
    }

    @Test func aCategoryThatIsAddedInBulkOrMadeSensitiveHoldsLiveStories() throws {
        try desk.bring(
            ["a.csv": "id,title,lat,lon,category\na,A,39.95,-75.16,news\nb,B,39.951,-75.16,Housing Court"],
            ["publish": true])
        try desk.bulk("add_category", ["a"], value: "Arrests")
        #expect(try server.liveTitles == ["B"])
        try desk.configure(["sensitive_categories": ["arrests", "courts"]])
        #expect(try server.liveTitles == [])
    }

    @Test func everyWriteNamesThePlacesThatItLeavesSilenced() throws {
        try desk("POST /v1/stories", Story.at(205, id: "beside").json + ["status": "published"])
        let area = try desk.editor("PUT /areas/shelter", Story.at(0).places[0].json + ["title": "Shelter"])
        #expect(area.json.all("silenced.story") == ["beside"])

        #expect(try desk("POST /v1/stories", Story.at(50, id: "inside")).json.all("silenced.area") == ["Shelter"])

        let report = try bring("radius", "2000")
        #expect(report.read("placed_rows silenced_rows") == "0 1")
        #expect(report.read("problems.message").contains("Shelter"))
    }

    @Test func anEmbargoIsReadInTheSitesZone() throws {
        try desk.configure(["time_zone": "America/New_York"])
        try bring("start", "2027-01-05 09:00")
        #expect(try desk.story("a").read("status start") == "published 2027-01-05T14:00:00Z")
    }

    @Test func anEmbargoWithNoZoneAnywhereStaysADraft() throws {
        #expect(try bring("start", "2027-01-05 09:00").read("problems.message").contains("time zone"))
        #expect(try desk.story("a").read("status") == "draft")
        try desk.bulk("publish", ["a"])
        #expect(try desk.story("a").read("status") == "draft")
    }

    @Test func publishingDatesAStory() throws {
        #expect(try desk("POST /v1/stories", Story.at(0)).json["published"] == nil)
        server.pass(seconds: 60)
        #expect(try desk("POST /v1/stories/a/publish").json.read("published") == "2026-05-16T12:01:00Z")
    }

    @Test(arguments: [
        ("start", "TBD"), ("embargo", "?"), ("Hold until", "2027-01-05T09:00Z"), ("Publish date", "2027-01-05T09:00Z"),
        ("status", "Do not publish"), ("status", "Draft - needs legal"), ("status", "Retracted"), ("draft", "true"),
        ("published", "FALSE"), ("Category 2", "crime"),
    ])
    func aCellThatSaysNotYetOrNotAtAllKeepsAStoryFromThePublic(column: String, value: String) throws {
        try bring("notes", "none")
        try bring(column, value)
        #expect(try server.liveTitles == [])
    }

    @Test func aStatusThatIsNotAboutPublishingHoldsNothing() throws {
        try bring("status", "Pending")
        #expect(try server.liveTitles == ["Found safe"])
    }

    @Test func aColumnThatMayBeAnEmbargoIsNamed() throws {
        #expect(try bring("Start Date", "2027-01-05").read("problems.message").contains("\"Start Date\" was not used"))
    }

    @Test func aPostUnderASensitiveParentCategoryIsHeld() throws {
        let export = """
            <rss xmlns:wp="w" xmlns:georss="g"><channel>
            <wp:category><wp:category_nicename>homicide</wp:category_nicename><wp:category_parent>crime</wp:category_parent>
            <wp:cat_name>Homicide</wp:cat_name></wp:category>
            <item><title>Trial</title><wp:post_id>1</wp:post_id><wp:post_type>post</wp:post_type><category>Homicide</category>
            <georss:point>39.95 -75.16</georss:point></item></channel></rss>
            """
        #expect(try desk.bring(["export.xml": export], ["publish": true]).read("held") == "1")
    }

    @Test func aRemovedNameDoesNotComeBackInALink() throws {
        try bring("blurb", "Zelda was found")
        try desk.change("a") { $0.blurb = "A child was found" }
        try desk.bring([
            "a.csv":
                "id,title,lat,lon,blurb,link\na,Found safe,39.95,-75.16,Zelda was found,https://example.org/zelda-found"
        ])
        #expect(try !server.shows("zelda"))
    }

    @Test func aRewordedTitleDoesNotBlockACorrectionOfTheBlurb() throws {
        try desk.bring(["a.csv": "id,title,lat,lon,blurb\na,Fair in the park,39.95,-75.16,Monday"], ["publish": true])
        try desk.change("a") { $0.title = "Park fair" }
        try desk.bring(["a.csv": "id,title,lat,lon,blurb\na,Fair in the park,39.95,-75.16,Tuesday in the morning"])
        #expect(try server.shows("Tuesday"))
    }
}
