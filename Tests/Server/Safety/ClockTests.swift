import Foundation
import Testing

@Suite struct ClockTests {
    private let market: Market
    private var server: TestServer { market.server }

    init() throws {
        market = try Market()
    }

    @Test func anEmbargoHoldsAgainOnceTheClockIsBack() throws {
        try market.post(.at(0, id: "embargoed") { $0.schedule.start = .noon + 3600 })
        try market.pass(6 * 3600)
        #expect(try server.shows("embargoed"))
        try market.pass(-6 * 3600)
        #expect(try !server.shows("embargoed"))
        #expect(server.shared.log.withLock { $0 }.contains("clock_jumped"))
    }

    @Test func aDealThatTheClockEndedIsLiveAgainOnceItIsBack() throws {
        try market.post(.deal("soup"))
        try market.pass(6 * 3600)
        #expect(try !server.shows("soup"))
        try market.pass(-6 * 3600)
        #expect(try server.shows("soup"))
    }

    @Test func retentionWaitsAfterALeapAndSaysSo() throws {
        let installCount = { try self.server.site.database.read { try $0.number("SELECT COUNT(*) FROM installs") } }
        try market.register(1)
        try market.pass()

        try market.pass(100 * 86_400)
        #expect(try installCount() == 1)
        #expect(server.shared.log.withLock { $0 }.contains("retention_paused"))

        for _ in 1...8 { try market.pass(86_400) }
        #expect(try installCount() == 0)
    }
}
