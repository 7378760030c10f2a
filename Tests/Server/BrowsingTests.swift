import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// An app's list of nearby stories, from a real server whose catalogue is so large that it must be fetched by tiles.
@MainActor @Suite struct BrowsingTests {
    private let phone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))

    /// The steps share one server, since publishing a catalogue of this size is slow.
    @Test func browsingElsewhereIsFreshAndLeavesAlertsWhereThePhoneIs() async throws {
        let stories: [Story] = [.at(400, id: "onTheWay"), .at(90_000, id: "far"), .at(-90_000, id: "neverFetched")]
        var server: TestServer? = try TestServer(stories + Story.ballast)
        let url = try #require(URL(string: server?.address ?? ""))
        let hereabouts = phone.install(Hereabouts.Configuration(places: .server(url)))
        hereabouts.start()
        phone.run(for: .seconds(20))

        // Browsing 90 km away does not move the alerts there.
        #expect(try await hereabouts.nearbyStories(to: .at(90_500)).map(\.id) == ["far"])
        phone.run()
        #expect(phone.notifications.map(\.id) == ["onTheWay"])

        // A new story is listed at once.
        try server?.client(.publish)("POST /v1/stories", Story.at(650, id: "new").requestBody(status: .published))
        #expect(try await hereabouts.nearbyStories().map(\.id) == ["new", "onTheWay"])

        // With the server gone, cached tiles are still listed, and any other place gives an error.
        server = nil
        phone.run(for: .seconds(100))
        #expect(try await hereabouts.nearbyStories().map(\.id) == ["new", "onTheWay"])
        let problem = await #expect(throws: Problem.self) { try await hereabouts.nearbyStories(to: .at(-90_000)) }
        #expect(problem?.code == "source_failed")
    }
}
