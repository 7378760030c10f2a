import Foundation
import HereaboutsEngine
import HereaboutsModel
import HereaboutsPush
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

/// The real SDK on a simulated phone, the real server, and the stand-in for APNs between them.
@MainActor @Suite final class PhoneDealTests {
    private let market: Market
    private var phone = TestPhone(on: .fromHome)
    private var delivered = 0
    private var losesPushes = false

    init() throws {
        market = try Market()
    }

    private var told: [String] {
        phone.timedNotifications.map { "\($0.story.id) at \(Int($0.time.since(.noon) / 60))" }
    }

    @discardableResult
    private func install(
        on outing: Outing = .fromHome, offersDeals: Bool = true, _ choose: (inout DealConsent) -> Void = { _ in }
    ) throws -> Hereabouts {
        phone = TestPhone(on: outing.wait(for: .seconds(6 * 3600)))
        var configuration = Hereabouts.Configuration(places: .server(try #require(URL(string: market.server.address))))
        (configuration.deals, configuration.reportsCounts) = (
            offersDeals ? DealOptions(environment: .production) : nil, true
        )
        let app = phone.install(configuration)
        app.preferences.deals.wantsDeals = true
        choose(&app.preferences.deals)
        app.start()
        return app
    }

    private func run(toMinute minute: Double) throws {
        while market.now < .noon + 60 * minute {
            phone.run(for: .seconds(20))
            try market.pass(20)
            for push in market.apns.accepted.dropFirst(delivered) where !losesPushes {
                phone.receive(push: push.payload)
            }
            delivered = market.apns.accepted.count
        }
    }

    @Test(arguments: [
        (DealRoute.freshFix, 10.0, true), (.freshFix, 50, true), (.cachedFix, 10, true), (.cachedFix, 50, false),
    ])
    func someoneAtADeskIsToldWithinMoments(route: DealRoute, minute: Double, isTold: Bool) throws {
        let app = try install()
        try run(toMinute: minute)
        let before = (fix: app.lastFix, requests: phone.phone.usage.requests)
        try market.post(.deal("deal", route))
        try run(toMinute: minute + 2)
        #expect(told == (isTold ? ["deal at \(Int(minute))"] : []) && phone.pushResults == [.newData])
        #expect(
            (app.lastFix != before.fix) == (route == .freshFix) && phone.phone.usage.requests == before.requests + 1)
    }

    @Test(arguments: [DealRoute.freshFix, .cachedFix, .lastLocation])
    func aDriverIsNotTold(route: DealRoute) throws {
        try install(on: Outing.fromHome.wait(240).go(.car, east: 2500).go(.car, east: -2500).go(.car, east: 2500)) {
            $0.location = .coarse
        }
        try run(toMinute: 8)
        try market.post(
            .deal("deal", route) { ($0.places, $0.schedule.end) = (Story.at(0, radius: 3000).places, .noon + 900) })
        try run(toMinute: 14)
        #expect(told == [])
    }

    @Test(arguments: [true, false])
    func aScheduledDealIsToldOnTimeWithNoPushUnlessTheReaderHasLeft(stays: Bool) throws {
        try market.post(.deal { ($0.schedule.start, $0.schedule.end) = (.noon + 7200, .noon + 9000) })
        losesPushes = true
        let app = try install(on: stays ? .fromHome : Outing.fromHome.wait(5400).walk(to: .at(1500)))
        try run(toMinute: 125)
        #expect(told == (stays ? ["deal at 120"] : []))
        phone.openApp()
        try run(toMinute: 126)
        #expect(try told.count == app.history.count && market.funnel("deal", "shown") == (stays ? "1" : "0"))
    }

    @Test func stoppingAScheduledDealTakesItFromThePhone() throws {
        try market.post(.deal { $0.schedule.start = .noon + 1800 })
        try install()
        try run(toMinute: 10)
        try market.editor("POST /v1/stories/deal/withdraw")
        try run(toMinute: 35)
        #expect(told == [] && phone.pushResults.count == 1)
    }

    @Test func aPostponedDealIsToldAtItsNewTime() throws {
        let deal = { (start: Double) in
            Story.deal { ($0.schedule.start, $0.schedule.end) = (.noon + start, .noon + 9000) }
        }
        try market.post(deal(3600))
        try install()
        try run(toMinute: 45)
        let version = try market.editor("GET /v1/stories/deal").json["version"]
        #expect(
            try market.editor("PUT /v1/stories/deal", deal(5400).json + ["status": "published", "version": version])
                .status == 200)
        try run(toMinute: 95)
        #expect(told == ["deal at 90"])
    }

    @Test(arguments: [(60.0, true), (1500, false)])
    func aCachedFixDoesNotStandForSomeoneWhoHasWalkedOff(seconds: Double, isTold: Bool) {
        var settings = Settings()
        settings.preferences.deals.wantsDeals = true
        var engine = Engine(catalog: Catalog([]), settings: settings)
        let walk = [
            MotionActivity(start: .noon + 60, flags: .walking),
            MotionActivity(start: .noon + 60 + seconds, flags: .stationary),
        ]
        _ = engine.handle(.launched(regions: []), at: .noon)
        _ = engine.handle(.activitiesRecalled([MotionActivity(start: .noon - 600, flags: .stationary)]), at: .noon)
        _ = engine.handle(.located(Fix(time: .noon, coordinate: .home, accuracyMeters: 10)), at: .noon)
        engine.catalog = Catalog([.deal("deal", .cachedFix)])
        _ = engine.handle(.dealsAnnounced(usesCachedFix: true), at: .noon + 1700)
        _ = engine.handle(.activitiesRecalled(walk), at: .noon + 1700)
        #expect((engine.state.ledger.timeTold("deal") != nil) == isTold)
    }

