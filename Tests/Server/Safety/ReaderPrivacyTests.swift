import Foundation
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// What a phone's requests tell the server.
@MainActor @Suite struct ReaderPrivacyTests {
    private static let paris = Coordinate(latitude: 48.857, longitude: 2.352)
    private static let tokyo = Coordinate(latitude: 35.68, longitude: 139.76)
    private let town = Story.scattered(60, within: 15_000)

    /// Those of a reader who walks east from a point, rests until everything is due, and opens the app.
    private func requests(from start: Coordinate, to server: TestServer) throws -> [Download] {
        let outing = Outing(from: start, at: .noon).walk(to: start.moved(north: 0, east: 4000)).wait(6 * 3600)
        let phone = TestPhone(on: outing)
        phone.install(Hereabouts.Configuration(places: .server(try #require(URL(string: server.address))))).start()
        phone.run(for: .seconds(5 * 3600))
        phone.openApp()
        phone.run()
        return phone.phone.downloads.map(\.download)
    }

    @Test func readersInTownAndFarOutsideItAllMakeTheSameRequests() throws {
        let server = try TestServer(town)
        let first = try requests(from: .at(-12_000, -9000), to: server)
        #expect(
            Set(first.map(\.url.path)) == ["/v1/config.json", "/v1/catalog/deals.json", "/v1/catalog/stories.json"])
        for start in [.at(8000, 11_000), Self.paris, Self.tokyo] {
            #expect(try requests(from: start, to: server) == first)
        }
    }

    @Test func farOutsideALargeCatalogueNoTileIsAskedFor() throws {
        let server = try TestServer(town + Story.ballast)
        let fromParis = try requests(from: Self.paris, to: server)
        #expect(Set(fromParis.map(\.url.path)) == ["/v1/config.json"])
        #expect(try requests(from: Self.tokyo, to: server) == fromParis)
    }

    @Test func insideALargeCatalogueOnlyCoveredTilesAreAskedFor() throws {
        let server = try TestServer([.at(0)] + Story.ballast)
        #expect(
            try Set(requests(from: .home, to: server).map(\.url.path)) == ["/v1/config.json", Coordinate.home.tilePath])
    }

    @Test func aServerOfTheFirstReleaseIsStillAskedForTiles() throws {
        let server = try TestServer([.at(400)])
        let config = try Data(contentsOf: URL(fileURLWithPath: Checkout.path("Tests/Fixtures/released/config-1.json")))
        let phone = TestPhone(on: Outing.fromHome.go(.walk, east: 600))
        phone.phone.network = { download in
            download.url.path == "/v1/config.json"
                ? Download.Reply(status: 200, body: config) : Downloader.shared.reply(to: download)
        }
        phone.install(Hereabouts.Configuration(places: .server(try #require(URL(string: server.address))))).start()
        phone.run()
        #expect(phone.notifications.map(\.id) == ["a"])
        #expect(phone.phone.downloads.contains { $0.download.url.path == Coordinate.home.tilePath })
    }

    @Test(arguments: [true, false]) func anEraseWhileOfflineAsksUntilTheInstallIsDeleted(startsAgain: Bool) async throws
    {
        let market = try Market()
        let installCount = { try market.server.site.database.read { try $0.number("SELECT COUNT(*) FROM installs") } }
        let phone = TestPhone(on: Outing.fromHome.wait(7200))
        var configuration = Hereabouts.Configuration(places: .server(try #require(URL(string: market.server.address))))
        configuration.deals = DealOptions(environment: .production)
        let hereabouts = phone.install(configuration)
        hereabouts.preferences.deals.wantsDeals = true
        hereabouts.start()
        phone.run(for: .seconds(60))
        try #require(try installCount() == 1)

        phone.phone.network = { _ in nil }
        try hereabouts.erase()
        phone.run(for: .seconds(600))
        #expect(try installCount() == 1)

        phone.phone.network = { Downloader.shared.reply(to: $0) }
        let relaunched = phone.install(configuration)
        if startsAgain { relaunched.start() }
        phone.run(for: .seconds(60))
        #expect(try installCount() == 0)

        let requestCount = phone.phone.downloads.count { $0.download.method == "DELETE" }
        phone.install(configuration).start()
        phone.run()
        #expect(phone.phone.downloads.count { $0.download.method == "DELETE" } == requestCount)
    }

    @Test(arguments: [true, false]) func aPhoneThatTakesDealsReportsItsTileOnlyNearTheCoverage(isInTown: Bool) throws {
        let market = try Market()
        try market.server.client(.publish)("POST /v1/stories", Story.at(20_000).json + ["status": "published"])
        let phone = TestPhone(on: Outing(from: isInTown ? .home : Self.paris, at: .noon).wait(600))
        var configuration = Hereabouts.Configuration(places: .server(try #require(URL(string: market.server.address))))
        configuration.deals = DealOptions(environment: .production)
        let hereabouts = phone.install(configuration)
        hereabouts.preferences.deals.wantsDeals = true
        hereabouts.start()
        phone.run()

        let registrations = try phone.phone.downloads.compactMap(\.download.body).map { try JSONValue($0) }
        try #require(!registrations.isEmpty)
        #expect(registrations.contains { $0["tile"] != nil } == isInTown)
    }
}
