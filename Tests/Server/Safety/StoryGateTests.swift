import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import Testing

/// What no import, followed site or bulk edit may publish.
///
/// `StoryGate` checks every write of a story. A story is *held* when the gate makes it a draft for a person to look at.
@Suite struct StoryGateTests {
    private let server: TestServer
    private let admin: Client

    init() throws {
        server = try TestServer()
        admin = try server.person(.admin)
    }

    /// Imports and publishes the story "a", titled "Found safe", from a row with one more column. Returns the report.
    @discardableResult
    private func importStory(with column: String, _ value: String) throws -> JSONValue {
        let sheet = """
            id,title,lat,lon,\(column)
            a,Found safe,39.95,-75.16,"\(value)"
            """
        return try admin.runImport(["a.csv": sheet], ["publish": true])
    }

    /// Publishes the story "a" with the name Zelda in its blurb, and then takes the name out as an editor would.
    private func publishNameAndRemoveIt() throws {
        try importStory(with: "blurb", "Zelda was found")
        try admin.change("a") { $0.blurb = "A child was found" }
    }

    // MARK: An editor's changes against the source's

    @Test func anEditStaysWhenTheSourceChangesAndTheConflictGoesToReview() throws {
        try publishNameAndRemoveIt()

        #expect(try importStory(with: "blurb", "Zelda was found.").read("conflicts") == "1")
        #expect(try !server.shows("Zelda"))
        #expect(try server.shows("A child was found"))
        #expect(try admin.review.all("items.conflicts.theirs") == ["Zelda was found."])
    }

    @Test(arguments: [true, false])
    func aPersonSettlesAConflictEitherWay(takesSource: Bool) throws {
        try importStory(with: "blurb", "Open on Monday")
        try admin.change("a") { $0.blurb = "Open on Tuesday" }
        try importStory(with: "blurb", "Open on Monday and Friday")
        let item = try #require(admin.review["items"]?.elements?.first)
        let fieldsFromSource: [JSONValue] = takesSource ? [["field": "blurb"]] : []

        try admin.editor(
            "POST /review/conflict",
            ["story": "a", "version": item["version"], "baseline_tag": item["baseline_tag"], "take": fieldsFromSource])

        #expect(try server.shows(takesSource ? "Monday and Friday" : "Tuesday"))

        // The same text from the source is not a new conflict.
        try importStory(with: "blurb", "Open on Monday and Friday")
        #expect(try admin.review.all("items.subject") == [])
    }

    @Test func aRemovedNameDoesNotComeBackInAnotherField() throws {
        try publishNameAndRemoveIt()

        let sheet = "id,title,lat,lon,blurb\na,ZELDA found safe,39.95,-75.16,Zelda was found"
        try admin.runImport(["a.csv": sheet], ["publish": true])

        #expect(try !server.shows("ZELDA"))
    }

    @Test func aRemovedNameDoesNotComeBackInALink() throws {
        try publishNameAndRemoveIt()
        let sheet = """
            id,title,lat,lon,blurb,link
            a,Found safe,39.95,-75.16,Zelda was found,https://example.org/zelda-found
            """

        try admin.runImport(["a.csv": sheet])

        #expect(try !server.shows("zelda"))
    }

    @Test func aFollowedSiteDoesNotBringBackARemovedName() throws {
        let paper = try FollowedPaper(blurb: "Zelda was found", followedBy: admin)
        defer { withExtendedLifetime(paper) {} }
        let storyID = try #require(admin("GET /v1/stories").ids("stories").first)
        try admin.change(storyID) { $0.blurb = "A child was found" }

        paper.rewrite("Zelda was found.")
        server.pass(seconds: 16 * 60)

        #expect(try eventually { try admin.review.read("counts.doubt") == "conflict" })
        #expect(try !server.shows("Zelda"))
    }

    @Test func aRewordedTitleDoesNotBlockACorrectionOfTheBlurb() throws {
        try admin.runImport(
            ["a.csv": "id,title,lat,lon,blurb\na,Fair in the park,39.95,-75.16,Monday"], ["publish": true])
        try admin.change("a") { $0.title = "Park fair" }
        try admin.runImport(["a.csv": "id,title,lat,lon,blurb\na,Fair in the park,39.95,-75.16,Tuesday in the morning"])

        #expect(try server.shows("Tuesday"))
    }

    // MARK: Sensitive categories

    @Test(arguments: ["crime", "Crime & Courts", "News > Crime", "Obituary", "local;POLICE-BLOTTER"])
    func aLiveStoryThatGainsASensitiveCategoryBecomesADraft(category: String) throws {
        try importStory(with: "category", "news")

        #expect(try server.liveTitles == ["Found safe"])

        #expect(try importStory(with: "category", category).read("held") == "1")
        #expect(try server.liveTitles == [])
        #expect(try admin.story("a").read("note").contains("published by itself"))

        // A bulk action does not publish it, but a request for this one story does.
        try admin.bulk("publish", ["a"])
        #expect(try server.liveTitles == [])

        try admin("POST /v1/stories/a/publish")
        #expect(try server.liveTitles == ["Found safe"])
    }

