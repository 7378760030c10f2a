import Foundation
import HereaboutsModel
import HereaboutsText
import Testing

// What must hold on every page: it contacts no other host, it shows markup as text, and it fits a phone.
extension BrowserTests {
    /// Text that would make an image and a link, each with a script, if a page took it for HTML.
    private static let markup = "<img src=x onerror=alert(1)><a href=javascript:alert(1)>x</a>"
    private static let phoneWidth = 390

    @Test func anAddressWithABrokenEscapeShowsAMessage() throws {
        try signInAsAdmin()

        try load("/editor", page: "stories/%")

        try browser.see("This could not be shown")
    }

    @Test func noPageOfANewSiteReachesAnotherHost() throws {
        let admin = try signInAsAdmin()
        let file = """
            id,title,lat,lon,image,link
            a,Found,39.95,-75.16,https://cdn.example.org/a.jpg,https://example.org/a
            b,Lost,,
            """
        let importID = try admin.runImport(["a.csv": file], ["publish": true]).read("id")
        try admin.editor("PUT /shops/s", ["title": "Grocer", "lat": 39.95, "lon": -75.16])
        let pages = [
            "stories", "stories?new", "stories/a", "deals", "deals/new", "deals/shops", "imports",
            "imports/\(importID)", "review", "preview", "areas", "images", "counts", "history", "settings/site",
            "settings/policy", "settings/people", "settings/keys", "settings/sharing", "settings/appearance", "account",
        ]

        for page in pages {
            try load("/editor", page: page)
            // A page takes the focus once it has finished loading.
            try browser.wait(until: "document.querySelector('main').contains(document.activeElement)")
            #expect(try !browser.pageText().contains("could not be shown"), "\(page)")
        }
        try load("/reader")
        try findStoriesNearTheReader()

        let requests = browser.requestedAddresses.filter { !$0.hasPrefix("data:") }
        let requestsToOtherHosts = requests.filter { !$0.hasPrefix(server.address + "/") }
        let requestsForTiles = requests.filter { $0.contains("/v1/tiles/") }
        #expect(requests.contains(server.address + "/assets/leaflet.js"))
        #expect(requestsToOtherHosts == [])
        #expect(requestsForTiles == [], "a tile would show the server where the reader is")
        #expect(browser.pageErrors == [])
    }

    @Test func markupStaysTextOnEveryPageAndEveryPageFitsAPhone() throws {
        let admin = try signInAsAdmin()
        let importID = try importMarkup(as: admin)
        try putMarkupEverywhereElse(as: admin)
        try browser.resize(width: Self.phoneWidth, height: 780)
        let pages = [
            "deals", "deals/new", "deals/shops", "stories", "stories/a", "imports", "imports/\(importID)", "review",
            "preview", "areas", "counts", "history", "settings/people", "settings/keys",
        ]

        for page in pages {
            try load("/editor", page: page)
            try expectMarkupAsTextAndNoSidewaysScrolling(on: page)
        }
        try load("/reader")
        try expectMarkupAsTextAndNoSidewaysScrolling(on: "the public site")
        try findStoriesNearTheReader()

        #expect(browser.pageErrors == [])
    }

    private func expectMarkupAsTextAndNoSidewaysScrolling(on page: String) throws {
        try browser.wait(until: "document.querySelector('main, .side').textContent.includes('<img src=x')")
        try browser.waitForStyles()
        #expect(try browser.count("[onerror], [href^=javascript]") == 0, "\(page)")
        #expect(try browser.evaluate("document.documentElement.scrollWidth") == Self.phoneWidth.json, "\(page)")
    }

    /// Imports a file with markup in its name, a column's name, its titles, an address and a category.
    ///
    /// - Returns: The import's id.
    private func importMarkup(as admin: Client) throws -> String {
        let markup = Self.markup
        // A file's name cannot have the slash of the closing tag.
        let fileName = "<img src=x onerror=alert(1)>.csv"
        let file = """
            id,title,lat,lon,address,category,\(markup)
            a,\(markup),39.95,-75.16,,\(markup)
            b,\(markup),,,\(markup)
            """
        return try admin.runImport([fileName: file], ["publish": true]).read("id")
    }

    private func putMarkupEverywhereElse(as admin: Client) throws {
        let markup = Self.markup
        try admin.configure(["name": markup, "map_tiles": server.address + "/{z}/{x}/{y}", "map_credit": markup])
        // An import may take tags out of a title, but an edit keeps them.
        try admin.change("a") { $0.title = markup }
        try admin.editor("PUT /areas/x", Story.at(5000).places[0].json + ["title": markup])
        try admin.editor("POST /keys", ["name": markup, "scope": "read"])
        try admin.editor("POST /accounts", ["name": markup, "email": "a@example.org", "role": "editor"])
        try admin.editor("PUT /shops/s", ["title": markup, "lat": 39.95, "lon": -75.16])
        try admin.editor("POST /deals", ["shop": "s", "title": markup, "end": Date.noon + 60])

        // The Counts page lists a story's title only once a phone has reported it.
        let count: JSONValue = ["story": "a", "day": "2026-05-15", "shown": 1, "opened": 0]
        let phone = try server.client(nil)
        try phone("POST /v1/counts", ["counts": [count]] as JSONValue)
    }

    /// On the public site, asks for the nearest stories from 500 m north of the one at home.
    private func findStoriesNearTheReader() throws {
        try browser.shareLocation(latitude: 39.9545, longitude: -75.16)
        try browser.click("Near me")
        try browser.see("0.2 mi away")
    }
}
