import Foundation
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

@MainActor @Suite struct BrowsingTests {
    private let phone = TestPhone(on: Outing(from: .home).walk(to: .at(600)))

    @Test func browsingElsewhereIsFreshAndLeavesAlertsWhereThePhoneIs() async throws {
        var server = try Optional(
            TestServer([.at(400), .at(90_000, id: "far"), .at(-90_000, id: "unseen")] + Story.ballast))
        let url = try #require(URL(string: "http://127.0.0.1:\(server?.http.port ?? 0)"))
        let hereabouts = phone.install(Hereabouts.Configuration(places: .server(url)))
        hereabouts.start()
        phone.run(for: .seconds(20))
        #expect(try await hereabouts.nearbyStories(to: .at(90_500)).map(\.id) == ["far"])
        phone.run()
        #expect(phone.notifications.map(\.id) == ["a"])
        try server?.client(.publish)("POST /v1/stories", Story.at(650, id: "new").json + ["status": "published"])
        #expect(try await hereabouts.nearbyStories().map(\.id) == ["new", "a"])
        server = nil
        phone.run(for: .seconds(100))
        #expect(try await hereabouts.nearbyStories().map(\.id) == ["new", "a"])
        await #expect { try await hereabouts.nearbyStories(to: .at(-90_000)) } throws: {
            ($0 as? Problem)?.code == "source_failed"
        }
    }
}
