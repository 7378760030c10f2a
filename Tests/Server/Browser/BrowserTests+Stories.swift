import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

// The page on which a story is written, and what it asks before it saves.
extension BrowserTests {
    @Test func aStoryIsDrawnByHandAndNoRefusalLosesIt() throws {
        try server.addStreetsForScreenshots()
        let admin = try signInAsAdmin(settings: ["time_zone": "America/New_York"])
        try writeStoryWithCircleAndPolygon()
        try publishAfterARefusal()

        let id = try #require(try admin("GET /v1/stories").ids("stories").first)
        let story = try Story(JSONFields(admin.story(id)))
        let circle = try #require(story.places.first).area.bounds
        #expect(story.places.map(\.area.polygons.count) == [0, 1])
        #expect(circle.radiusMeters < 100, "its rim was dragged inwards")
        #expect(circle.center.longitude < -75.161, "it was dragged west from the middle of the map")
        #expect(story.image != nil)
        try browser.locate(".lock-screen")
        try browser.retakeScreenshot("story")

        // Someone else changes the story, and the page saves over that.
        try admin.change(id) { $0.blurb = "Theirs" }
        try browser.fill("title", with: "Day market")
        try browser.press("Enter")
        try browser.click("Save mine")
        #expect(try eventually { try server.liveTitles == ["Day market", "Day market"] })
        try browser.see("Saved.")

        try previewAWalkAcrossTheMap()
        try browser.see("past 2 places")
        #expect(browser.pageErrors == [])
    }

    /// The browser is in UTC. The second time is just after New York's clocks go forward.
    @Test(arguments: [("2027-01-05T09:00", "2027-01-05T14:00:00Z"), ("2027-03-14T03:30", "2027-03-14T07:30:00Z")])
    func anEmbargoIsTypedInTheSitesZone(typed: String, stored: String) throws {
        let admin = try signInAsAdmin(settings: ["time_zone": "America/New_York"])
        try browser.click("New story")
        try browser.fill("title", with: "Budget")
        try browser.click("Schedule and priority")
        try browser.see("America/New York time")

        try browser.set("[name=start]", to: typed)
        try browser.click("Save the draft")
        try browser.see("Edit the story")

        #expect(try admin("GET /v1/stories").json.read("stories.start") == stored)
        #expect(try browser.value(of: "[name=start]") == typed)
    }

    @Test func aFormThatWasOpenDoesNotRepublishAStoryWithdrawnMeanwhile() throws {
        let admin = try openPublishedStory()
        try browser.fill("title", with: "Reworded")
        try admin("POST /v1/stories/a/withdraw")

        try browser.press("Enter")
        try browser.click("Save mine")

        #expect(try eventually { try admin.story("a").read("title") == "Reworded" })
        #expect(try server.liveTitles == [])
    }

    @Test func confirmingASensitiveCategoryDoesNotRepublishAStoryWithdrawnMeanwhile() throws {
        let admin = try openPublishedStory()
        try browser.fill("categories", with: "Crime & Courts")
        try admin("POST /v1/stories/a/withdraw")

        try browser.press("Enter")
        try browser.see("Publish this story?")
        try browser.click("[open] .primary")
        try browser.click("Save mine")

        #expect(try eventually { try admin.story("a").read("categories") == "Crime & Courts" })
        #expect(try server.liveTitles == [])
    }

    @Test func aSensitiveStoryIsPublishedOnlyAfterAQuestion() throws {
        let admin = try openPublishedStory()
        try browser.fill("categories", with: "Crime & Courts")

        try browser.press("Enter")
        try browser.see("Publish this story?")
        try browser.click("[open] .primary")

        #expect(try eventually { try admin.story("a").read("categories") == "Crime & Courts" })
        #expect(try admin.story("a").read("status") == "published")
    }

    @Test func aStoryIsSavedAtTheFirstTryAfterASignInFromAnotherTab() throws {
        let admin = try openPublishedStory()
        try browser.fill("title", with: "Reworded")
        // The browser gets a new session cookie, while the page still has the old session's CSRF token.
        let credentials: JSONValue = ["email": "admin@example.org", "password": TestServer.password]
        let signInStatus = try browser.evaluate(
            """
            fetch("/editor/api/session", {
              method: "POST",
              headers: { "X-CSRF-Token": "none" },
              body: JSON.stringify(\(credentials.serialized)),
            }).then((response) => response.status)
            """)
        try #require(signInStatus == 200.json)

        try browser.press("Enter")
        try browser.see("Saved.")

        #expect(try admin.story("a").read("title") == "Reworded")
    }

    /// Publishes the story "a", and opens its page as an admin.
    private func openPublishedStory() throws -> Client {
        let admin = try signInAsAdmin()
        try admin("POST /v1/stories", Story.at(0).json + ["status": "published"])
        try goToEditorPage("stories/a")
        return admin
    }

    private func writeStoryWithCircleAndPolygon() throws {
        try browser.click("New story")
        try browser.fill("title", with: "Night market")
        try browser.fill("blurb", with: "Forty stalls, every Saturday until October.")

        try browser.click("Add a circle")
        try browser.press("Enter")
        try browser.drag("[title='Drag to move']", by: [-60, 0])
        try browser.drag("[title='Drag to resize']", by: [-8, 0])
        try browser.see("Under 100 m")

        try browser.click("Draw a polygon")
        try browser.click(at: [950, 250])
        try browser.click(at: [1100, 280])
        try browser.click(at: [1050, 420])
        try browser.click("Finish")

        try browser.chooseFiles(atPaths: [Checkout.path("docs/images/report.png")])
        try browser.wait(until: "document.querySelector('.lock-screen img[src*=images]').naturalWidth > 0")
    }

    private func publishAfterARefusal() throws {
        try browser.click("Schedule and priority")
        try browser.fill("hours", with: "sometimes")
        try browser.click("Publish")
        try browser.wait(until: "document.querySelector('.fault') !== null")
        #expect(try browser.value(of: "[name=title]") == "Night market")

        try browser.fill("hours", with: "Sat 09:00-23:00")
        try browser.click("Publish")
        try browser.see("Edit the story")
    }

    private func previewAWalkAcrossTheMap() throws {
        try browser.click("Walk preview")
        try browser.see("Draw a route")
        let middle = try browser.locate(".map")
        try browser.click(at: middle + Browser.Pixels(-250, 100))
        try browser.click(at: middle + Browser.Pixels(250, -100))
    }
}
