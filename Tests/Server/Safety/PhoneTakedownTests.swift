import Foundation
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// What a phone does about a story that has been taken down or corrected since the phone last downloaded it.
@MainActor @Suite struct PhoneTakedownTests {
    /// A simulated phone, and the SDK that runs on it.
    private struct Reader {
        let phone: TestPhone
        let hereabouts: Hereabouts
    }

    /// It has one story, "a", whose place is a circle of 100 m, 150 m east of home.
    private let server: TestServer
    private let editor: Client

    init() throws {
        server = try TestServer([.at(150)])
        editor = try server.client(.admin)
    }

    private func defaultConfiguration(for server: TestServer) throws -> Hereabouts.Configuration {
        Hereabouts.Configuration(places: .server(try #require(URL(string: server.address))))
    }

    // MARK: Before the alert

    /// A reader who has rested just outside the story's place, and will walk into it when the phone runs on.
    ///
    /// - Parameters:
    ///   - hours: The length of the whole rest.
    ///   - hoursLeft: How much of the rest is still to come.
    ///   - seed: With 1, the phone is ideal. With any other seed, it has a typical phone's random delays and errors.
    ///   - offlineLimit: Replaces the default for how long stories may alert without the server being reached.
    private func restedReader(
        hours: Double, hoursLeft: Double = 0, seed: UInt64 = 1, offlineLimit: Duration? = nil
    ) throws -> Reader {
        var configuration = try defaultConfiguration(for: server)
        configuration.policy = .unlimited
        if let offlineLimit { configuration.offlineLimit = offlineLimit }

        let rest = Outing(from: .at(-40), at: .noon - hours * 3600).wait(hours * 3600)
        let outing = rest.go(.walk, east: 190).wait(600)
        let phone = TestPhone(on: outing, behavior: seed == 1 ? .ideal : .typical, seed: seed)
        let hereabouts = phone.install(configuration)
        hereabouts.start()

        phone.run(for: .seconds((hours - hoursLeft) * 3600))
        try #require(phone.notifications.isEmpty)
        return Reader(phone: phone, hereabouts: hereabouts)
    }

    @Test func aStoryThatIsStillLiveAlertsAfterARest() throws {
        let phone = try restedReader(hours: 10).phone
        phone.run()
        #expect(phone.notifications.map(\.id) == ["a"])
    }

    @Test(arguments: 1...10 as ClosedRange<UInt64>)
    func aStoryWithdrawnDuringARestDoesNotAlert(seed: UInt64) throws {
        let phone = try restedReader(hours: 10, hoursLeft: 4, seed: seed).phone
        try editor("POST /v1/stories/a/withdraw")
        phone.run()
        #expect(phone.notifications.isEmpty)
    }

    @Test func alertsSwitchedOffDuringARestStayOff() throws {
        let phone = try restedReader(hours: 10).phone
        try editor("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#)
        phone.run()
        #expect(phone.notifications.isEmpty)
    }

    @Test func aStoryCorrectedDuringARestAlertsWithItsNewWords() throws {
        let phone = try restedReader(hours: 10).phone
        try editor.change("a") { $0.title = "Corrected" }
        phone.run()
        #expect(phone.notifications.map(\.title) == ["Corrected"])
    }

    @Test(arguments: [(23.0, 1), (25, 0)])
    func offlineAStoryAlertsForADayAndNoLonger(restHours: Double, alertCount: Int) throws {
        let phone = try restedReader(hours: restHours).phone
        phone.phone.network = { _ in nil }
        phone.run()
        #expect(phone.notifications.count == alertCount)
    }

    @Test func anAppCanChooseALongerOfflineLimit() throws {
        let phone = try restedReader(hours: 25, offlineLimit: .seconds(48 * 3600)).phone
        phone.phone.network = { _ in nil }
        phone.run()
        #expect(phone.notifications.count == 1)
    }

    // MARK: After the alert

    /// A reader who has been alerted to stories "a" and "b". Ahead lie a rest, in which the downloads go stale, and
    /// then another walk.
    private func readerAlertedToBothStories(of server: TestServer) throws -> Reader {
        var configuration = try defaultConfiguration(for: server)
        configuration.policy = .unlimited
        let phone = TestPhone(on: Outing.fromHome.go(.walk, east: 1000).wait(5 * 3600).go(.walk, east: 3000))
        let hereabouts = phone.install(configuration)
        hereabouts.start()

        phone.run(for: .seconds(3600))
        try #require(phone.deliveredNotifications.map(\.id) == ["a", "b"])
        return Reader(phone: phone, hereabouts: hereabouts)
    }

    @Test(arguments: [true, false])
    func aShownAlertIsClearedOnceItsStoryIsWithdrawn(usesTiles: Bool) throws {
        let server = try TestServer([.at(400), .at(800, id: "b")] + (usesTiles ? Story.ballast : []))
        let phone = try readerAlertedToBothStories(of: server).phone

        let editor = try server.client(.publish)
        try editor("POST /v1/stories/a/withdraw")
        phone.run()

        #expect(phone.deliveredNotifications.map(\.id) == ["b"])
    }

    @Test func aShownAlertIsClearedOnceItsStoryIsRewordedAndTheHistoryFollows() throws {
        let server = try TestServer([.at(400) { $0.blurb = "Zelda was found" }, .at(800, id: "b")])
        let reader = try readerAlertedToBothStories(of: server)
        reader.phone.readLater(reader.phone.notifications[0])

        try server.client(.publish).change("a") { $0.blurb = "A child was found" }
        reader.phone.run()

        #expect(reader.phone.deliveredNotifications.map(\.id) == ["b"])
        #expect(reader.hereabouts.history.last?.story.blurb == "A child was found")
        #expect(reader.hereabouts.savedStories.map(\.blurb) == ["A child was found"])
    }

    // MARK: The site's other settings

    /// The area ends 100 m east of home, and the story's place begins at 105 m. A poor fix could put the reader in it.
    @Test(arguments: 1...10 as ClosedRange<UInt64>)
    func aReaderInsideANoAlertAreaIsNotAlertedByAPlaceBesideIt(seed: UInt64) throws {
        let server = try TestServer([.at(205)])
        let noAlertArea = Story.at(0).places[0].json + ["title": "Shelter"]
        try server.person(.editor).editor("PUT /areas/shelter", noAlertArea)
        let phone = TestPhone(on: Outing(from: .at(88), at: .noon).wait(900), behavior: .typical, seed: seed)

        phone.install(try defaultConfiguration(for: server)).start()
        phone.run()

        #expect(phone.notifications.isEmpty)
    }

    @Test func theGeocodersCreditReachesTheApp() throws {
        try server.person(.admin).useGeocoder("nominatim", at: StandIn { _ in Sample.nominatim() })
        let reader = try restedReader(hours: 1)
        #expect(reader.hereabouts.attribution == "Addresses © OpenStreetMap contributors")
    }
}
