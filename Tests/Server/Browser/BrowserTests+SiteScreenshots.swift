import Foundation
import HereaboutsText
import Testing

// The guide's pictures of the public site, with the demo's stories.
extension BrowserTests {
    @Test(.enabled(if: Browser.isTakingScreenshots)) func theDemosSiteIsPhotographed() throws {
        try server.addStreetsForScreenshots()
        let admin = try server.person(.admin)
        try admin.configure(["name": "Philadelphia on Foot", "time_zone": "America/New_York"])
        for name in ["places.csv", "tour.csv"] {
            let file = try String(contentsOfFile: Checkout.path("Examples/philadelphia/\(name)"), encoding: .utf8)
            try admin.runImport([name: file], ["publish": true])
        }

        try browser.preferDark(true)
        try photograph("/?lat=39.951&lon=-75.152&zoom=15", as: "site-wide")

        try browser.preferDark(false)
        try browser.resize(width: 390, height: 780)
        try photograph("/?lat=39.951&lon=-75.152&zoom=14", as: "site")
        try photograph("/stories/liberty-bell", as: "site-story")
        try photograph("/stories/old-city", as: "site-tour")
        try photograph("/reader?story=liberty-bell", as: "site-embed")
        #expect(browser.pageErrors == [])
    }

    private func photograph(_ path: String, as name: String) throws {
        try browser.open(server.address + path)
        try browser.wait(until: "location.href.endsWith('\(path)') && document.querySelector('.pin') !== null")
        try browser.retakeScreenshot(name)
    }
}