    @Test func switchingDealsOffAndOnDoesNotRenewTheCap() throws {
        let app = try install { $0.location = .coarse }
        for number in 0..<4 {
            try run(toMinute: 5 + 35 * Double(number))
            try market.post(.deal("d\(number)", .lastLocation) { $0.schedule.end = market.now + 600 })
            for (minute, wantsDeals) in [(17.0, false), (19, true)] {
                try run(toMinute: minute + 35 * Double(number))
                phone.openApp()
                app.preferences.deals.wantsDeals = wantsDeals
            }
        }
        #expect(market.shownDeals.count == 2)
    }

    @Test func aBetterDealThatIsAboutToStartWins() throws {
        try market.post(.deal("best") { ($0.schedule.start, $0.priority) = (.noon + 1500, 1) })
        try install()
        try run(toMinute: 12)
        try market.post(.deal("early"))
        try run(toMinute: 59)
        #expect(told == ["best at 25"])
    }

    /// R21.
    @Test func twentyDealsShareTwoPushesAndALostPushIsMadeUp() throws {
        losesPushes = true
        try install(on: Outing.fromHome.wait(3000).walk(to: .at(-300)))
        try run(toMinute: 15)
        for number in 0..<20 {
            try market.post(
                .deal("d\(number)") { ($0.priority, $0.schedule.end) = (number, .noon + (number < 15 ? 7200 : 2400)) })
            try run(toMinute: 15.5 + Double(number) / 2)
        }
        try run(toMinute: 49)
        #expect(told == [] && market.apns.accepted.count == 2)
        phone.openApp()
        try run(toMinute: 74)
        #expect(phone.notifications.map(\.id) == ["d14"] && market.apns.accepted.count == 2)
    }

    @Test func theCapHoldsAcrossLocalAndPushedAlerts() throws {
        let app = try install { $0.location = .coarse }
        for number in 0..<9 {
            try run(toMinute: 5 + 35 * Double(number))
            try market.post(
                .deal("d\(number)", number.isMultiple(of: 2) ? .lastLocation : .freshFix) {
                    $0.schedule.end = market.now + 600
                })
        }
        try run(toMinute: 300)
        #expect(told.count == 4 && market.shownDeals.count == 2 && Set(app.history.map(\.story.id)).count == 4)
        let sent = phone.phone.downloads.compactMap {
            $0.download.method == "PUT"
                ? try? JSONValue($0.download.body ?? Data()).read("location.lat location.accuracy_meters") : nil
        }
        #expect(Set(sent) == ["39.95 300"])
    }

    @Test(arguments: [(20.0, true), (50, false)])
    func presenceReachesThoseInsideAndNotThoseWhoHaveLeft(minute: Double, isTold: Bool) throws {
        let admin = try market.server.person(.admin)
        try admin.editor("PUT /shops/s1", Story.at(600).places[0].json + ["title": "Grocer", "routes": ["presence"]])
        try install(on: Outing.fromHome.walk(to: .at(600)).wait(1500).walk(to: .at(1400))) { $0.sharesPresence = true }
        try run(toMinute: minute)
        let id = try admin.editor(
            "POST /deals", ["shop": "s1", "title": "Soup", "route": "presence", "end": Date.noon + 7200]
        ).json.read("id")
        try run(toMinute: minute + 2)
        #expect(phone.notifications.map(\.id) == (isTold ? [id] : []) && market.shownDeals.count == told.count)
    }

    @Test func noDealIsToldAndNothingIsRegisteredWithoutConsent() throws {
        let installs = { try self.market.server.site.database.read { try $0.number("SELECT COUNT(*) FROM installs") } }
        try market.post(.deal())
        try install(on: Outing.fromHome.walk(to: .at(200)), offersDeals: false)
        phone.run(for: .seconds(120))
        #expect(told == [] && phone.phone.downloads.allSatisfy { $0.download.method == "GET" })
        let app = try install(on: Outing.fromHome.walk(to: .at(200)))
        phone.run(for: .seconds(120))
        let deal = try #require(phone.notifications.first)
        phone.tap(deal)
        app.markRedeemed(deal)
        phone.run(for: .seconds(20))
        #expect(try installs() == 1 && app.installID != nil)
        phone.openApp()
        phone.run(for: .seconds(5))
        app.preferences.deals.wantsDeals = false
        phone.run(for: .seconds(20))
        #expect(try installs() == 0 && app.installID == nil)
    }

    @Test func aRegistrationHasNoMoreThan100Favourites() throws {
        try install().preferences.favorites = Set((0...100).map { "topic \($0)" })
        try run(toMinute: 2)
        let profiles = try market.server.site.database.read {
            try $0.rows("SELECT profile FROM installs") { $0.text(0) }
        }
        #expect(try profiles.map { try JSONValue(parsing: $0, file: "").all("favorites").count } == [100])
    }

    @Test func everyPushIsFinishedOnceWithTheRightResult() throws {
        let wake = try JSONValue(
            Data(DealPush(.wake(usesCachedFix: false, recalled: []), expires: .noon + 1000).payload))
        try install()
        for (minute, payload) in [(2.0, wake), (4, ["hereabouts": 7]), (6, ["other": 1]), (8, wake), (20, wake)] {
            try run(toMinute: minute)
            if minute == 8 { phone.phone.network = { _ in nil } }
            phone.receive(push: payload)
            phone.run(for: .seconds(26))
            market.server.pass(seconds: 26)
        }
        #expect(phone.pushResults == [.noData, .failed, .failed, .noData] && !phone.phone.isAppAwake)
    }
}
