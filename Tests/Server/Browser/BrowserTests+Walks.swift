import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText
import Testing

// Walk, at /walk. Positions are in metres east of home.
extension BrowserTests {
    private static let walkStories: [Story] = [
        .at(150, id: "market", radius: 40) {
            $0.title = "The market that would not close"
            $0.blurb = "Stallholders kept trading through three plans to clear the block. Two of them tell us how."
            $0.published = Date.noon - 86_400
        },
        .at(400, id: "mural", radius: 40) {
            $0.title = "A mural comes back"
            $0.blurb = "<b>Markup</b> stays text."
        },
        .at(275, id: "deal", radius: 40) {
            $0.kind = .deal(.freshFix)
            $0.schedule.end = Date.noon + 3600
        },
        .at(330, 220, id: "school", radius: 40),
    ]

    /// The requests that have gone to a server, and not to a copy in the browser. The site's icon is left out, since
    /// Chromium fetches that when it pleases.
    var networkRequests: [String] {
        browser.requestedAddresses.filter { $0.hasPrefix("http") && !$0.contains("/site/icon-") }
    }

    /// Every latitude and longitude in these tests begins with these digits.
    func holdsPosition(_ text: String) -> Bool { text.contains("39.9") || text.contains("75.1") }

    @Test func aWalkTellsEachStoryOnceAndMakesNoRequestOnTheWay() throws {
        let server = try TestServer(Self.walkStories)
        try addStreets(to: server)
        try browser.becomePhone(at: 0)
        try browser.open(server.address + "/walk")
        try browser.see("A browser cannot follow you in the background")
        try startWalk()
        let requestsAtStart = networkRequests
        #expect(requestsAtStart.contains { $0.contains("/v1/base-map/") })

        try browser.travel(from: 0, to: 150)
        try browser.retakeScreenshot("walk")
        try browser.travel(from: 150, to: 450)
        try browser.travel(from: 450, to: 100)

        let told = ["A story here: The market that would not close", "A story here: A mural comes back"]
        #expect(try browser.announcements() == told)
        try browser.see("<b>Markup</b>")
        #expect(try browser.count(".walk-card a[target=_blank]") == 2)
        #expect(try browser.count(".streets img:not([hidden])") != 0)
        #expect(networkRequests == requestsAtStart)

        try browser.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        #expect(try browser.evaluate("lockCount") == 2.json, "the screen's lock is taken again")

        try browser.click("End the walk")
        try browser.makeArrivalsDueAndReload()
        #expect(try browser.sentBodies() == [#"{"arrivals":["market","mural"]}"#])

        try startWalk()
        try browser.travel(from: 100, to: 450)
        #expect(try browser.announcements() == told)
        #expect(networkRequests.filter(holdsPosition) == [])
        #expect(browser.pageErrors == [])
    }

    @Test func aWalkInALargeCatalogueAsksForTheSameTilesFromAnywhereInItsSquare() throws {
        let server = try TestServer(Self.walkStories + Story.ballast)
        try browser.becomePhone(at: 0)
        try browser.open(server.address + "/walk")
        try startWalk()
        let firstTiles = networkRequests.filter { $0.contains("/v1/tiles/") }
        try browser.travel(from: 0, to: 325)
        #expect(try browser.announcements().count == 1, "the deal is not told")

        try browser.click("End the walk")
        try startWalk()
        #expect(networkRequests.filter { $0.contains("/v1/tiles/") } == firstTiles + firstTiles)

        try browser.click("End the walk")
        try browser.send(
            "Browser.setPermission", ["permission": ["name": "geolocation"] as JSONValue, "setting": "denied"])
        try browser.click("Start a walk")
        try browser.see("This site is not allowed your location")
    }

    func addStreets(to server: TestServer) throws {
        if Browser.isTakingScreenshots { try server.addStreetsForScreenshots() } else { try server.importTestTown() }
    }

    private func startWalk() throws {
        try browser.click("Start a walk")
        try browser.see("Following you")
        try browser.wait(until: "document.querySelector('#walk .walk-notice').textContent === ''")
    }
}
