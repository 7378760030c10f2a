import Foundation
import HereaboutsGeo
import HereaboutsKit
import HereaboutsModel
import HereaboutsTesting
import HereaboutsText
import Testing

/// What a phone does about a story that has been taken down since it last looked.
@MainActor @Suite struct PhoneTakedownTests {
    private let server: TestServer
    private let editor: Client

    init() throws {
        server = try TestServer([.at(150)])
        editor = try server.client(.admin)
    }

    /// A phone that has rested just outside the story's place, and is about to walk in.
    ///
    /// - Parameter hoursLeft: How much of the rest is still to come.
    private func restedPhone(hours: Double, hoursLeft: Double = 0, seed: UInt64 = 1, offlineLimit: Duration? = nil)
        throws -> (TestPhone, Hereabouts)
    {
        let outing = Outing(from: .at(-40), at: .noon - hours * 3600).wait(hours * 3600).go(.walk, east: 190).wait(600)
        let phone = TestPhone(on: outing, behavior: seed == 1 ? .ideal : .typical, seed: seed)
        var configuration = Hereabouts.Configuration(places: .server(try #require(URL(string: server.address))))
        configuration.policy = .unlimited
        configuration.offlineLimit = offlineLimit ?? configuration.offlineLimit
        let hereabouts = phone.install(configuration)
        hereabouts.start()
        phone.run(for: .seconds((hours - hoursLeft) * 3600))
        try #require(phone.notifications.isEmpty)
        return (phone, hereabouts)
    }

    @Test func theGeocodersCreditReachesTheApp() throws {
        try server.person(.admin).choose("nominatim", at: StandIn { _ in Sample.nominatim() })
        let (_, hereabouts) = try restedPhone(hours: 1)
        #expect(hereabouts.attribution == "Addresses © OpenStreetMap contributors")
    }

    @Test func aStoryThatIsStillLiveAlertsAfterARest() throws {
        let (phone, _) = try restedPhone(hours: 10)
        phone.run()
        #expect(phone.notifications.map(\.id) == ["a"])
    }

    @Test(arguments: 1...10 as ClosedRange<UInt64>) func aStoryWithdrawnDuringARestDoesNotAlert(seed: UInt64) throws {
        let (phone, _) = try restedPhone(hours: 10, hoursLeft: 4, seed: seed)
        try editor("POST /v1/stories/a/withdraw")
        phone.run()
        #expect(phone.notifications.isEmpty)
    }

    @Test func alertsSwitchedOffDuringARestStayOff() throws {
        let (phone, _) = try restedPhone(hours: 10)
        try editor("PUT /v1/config?version=0", raw: #"{"alerts_enabled":false}"#)
        phone.run()
        #expect(phone.notifications.isEmpty)
    }

    @Test func aStoryCorrectedDuringARestAlertsWithItsNewWords() throws {
        let (phone, _) = try restedPhone(hours: 10)
        try editor.change("a") { $0.title = "Corrected" }
        phone.run()
        #expect(phone.notifications.map(\.title) == ["Corrected"])
    }

    @Test(arguments: [(23.0, 1), (25, 0)]) func offlineAStoryAlertsForADayAndNoLonger(hours: Double, alerts: Int) throws
    {
        let (phone, _) = try restedPhone(hours: hours)
        phone.phone.network = { _ in nil }
        phone.run()
        #expect(phone.notifications.count == alerts)
    }

    @Test func anAppCanChooseALongerOfflineLimit() throws {
        let (phone, _) = try restedPhone(hours: 25, offlineLimit: .seconds(48 * 3600))
        phone.phone.network = { _ in nil }
        phone.run()
        #expect(phone.notifications.count == 1)
    }

    @Test(arguments: [true, false]) func aShownAlertIsClearedOnceItsStoryIsWithdrawn(usesTiles: Bool) throws {
        let server = try TestServer([.at(400), .at(800, id: "b")] + (usesTiles ? Story.ballast : []))
        let (phone, _) = try phoneToldOfBoth(by: server)
        try server.client(.publish)("POST /v1/stories/a/withdraw")
        phone.run()
        #expect(phone.deliveredNotifications.map(\.id) == ["b"])
    }

    @Test func aShownAlertIsClearedOnceItsStoryIsRewordedAndTheHistoryFollows() throws {
        let server = try TestServer([.at(400) { $0.blurb = "Zelda was found" }, .at(800, id: "b")])
        let (phone, hereabouts) = try phoneToldOfBoth(by: server)
        phone.readLater(phone.notifications[0])
        try server.client(.publish).change("a") { $0.blurb = "A child was found" }
        phone.run()
        #expect(phone.deliveredNotifications.map(\.id) == ["b"])
        #expect(hereabouts.history.last?.story.blurb == "A child was found")
        #expect(hereabouts.savedStories.map(\.blurb) == ["A child was found"])
    }

    @Test(arguments: 1...10 as ClosedRange<UInt64>) func aReaderInsideANoAlertAreaIsNotAlertedByAPlaceBesideIt(
        seed: UInt64
    ) throws {
        let server = try TestServer([.at(205)])
        try server.person(.editor).editor("PUT /areas/shelter", Story.at(0).places[0].json + ["title": "Shelter"])
        let phone = TestPhone(on: Outing(from: .at(88), at: .noon).wait(900), behavior: .typical, seed: seed)
        phone.install(Hereabouts.Configuration(places: .server(try #require(URL(string: server.address))))).start()
        phone.run()
        #expect(phone.notifications.isEmpty)
    }

    /// It has a rest ahead of it, and then another walk.
    private func phoneToldOfBoth(by server: TestServer) throws -> (TestPhone, Hereabouts) {
        let phone = TestPhone(on: Outing.fromHome.go(.walk, east: 1000).wait(5 * 3600).go(.walk, east: 3000))
        var configuration = Hereabouts.Configuration(places: .server(try #require(URL(string: server.address))))
        configuration.policy = .unlimited
        let hereabouts = phone.install(configuration)
        hereabouts.start()
        phone.run(for: .seconds(3600))
        try #require(phone.deliveredNotifications.map(\.id) == ["a", "b"])
        return (phone, hereabouts)
    }
}
