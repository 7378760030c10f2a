import Foundation
import HereaboutsGeo
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsText
import Testing

// Making a tour, sharing it, and the editor's other pages for the public site.
extension BrowserTests {
    private static let tourTitle = "Old City's \"lost\" corners & <courts>"
    private static let stops: [(title: String, text: String, point: Browser.Pixels)] = [
        ("The ferry steps", "Boats left from here for Camden until 1952.", [1090, 330]),
        ("The printers' row", "Six newspapers once shared this block.", [780, 480]),
        ("The market shed", "It ran down the middle of the street.", [930, 250]),
    ]

    /// All of it goes through a proxy that serves the site at /places/.
    @Test func anEditorMakesAndSharesATourUnderAPath() throws {
        try server.addStreetsForScreenshots()
        let proxy = try StandIn.proxy(to: server, under: "places")
        let admin = try server.person(.admin)
        try admin.configure(["home": Self.homeArea, "time_zone": "UTC", "address": "https://example.org/places"])
        try browser.open(proxy.address + "/places/editor/")
        try submitSignInForm(email: "admin@example.org")

        try addStopsAndReorderThemByKeyboard()
        try uploadARecordingAndListen()
        try browser.click("Save the draft")
        try browser.click("Share")
        try browser.see("This is not public now.")
        try browser.click("Close")
        try browser.click("Publish")
        try browser.see("Withdraw")
        try browser.locate(".place audio")
        try browser.retakeScreenshot("tour-editor")

        let tour = try #require(admin("GET /v1/stories").stories.first)
        #expect(tour.isTour)
        #expect(tour.places.map(\.title) == ["The market shed", "The ferry steps", "The printers' row"])
        #expect(tour.places[0].audio?.absoluteString.hasPrefix("https://example.org/places/v1/audio/") == true)
        try expectToShare(storyWithID: tour.id)

        try browser.click("Close")
        try browser.click("Close")
        try browser.see("3 stops")
        try browser.evaluate("fetch('healthz')")
        try expectTheCookieOnlyWhereItIsNeeded(in: proxy.requests)
        #expect(browser.pageErrors == [])
    }

    private func addStopsAndReorderThemByKeyboard() throws {
        try browser.click("New tour")
        try browser.fill("title", with: Self.tourTitle)
        for (index, stop) in Self.stops.enumerated() {
            try browser.click("Add a circle")
            try browser.click(at: stop.point)
            try browser.fill("places[\(index)].title", with: stop.title)
            try browser.fill("places[\(index)].blurb", with: stop.text)
        }
        try browser.see("Measured in straight lines.")
        #expect(try browser.count("path.tour-route") == 1)

        // The focus follows the stop, and the last press finds it at the top already.
        try browser.evaluate("document.querySelector('[aria-label=\"Move stop 3 earlier\"]').focus()")
        for _ in 1...3 { try browser.press("Enter") }
        try browser.see("1. The market shed")
    }

    private func uploadARecordingAndListen() throws {
        let picker = "[aria-label='Stop 1'] [aria-label=Audio] [type=file]"
        try browser.scratch.write("notes.mp3", "These are only notes.")
        try browser.chooseFiles(atPaths: [browser.scratch["notes.mp3"].path], in: picker)
        try browser.see("The recording must be an MP3")

        // 800 silent frames of 128 kbit/s last 21 seconds, and are uploaded in two parts.
        let frame: [UInt8] = [0xFF, 0xFB, 0x90] + Array(repeating: 0, count: 414)
        try Data(repeatElement(frame, count: 800).joined()).write(to: browser.scratch["silence.mp3"])
        try browser.chooseFiles(atPaths: [browser.scratch["silence.mp3"].path], in: picker)
        try browser.wait(until: "document.querySelector('.place audio').preload = 'metadata'")
        try browser.evaluate("document.querySelector('.place audio').load()")
        try browser.wait(until: "Math.round(document.querySelector('.place audio').duration) === 21")
    }

    private func expectToShare(storyWithID id: String) throws {
        let link = "https://example.org/places/stories/\(id)"
        try browser.click("Share")
        #expect(try browser.value(of: "[name=share_link]") == link)
        #expect(try browser.count("dialog .notice") == 0)
        try browser.retakeScreenshot("share")

        let embed = try #require(try browser.value(of: "[name=embed_code]"))
        #expect(embed.hasPrefix("<iframe src=\"https://example.org/places/reader?story=\(id)\" "))
        #expect(embed.contains(#" title="Old City&#39;s &#34;lost&#34; corners &#38; &#60;courts&#62;" "#))

        // A headless browser has no print view, so the page is shown as it would be printed.
        try browser.evaluate("window.print = () => {}")
        try browser.click("Print a poster")
        try browser.send("Emulation.setEmulatedMedia", ["media": "print"])
        try browser.see("Scan to take the tour")
        #expect(try browser.pageText().contains(Self.tourTitle))
        #expect(try !browser.pageText().contains("Embed"))
        #expect(try readQRCodeOnScreen() == link)
        try browser.send("Emulation.setEmulatedMedia", ["media": ""])
    }

