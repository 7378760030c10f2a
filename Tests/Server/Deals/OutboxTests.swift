import Foundation
import HereaboutsDeals
import HereaboutsGeo
import HereaboutsModel
import HereaboutsPush
import HereaboutsService
import HereaboutsSite
import HereaboutsTesting
import HereaboutsText
import Testing

@Suite struct OutboxTests {
    private let market: Market

    init() throws {
        market = try Market()
    }

    private func inject(_ faults: APNsStandIn.Fault?...) { market.apns.state.withLock { $0.faults = faults } }

    /// As when a commit's answer is lost, and it is tried again after another node has claimed what it put back.
    @Test func aRowThatAnotherNodeHasClaimedIsLeftToIt() throws {
        final class Overtaken: PushSender {
            let site: Site

            init(site: Site) {
                self.site = site
            }

            func send(_ pushes: [Push], while isWanted: () -> Bool) -> [PushOutcome] {
                _ = try? site.database.write { try $0.execute("UPDATE pushes SET due = due + 1") }
                return pushes.map { _ in .unsent }
            }
        }
        try market.register(1)
        try market.post(.deal())
        market.server.pass(seconds: 10)
        let site = market.server.site
        try Outbox(site: site, senders: .init(production: Overtaken(site: site)), log: Log { _ in }).work()
        #expect(try site.database.read { try $0.rows("SELECT state FROM pushes") { $0.text(0) } } == ["sending"])
    }

