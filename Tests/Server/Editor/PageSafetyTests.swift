import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

// What the pages fetch, and what they do about stories that change under them. One browser runs at a time.
extension BrowserTests {
    @Test func noPageOfANewSiteReachesAnotherHost() throws {
        let desk = try signIn()
        let file =
            "id,title,lat,lon,image,link\na,Found,39.95,-75.16,https://cdn.example.org/a.jpg,https://example.org/a\nb,Lost,,"
        let report = try desk.bring(["a.csv": file], ["publish": true])
        try desk.editor("PUT /shops/s", ["title": "Grocer", "lat": 39.95, "lon": -75.16])
        let pages = [
            "stories", "stories?new", "stories/a", "deals", "deals/new", "deals/shops", "imports",
            "imports/\(report.read("id"))",
            "review", "preview", "areas", "images", "counts", "history", "settings/site", "settings/policy",
            "settings/people",
            "settings/keys", "settings/sharing", "account",
        ]
        for (number, page) in pages.enumerated() {
            try browser.open("\(server.address)/editor?\(number)#/\(page)")
            try browser.wait(
                "location.search === '?\(number)' && document.querySelector('main').contains(document.activeElement)")
            #expect(
                try browser.evaluate("document.body.innerText.includes('could not be shown')") == .bool(false),
                "\(page)")
        }
        try browser.send("Browser.grantPermissions", ["permissions": ["geolocation"]])
        try browser.send(
            "Emulation.setGeolocationOverride", ["latitude": 39.9545, "longitude": -75.16, "accuracy": 10])
        try browser.open(server.address + "/reader")
        try browser.click("Stories near me")
        try browser.see("0.3 mi")

        #expect(browser.requests.contains(server.address + "/assets/leaflet.js"))
        let fetched = browser.requests.filter { !$0.hasPrefix("data:") }
        #expect(fetched.filter { !$0.hasPrefix(server.address + "/") } == [])
        #expect(browser.requests.filter { $0.contains("/v1/tiles/") } == [])
        #expect(browser.complaints == [])
    }

    @Test(arguments: [true, false]) func anOpenReadersPageFollowsCorrectionsAndWithdrawals(usesTiles: Bool) throws {
        let server = try TestServer([.at(0), .at(100, id: "b")] + (usesTiles ? Story.ballast : []))
        let editor = try server.client(.publish)
        try browser.open(server.address + "/reader?lat=39.95&lon=-75.16")
        try browser.see("Story b")

        try editor.change("a") { $0.title = "Corrected" }
        try editor("POST /v1/stories/b/withdraw")
        try browser.send(
            "Emulation.setVirtualTimePolicy", ["policy": "pauseIfNetworkFetchesPending", "budget": 65_000])

        try browser.see("Corrected")
        #expect(try browser.evaluate("document.body.innerText.includes('Story b')") == .bool(false))
    }

    /// The browser is in UTC.
    @Test(arguments: [("2027-01-05T09:00", "2027-01-05T14:00:00Z"), ("2027-03-14T03:30", "2027-03-14T07:30:00Z")])
    func anEmbargoIsTypedInTheSitesZone(typed: String, stored: String) throws {
        let desk = try signIn(settings: ["time_zone": "America/New_York"])
        try browser.click("New story")
        try browser.fill("title", with: "Budget")
        try browser.click("Schedule and priority")
        try browser.see("America/New York time")
        try browser.set("start", to: typed)
        try browser.click("Save the draft")
        try browser.see("Edit the story")
        #expect(try desk("GET /v1/stories").json.read("stories.start") == stored)
        #expect(try browser.evaluate("document.getElementsByName('start')[0].value").text == typed)
    }

    @Test func aConflictIsSettledInTheReview() throws {
        let desk = try signIn(settings: ["time_zone": "America/New_York"])
        let bring = { (blurb: String) in
            try desk.bring(
                ["a.csv": "id,title,lat,lon,blurb\na,Library hours,39.95,-75.16,\(blurb)"], ["publish": true])
        }
        _ = try bring("Open on Monday")
        try desk.change("a") { $0.blurb = "Open on Tuesday" }
        _ = try bring("Open on Monday and Friday")

        try browser.click("Review")
        try browser.see("The source's")
        try browser.photograph("conflict")
        try browser.click("The source's")
        try browser.click("Use the chosen version")
        try browser.see("Nothing to review")
        #expect(try server.shows("Monday and Friday"))
    }

    @Test func aFormThatWasOpenDoesNotRepublishAStoryWithdrawnMeanwhile() throws {
        let desk = try signIn()
        try desk("POST /v1/stories", Story.at(0).json + ["status": "published"])
        try browser.open(server.address + "/editor#/stories/a")
        try browser.fill("title", with: "Reworded")
        try desk("POST /v1/stories/a/withdraw")
        try browser.press("Enter")
        try browser.click("Save mine")
        #expect(try eventually { try desk.story("a").read("title") == "Reworded" })
        #expect(try server.liveTitles == [])
    }

    @Test func aSensitiveStoryIsPublishedOnlyAfterAQuestion() throws {
        let desk = try signIn()
        try desk("POST /v1/stories", Story.at(0).json + ["status": "published"])
        try browser.open(server.address + "/editor#/stories/a")
        try browser.fill("categories", with: "Crime & Courts")
        try browser.press("Enter")
        try browser.see("Publish this story?")
        try browser.click("[open] .primary")
        #expect(try eventually { try desk.story("a").read("status categories") == "published Crime & Courts" })
    }

    @Test func theEmbedCodeHasThePublicAddress() throws {
        _ = try signIn(settings: ["address": "https://news.example.org"])
        try browser.open(server.address + "/editor#/settings/sharing")
        let code = try browser.wait("document.querySelector('textarea').value")
        #expect(code.text?.contains(#"src="https://news.example.org/reader""#) == true)
    }
}
