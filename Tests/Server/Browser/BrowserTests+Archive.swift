import Foundation
import HereaboutsAccounts
import HereaboutsGeo
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

// A newsroom's whole first day, from a new server to an alert on a reader's phone.
extension BrowserTests {
    private static let pier = Coordinate(latitude: 39.9532, longitude: -75.1385)

    @Test func anArchiveBecomesAnAlertOnAPhone() async throws {
        try server.addStreetsForScreenshots()
        let geocoder = try makeGeocoder()
        try createFirstAdmin()
        try chooseGeocoder(at: geocoder.address)
        try importArchiveAsDrafts()

        try workThroughReviewByKeyboard()
        withExtendedLifetime(geocoder) {}
        #expect(server.site.placeCount == 0, "drafts are not public")

        try publishAllDrafts()
        #expect(browser.pageErrors == [])
        #expect(try await alertTitlesOnAWalkToThePier() == ["The pier reopens"])
    }

    /// A stand-in for Nominatim, with two matches for the pier, one for City Hall and only a district for Fishtown.
    private func makeGeocoder() throws -> StandIn {
        // Nominatim's ranks say how exact a match is.
        let buildingRank = 30
        let districtRank = 18
        return try StandIn { request in
            let address = request["q"] ?? ""
            if address.hasPrefix("Race") {
                return Sample.nominatim((.at(-900, 700), buildingRank), (Self.pier, buildingRank))
            }
            if address.hasPrefix("1400") { return Sample.nominatim((.at(-300, 400), buildingRank)) }
            if address.hasPrefix("Fishtown") { return Sample.nominatim((.at(2400, 2200), districtRank)) }
            return Sample.nominatim()
        }
    }

    private func createFirstAdmin() throws {
        let setupLink = try server.site.database.write { try $0.accountManager.makeInvitationLink(for: nil, at: .noon) }
        try browser.open(server.address + setupLink)
        try browser.fill("name", with: "News desk")
        try browser.fill("email", with: "desk@example.org")
        try browser.fill("password", with: TestServer.password)
        try browser.press("Enter")
        try browser.see("No stories yet")
    }

    private func chooseGeocoder(at address: String) throws {
        try browser.click("Settings")
        try browser.set("[name=geocoder]", to: "nominatim")
        try browser.fill("geocoder_url", with: address)
        try browser.fill("geocoder_per_second", with: "50")
        try browser.fill("home_name", with: "Philadelphia, PA")
        try browser.click("Save the settings")
        try browser.see("Saved.")
    }

    /// Imports six posts, a spreadsheet with their addresses, and the example's landmarks, which make 48 stories.
    private func importArchiveAsDrafts() throws {
        let titles = [
            "The pier reopens", "A new clock face", "The last cooper", "A corner bakery", "Shad season",
            "Plaza fountains",
        ]
        let posts = titles.enumerated().map { index, title in Sample.post(index + 1, title) }
        try browser.scratch.write("wordpress.xml", Sample.feed(posts.joined()))
        try browser.scratch.write(
            "addresses.csv",
            """
            Post;Where;Lat;Long
            the-pier-reopens;Race Street Pier
            https://example.org/2020/a-new-clock-face;1400 JFK Blvd
            the-last-cooper;9 Barrel Alley
            a-corner-bakery;9 Barrel Alley
            shad-season;Fishtown
            plaza-fountains;;-75,1650;39,9530
            a-lost-story;1 Main St
            """)

        try browser.click("Import")
        try browser.chooseFiles(atPaths: [
            browser.scratch["wordpress.xml"].path,
            browser.scratch["addresses.csv"].path,
            Checkout.path("Examples/philadelphia/places.csv"),
        ])
        try browser.click("Check the files")
        try browser.see("No one post has the id, address or slug \"a-lost-story\"")
        try browser.retakeScreenshot("import")
        try browser.click("Import as drafts")
    }

    private func workThroughReviewByKeyboard() throws {
        let listHasFocus = "document.activeElement.matches('.queue')"
        try browser.click("Go to the review")
        try browser.wait(
            until: """
                document.querySelector('.queue').children.length === 4
                  && !document.body.innerText.includes('Not looked up')
                  && \(listHasFocus)
                """)

        // The item that was selected while the geocoder worked may have moved down, so go up to the first.
        for _ in 1...3 { try browser.press("k") }
        try browser.wait(until: "document.querySelector('[aria-selected=true]').innerText.includes('9 Barrel Alley')")

        // Barrel Alley has no match, so its two rows are placed by a search.
        try browser.press("/")
        try browser.type("39.9440, -75.1500")
        try browser.press("Enter")
        try browser.wait(until: listHasFocus)
        try browser.press("Enter")
        try browser.see("All 3 rows")
        try browser.retakeScreenshot("review")

        // The pier is the second of its two matches.
        try browser.press("2")
        try browser.press("Enter")
        try browser.see("All 2 rows")

        // Fishtown is left out.
        try browser.press("x")
        try browser.see("All 1 row")

        // The row with swapped coordinates takes the suggested position.
        try browser.press("Enter")
        try browser.see("Nothing to review")
    }

    private func publishAllDrafts() throws {
        try browser.click("See the drafts")
        try browser.click("Change all 48")
        try browser.set("[name=action]", to: "publish")
        try browser.click("Apply")
        // The story that was left out has no place, so it cannot be published.
        try browser.see("Published 47 stories, and left some")
        try browser.click("Close")

        try browser.click("Stories")
        try browser.see("48 stories")
        try browser.retakeScreenshot("stories")
    }

    private func alertTitlesOnAWalkToThePier() async throws -> [String] {
        let address = try #require(URL(string: server.address))
        return await MainActor.run {
            let walk = Outing(from: Self.pier.moved(north: 0, east: 600)).walk(to: Self.pier)
            let phone = TestPhone(on: walk, behavior: .typical)
            phone.install(Hereabouts.Configuration(places: .server(address))).start()
            phone.run()
            return phone.notifications.map(\.title)
        }
    }
}