    @Test func aSensitiveTermPastTheLimitOfCategoriesStillCounts() throws {
        try importStory(with: "category", "news")
        let harmlessCategories = (1...30).map { "topic\($0)" }
        let categories = harmlessCategories + ["crime"]

        try importStory(with: "category", categories.joined(separator: ";"))

        #expect(try server.liveTitles == [])
    }

    @Test func aWordThatOnlyStartsAlikeIsNotSensitive() throws {
        try importStory(with: "category", "Crimea")

        #expect(try server.liveTitles == ["Found safe"])
    }

    @Test func aCategoryThatIsAddedInBulkOrMadeSensitiveHoldsLiveStories() throws {
        let sheet = """
            id,title,lat,lon,category
            a,A,39.95,-75.16,news
            b,B,39.951,-75.16,Housing Court
            """
        try admin.runImport(["a.csv": sheet], ["publish": true])

        try admin.bulk("add_category", ["a"], value: "Arrests")
        #expect(try server.liveTitles == ["B"])

        try admin.configure(["sensitive_categories": ["arrests", "courts"]])
        #expect(try server.liveTitles == [])
    }

    @Test func aPostUnderASensitiveParentCategoryIsHeld() throws {
        let export = """
            <rss xmlns:wp="w" xmlns:georss="g"><channel>
            <wp:category><wp:category_nicename>homicide</wp:category_nicename>
            <wp:category_parent>crime</wp:category_parent>
            <wp:cat_name>Homicide</wp:cat_name></wp:category>
            <item><title>Trial</title><wp:post_id>1</wp:post_id><wp:post_type>post</wp:post_type>
            <category>Homicide</category>
            <georss:point>39.95 -75.16</georss:point></item></channel></rss>
            """

        #expect(try admin.runImport(["export.xml": export], ["publish": true]).read("held") == "1")
    }

    // MARK: Embargoes, statuses and dates

    @Test func anEmbargoIsReadInTheSitesZone() throws {
        try admin.configure(["time_zone": "America/New_York"])
        try importStory(with: "start", "2027-01-05 09:00")

        let story = try admin.story("a")
        #expect(story.read("status") == "published")
        #expect(story.read("start") == "2027-01-05T14:00:00Z")
    }

    @Test func anEmbargoWithNoZoneAnywhereStaysADraft() throws {
        let report = try importStory(with: "start", "2027-01-05 09:00")

        #expect(report.read("problems.message").contains("time zone"))
        #expect(try admin.story("a").read("status") == "draft")

        try admin.bulk("publish", ["a"])
        #expect(try admin.story("a").read("status") == "draft")
    }

    @Test func anUnusedColumnThatMayBeAnEmbargoIsReported() throws {
        let report = try importStory(with: "Start Date", "2027-01-05")

        #expect(report.read("problems.message").contains(#""Start Date" was not used"#))
    }

    @Test(arguments: [
        ("start", "TBD"), ("embargo", "?"), ("Hold until", "2027-01-05T09:00Z"), ("Publish date", "2027-01-05T09:00Z"),
        ("status", "Do not publish"), ("status", "Draft - needs legal"), ("status", "Retracted"), ("draft", "true"),
        ("published", "FALSE"), ("Category 2", "crime"),
    ])
    func aCellThatSaysNotYetOrNotAtAllKeepsAStoryFromThePublic(column: String, value: String) throws {
        try importStory(with: "notes", "none")
        try importStory(with: column, value)

        #expect(try server.liveTitles == [])
    }

    @Test func aStatusThatIsNotAboutPublishingHoldsNothing() throws {
        try importStory(with: "status", "Pending")

        #expect(try server.liveTitles == ["Found safe"])
    }

    @Test func aStoryGetsItsDateWhenItIsPublished() throws {
        let draft = try admin("POST /v1/stories", Story.at(0)).json

        #expect(draft["published"] == nil)

        server.pass(seconds: 60)
        let published = try admin("POST /v1/stories/a/publish").json
        #expect(published.read("published") == "2026-05-16T12:01:00Z")
    }

    // MARK: No-alert areas

    /// A place is silenced when it is too near a no-alert area, such as one round a shelter, to alert.
    @Test func everyWriteNamesThePlacesThatItLeavesSilenced() throws {
        try admin("POST /v1/stories", Story.at(205, id: "beside").json + ["status": "published"])

        let shelter = Story.at(0).places[0].json + ["title": "Shelter"]
        let savedArea = try admin.editor("PUT /areas/shelter", shelter).json
        #expect(savedArea.all("silenced.story") == ["beside"])

        let savedStory = try admin("POST /v1/stories", Story.at(50, id: "inside")).json
        #expect(savedStory.all("silenced.area") == ["Shelter"])

        let report = try importStory(with: "radius", "2000")
        #expect(report.read("placed_rows") == "0")
        #expect(report.read("silenced_rows") == "1")
        #expect(report.read("problems.message").contains("Shelter"))
    }
}
