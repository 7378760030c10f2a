import Foundation
import Testing

/// A server's clock that jumps ahead by mistake must do no lasting harm.
@Suite struct ClockTests {
    /// Long enough to pass the start of the embargoed story and the end of the deal, both an hour after noon.
    private let jumpSeconds: TimeInterval = 6 * 3600
    private let secondsPerDay: TimeInterval = 86_400
    private let market: Market

    init() throws {
        market = try Market()
    }

    private var server: TestServer { market.server }
    private var log: String { server.shared.log.withLock { $0 } }

    @Test func anEmbargoHoldsAgainOnceTheClockIsBack() throws {
        try market.post(.at(0, id: "embargoed") { $0.schedule.start = .noon + 3600 })
        try market.pass(jumpSeconds)
        #expect(try server.shows("embargoed"))

        try market.pass(-jumpSeconds)

        #expect(try !server.shows("embargoed"))
        #expect(log.contains("clock_jumped"))
    }

    @Test func aDealThatTheClockEndedIsLiveAgainOnceItIsBack() throws {
        try market.post(.deal("soup"))
        try market.pass(jumpSeconds)
        #expect(try !server.shows("soup"))

        try market.pass(-jumpSeconds)

        #expect(try server.shows("soup"))
    }

    /// An install is normally deleted 90 days after it last registered.
    @Test func afterAJumpOldInstallsAreKeptForAWeekAndTheLogSaysSo() throws {
        try market.register(1)
        try market.pass()

        try market.pass(100 * secondsPerDay)
        #expect(try market.installCount() == 1)
        #expect(log.contains("retention_paused"))

        for _ in 1...8 { try market.pass(secondsPerDay) }
        #expect(try market.installCount() == 0)
    }
}