    /// Reads with zbar, which shares nothing with the library that made the code.
    private func readQRCodeOnScreen() throws -> String {
        let screenshot = try browser.send("Page.captureScreenshot")
        try Data(base64Encoded: screenshot.read("data"))?.write(to: browser.scratch["screen.png"])
        let arguments = ["zbarimg", "--quiet", "--raw", "--nodbus", "screen.png"]
        return try browser.scratch.run(URL(fileURLWithPath: "/usr/bin/env"), arguments).output.trimmed
    }

    private func expectTheCookieOnlyWhereItIsNeeded(in requests: [Request]) throws {
        let outsideThePath = requests.filter { $0.path.first != "places" }
        let withCookie = requests.filter { $0.header("cookie") != nil }.map { $0.path.prefix(3).joined(separator: "/") }
        #expect(outsideThePath.map(\.path) == [])
        #expect(requests.contains { $0.path == ["places", "healthz"] })
        #expect(Set(withCookie) == ["places/editor/api", "places/v1/stories"])
    }

    @Test func anAdminSetsTheSitesAppearanceAndSharesATopicAndAStory() throws {
        let admin = try signInAsAdmin()
        let story = Story.at(0, id: "~café/1") { $0.categories = ["food & drink"] }
        try admin("POST /v1/stories", story.json + ["status": "published"])

        try goToEditorPage("settings/appearance")
        try browser.fill("tagline", with: "Street by street")
        try browser.set("[name=color]", to: "#1d55b0")
        try browser.set("[name=language]", to: "es")
        try browser.chooseFiles(atPaths: [Checkout.path("docs/images/report.png")])
        try browser.wait(until: "document.querySelector('.site-preview img').naturalWidth > 0")
        try browser.click("Save the appearance")
        try browser.see("Saved.")

        let settings = try admin.editor("GET /settings").json
        #expect(["tagline", "color", "language"].map { settings.read($0) } == ["Street by street", "#1d55b0", "es"])
        try goToEditorPage("images")
        try browser.see("The site's logo")

        try goToEditorPage("settings/sharing")
        try browser.set("[name=topic]", to: "food & drink")
        try browser.see("The site has no public address")
        #expect(try browser.value(of: "[name=share_link]") == server.address + "/?topic=food%20%26%20drink")

        try goToEditorPage("stories/~caf%C3%A9%2F1")
        try browser.see("Edit the story")
        try browser.click("Share")
        let link = try #require(try browser.value(of: "dialog [name=share_link]"))
        #expect(try server.get(link.replacing(server.address, with: "")).text.contains(story.title))
    }

    @Test func countsComparesWithThePeriodBeforeAndMapsWhereStoriesAreFew() throws {
        try server.addStreetsForScreenshots()
        let admin = try server.person(.admin)
        for story in Story.scattered(Browser.isTakingScreenshots ? 90 : 3, within: 700) + [.at(0)] {
            try admin("POST /v1/stories", story.json + ["status": "published"])
        }
        // There are 28 views in one week, and 35 in the next.
        for viewCount in [3, 5, 4, 2, 6, 4, 4, 4, 6, 3, 5, 8, 5, 4] {
            server.pass(seconds: 86_400)
            for number in 1...viewCount {
                let report: JSONValue = ["views": ["a"], "arrivals": number % 3 == 0 ? ["a"] : [String]()]
                try server.stranger("POST /v1/site-counts", report)
            }
        }
        try server.person(.admin, named: "desk").configure(["home": Self.homeArea, "time_zone": "UTC"])
        try browser.resize(width: 1200, height: 1270)
        try browser.open(server.address + "/editor#/counts?days=7")
        try submitSignInForm(email: "desk@example.org")

        try browser.see("Up 25% from 28")
        try browser.see("Square")
        try browser.retakeScreenshot("counts")
        #expect(try browser.count(".coverage path.leaflet-interactive") == browser.count(".coverage tbody tr"))
        #expect(browser.pageErrors == [])
    }
}