    @Test func theAudienceIsCutByTileOrCityAndThenByWhatPeopleWant() throws {
        try market.register(1)
        try market.register(2) { $0.tile = Tile(containing: .at(30_000)) }
        try market.register(3) { ($0.tile, $0.city) = (nil, "PHILADELPHIA") }
        try market.register(4) { $0.muted = ["pizza"] }
        try market.register(5) { ($0.wantsOnlyFavorites, $0.favorites) = (true, ["the grocer"]) }
        try market.register(6) { ($0.wantsOnlyFavorites, $0.favorites) = (true, ["the oven"]) }
        try market.register(7) { ($0.quietHours, $0.timeZone) = (Hours("07:00-10:00"), .newYork) }
        try market.register(8) { $0.isSandbox = true }
        try market.post(
            .deal { ($0.city, $0.categories, $0.publisher) = ("Philadelphia", ["Pizza"], "The Oven") },
            .deal("other", .cachedFix) { $0.categories = ["pizza"] })
        try market.pass(9)
        #expect(market.reached == [])
        try market.pass(1)
        #expect(
            try market.reached == [1, 3, 6] && market.funnel() == "5 3 failed quiet_hours 0"
                && market.funnel("other", "accepted") == "1")
        #expect(
            market.apns.accepted.allSatisfy {
                $0.isSilent && $0.expires == .noon + 3600 && $0.payload.read("hereabouts.fix") == "fresh"
            })
        #expect(try market.server.liveTitles == [] && !market.server.shared.log.withLock { $0 }.contains("0000000"))
    }

    /// R19.
    @Test(arguments: [(0.0, true), (600, false)])
    func aTokenIsDroppedOnlyIfItDiedAfterItWasRegistered(diedAt: Double, isKept: Bool) throws {
        try market.register(1) { $0.token = Market.token(9) }
        market.server.pass(seconds: 300)
        try market.register(1)
        market.server.pass(seconds: 300)
        inject(.refuse(APNsRules.Refusal(410, "Unregistered", timestamp: .noon + diedAt)))
        for id in ["deal", "next"] {
            try market.post(.deal(id))
            try market.pass()
        }
        #expect(try market.reached == (isKept ? [1] : []) && market.funnel() == "1 0 dead_token 0")
    }

    /// R20.
    @Test(arguments: [
        (429, "TooManyProviderTokenUpdates", 10.0), (429, "TooManyRequests", 60), (500, "InternalServerError", 900),
    ])
    func aPassingRefusalIsTriedAgainInItsTime(status: Int, reason: String, seconds: Double) throws {
        try market.register(1)
        try market.post(.deal())
        inject(.refuse(APNsRules.Refusal(status, reason)))
        try market.pass()
        try market.pass(seconds - 1)
        #expect(market.reached == [])
        try market.pass(1)
        #expect(try market.funnel() == "1 1 0")
    }

    @Test func aWrongKeyOrEnvironmentIsReportedAndDisablesNoToken() throws {
        let wrong = try Market(signer: ProviderToken(key: SigningKey(), keyID: "STANDINKEY", teamID: "STANDINTEA"))
        market.apns.state.withLock { $0.otherDevices = .unknown }
        for (market, cause) in [(wrong, "does not accept the key"), (market, "other environment")] {
            for number in 1...25 { try market.register(number) }
            try market.post(.deal())
            try market.pass()
            #expect(try market.server.person(.editor).editor("GET /deals").json.read("failure").contains(cause))
            #expect(try market.server.get("/metrics").text.contains("hereabouts_push_failing 1"))
        }
        #expect(wrong.apns.state.withLock { $0.refusals.count } == 1)
        market.apns.state.withLock { ($0.otherDevices, $0.devices) = (.installed, [Market.token(25): .unknown]) }
        for id in ["next", "last"] {
            try market.post(.deal(id))
            try market.pass()
        }
        #expect(try market.reached.count == 24 && market.funnel("last", "targeted") == "24")
    }

    @Test func nothingIsSentForADealThatHasEndedOrBeenStopped() throws {
        try market.register(1, at: 0)
        try market.post(.deal("brief", .lastLocation) { $0.schedule.end = .noon + 60 }, .deal("stopped", .lastLocation))
        inject(.refuse(APNsRules.Refusal(429, "TooManyRequests")))
        try market.pass()
        try market.editor("POST /v1/stories/stopped/withdraw")
        try market.pass(60)
        #expect(
            try market.shownDeals == [] && market.funnel("brief") == "1 0 expired 0"
                && market.funnel("stopped") == "1 0 stopped 0")
        #expect(
            market.apns.accepted.map { $0.payload.read("hereabouts.recalled hereabouts.fix") } == ["stopped cached"])
    }

    @Test func eachPersonGetsTheBestDealAndNotTheEarliest() throws {
        try market.register(1, at: 0)
        try market.register(2, at: 0) { $0.favorites = ["first"] }
        try market.register(3, at: 600)
        try market.register(4, at: 0) { $0.told = ["first", "better", "best"] }
        try market.register(5, at: -300)
        try market.post(
            .deal("first", .lastLocation) { $0.publisher = "First" },
            .deal("better", .lastLocation) { $0.priority = 1 },
            .deal("best", .lastLocation) {
                ($0.priority, $0.schedule.start, $0.places) = (2, .noon + 900, Story.at(0).places)
            })
        try market.pass()
        try market.pass(890)
        #expect(
            Dictionary(zip(market.apns.accepted.map(\.token), market.shownDeals)) { $0 + $1 } == [
                Market.token(1): "best", Market.token(2): "first", Market.token(5): "better",
            ])
        #expect(
            try market.funnel("first") == "4 1 outranked already_told 0"
                && market.register(1).json.read("pushed.story") == "best")
    }

    @Test func aWaitingPushIsPlannedAgainWhenWhatHeldItChanges() throws {
        try market.register(1, at: 0)
        try market.register(2, at: 0) { $0.holdUntil = .noon + 3000 }
        try market.register(3, at: 0) { $0.scheduled = .noon + 6 * 3600 }
        try market.register(4, at: 0) { $0.scheduled = .noon + 1000 }
        try market.post(
            .deal("now", .lastLocation),
            .deal("awaited", .lastLocation) { ($0.priority, $0.schedule.start) = (1, .noon + 1500) })
        try market.pass()
        #expect(market.shownDeals == [])
        try market.editor("POST /v1/stories/awaited/withdraw")
        try market.pass(1)
        #expect(try market.shownDeals.count == 2 && market.funnel("now") == "4 2 2")
        try market.register(2, at: 0)
        try market.pass(1)
        #expect(try market.funnel("now") == "4 3 1")
    }

    @Test func theBestDealGoesOutAfterAnOutage() throws {
        try market.register(1, at: 0)
        inject(.refuse(.init(403, "InvalidProviderToken")), .refuse(.init(403, "InvalidProviderToken")))
        for (priority, id) in ["low", "best"].enumerated() {
            try market.post(.deal(id, .lastLocation) { $0.priority = priority })
            try market.pass()
        }
        try market.pass(60)
        #expect(try market.shownDeals == ["best"] && market.funnel("low") == "1 0 outranked 0")
    }

    @Test func recallsLeaveAPushForDealsAndNameEveryStoppedDeal() throws {
        try market.register(1)
        try market.register(2) { ($0.quietHours, $0.timeZone) = (Hours("07:00-10:00"), .newYork) }
        let stop = { (ids: [String], start: Date?) in
            for id in ids {
                try self.market.post(.deal(id) { $0.schedule.start = start })
                try self.market.editor("POST /v1/stories/\(id)/withdraw")
            }
            try self.market.pass(3)
        }
        try stop(["mistake"], nil)
        #expect(market.reached == [])
        try stop((1...6).map { "s\($0)" }, .noon + 3000)
        try stop(["again"], .noon + 3000)
        #expect(market.reached == [1] && market.apns.accepted[0].payload.all("hereabouts.recalled").count == 6)
        try market.post(.deal())
        try market.pass()
        #expect(try market.reached == [1, 1] && market.funnel() == "2 1 quiet_hours 0")
    }

    @Test(arguments: [
        APNsStandIn.Fault.refuse(.init(400, "DeviceTokenNotForTopic")), .refuse(.init(403, "Forbidden")), .refuseStream,
    ])
    func aFaultThatBeginsLaterIsReportedAndDisablesNoToken(fault: APNsStandIn.Fault) throws {
        for number in 1...10 { try market.register(number) }
        try market.post(.deal())
        try market.pass()
        market.apns.state.withLock { $0.faults = Array(repeating: fault, count: 1000) }
        try market.post(.deal("next"))
        try market.pass(1000)
        #expect(try market.server.get("/metrics").text.contains("hereabouts_push_failing 1"))
        #expect(try market.server.site.database.read { try $0.number("SELECT COUNT(token) FROM installs") } == 10)
    }

    @Test func theFunnelAddsUpWhenInstallsMoveOrLeave() throws {
        let far = Tile(containing: .at(30_000))
        for number in 1...5 { try market.register(number) { if number > 2 { $0.tile = far } } }
        inject(.refuse(.init(403, "InvalidProviderToken")))
        try market.post(.deal(), .deal("far") { $0.places = Story.at(30_000).places })
        try market.pass()
        for number in 3...5 { try market.register(number) }
        try Client(port: market.server.http.port, key: Market.token(1))("DELETE /v1/installs/install-000000010")
        try market.pass(60)
        #expect(try market.funnel() == "2 1 moved_away 0" && market.funnel("far") == "3 0 moved_away 0")
    }

    @Test func aSendThatDiesIsTakenUpAgainAndStillCountsTowardsTheCap() throws {
        final class Dying: PushSender {
            let meanwhile: @Sendable () -> Void

            init(_ meanwhile: @escaping @Sendable () -> Void) {
                self.meanwhile = meanwhile
            }

            func send(_ pushes: [Push], while isWanted: () -> Bool) -> [PushOutcome] {
                meanwhile()
                return pushes.map { _ in .accepted }
            }
        }
        try market.register(1, at: 0)
        try market.register(2, at: 0) { $0.dailyPushes = 1 }
        try market.post(.deal("deal", .lastLocation))
        market.server.pass(seconds: 10)
        let server = market.server
        let dying = Dying {
            server.pass(seconds: 91)
            try? server.service.outbox.work()
        }
        try Outbox(site: server.site, senders: .init(production: dying), log: Log { _ in }).work()
        #expect(
            try market.reached == [1] && market.funnel() == "2 1 unknown 0"
                && market.apns.accepted[0].collapseID == "hereabouts.story.deal")
    }

    /// The reference is what the stand-in received.
    @Test func anyAfternoonKeepsEveryCapAndAccountsForEveryone() throws {
        var dice = Dice(seed: 6)
        for number in 1...30 {
            try market.register(number, at: dice.uniform(-500...500)) {
                $0.muted = number.isMultiple(of: 5) ? ["a"] : []
            }
        }
        let faults: [APNsStandIn.Fault] = [
            .cut, .refuseStream, .goAway(reason: "Shutdown"), .refuse(.init(500, "InternalServerError")),
            .refuse(.init(429, "TooManyRequests")),
        ]
        market.apns.state.withLock {
            $0.faults = (0..<400).map { _ in dice.chance(0.04) ? faults[dice.pick(0...4)] : nil }
        }
        var ends: [String: Date] = [:]
        for number in 0..<40 {
            let deal = Story.deal("d\(number)", DealRoute.allCases[dice.pick(0...2)]) {
                ($0.schedule.end, $0.priority, $0.categories) = (
                    market.now + dice.uniform(60...3000), dice.pick(0...2), [dice.chance(0.5) ? "a" : "b"]
                )
            }
            try market.post(deal)
            try market.register(dice.pick(1...30), at: dice.uniform(-9000...500)) {
                $0.tile = Tile(containing: .at(number.isMultiple(of: 2) ? 0 : 30_000))
            }
            ends[deal.id] = deal.schedule.end
            try market.pass(dice.uniform(10...400))
        }
        for _ in 0..<20 { try market.pass(400) }
        for own in Dictionary(grouping: market.apns.accepted, by: \.token).values {
            let silent = own.filter(\.isSilent).map(\.time)
            #expect(
                zip(silent, silent.dropFirst(2)).allSatisfy { $1.since($0) > 3600 } && own.count - silent.count <= 2)
            #expect(
                own.allSatisfy {
                    $0.time < $0.expires && $0.time < ends[$0.payload.read("hereabouts.story.id")] ?? .distantFuture
                })
        }
        #expect(
            try ends.keys.allSatisfy { try market.funnel($0, "waiting") == "0" } && market.apns.accepted.count > 100)
    }
}
