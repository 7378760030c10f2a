import Foundation
import HereaboutsDeals
import HereaboutsGeo
import HereaboutsModel
import HereaboutsPush
import HereaboutsService
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Testing

extension Story {
    /// For 400 m round home, for an hour from noon.
    static func deal(_ id: String = "deal", _ route: DealRoute = .freshFix, _ edit: (inout Story) -> Void = { _ in })
        -> Story
    {
        .at(0, id: id, radius: 400) {
            ($0.kind, $0.schedule.end) = (.deal(route), .noon + 3600)
            edit(&$0)
        }
    }
}

/// A server that pushes to the stand-in for APNs, with an outbox that is worked in step with the clock.
final class Market {
    let apns: APNsStandIn
    let server: TestServer
    let editor: Client

    init(signer: ProviderToken? = nil, _ edit: (inout Service.Options) -> Void = { _ in }) throws {
        let shared = TestServer.Shared()
        let now: @Sendable () -> Date = { shared.now.withLock { $0 } }
        let apns = try APNsStandIn(now: now)
        let client = APNsClient(apns.endpoint, token: signer ?? apns.signer, topic: APNsStandIn.topic, now: now)
        self.apns = apns
        server = try TestServer(sharing: shared) { options in
            options.senders.production = client
            options.runsOutbox = false
            edit(&options)
        }
        editor = try server.client(.admin)
    }

    deinit { apns.stop() }

    var now: Date { server.shared.now.withLock { $0 } }

    static func token(_ number: Int) -> String { String(format: "%064x", number) }

    @discardableResult
    func register(_ number: Int, _ edit: (inout Registration) -> Void = { _ in }) throws -> Answer {
        var registration = Registration(token: Self.token(number))
        registration.tile = Tile(containing: .home)
        edit(&registration)
        return try Client(port: server.http.port, key: Self.token(number))(
            "PUT /v1/installs/install-0000000\(number)0", registration)
    }

    /// One that shares a location, some metres east of home.
    func register(_ number: Int, at east: Double, _ edit: (inout Registration) -> Void = { _ in }) throws {
        try register(number) {
            ($0.location, $0.dailyPushes) = (Fix(time: now, coordinate: .at(east), accuracyMeters: 10), 2)
            edit(&$0)
        }
    }

    func post(_ deals: Story...) throws {
        for deal in deals { #expect(try editor("POST /v1/stories", deal.json + ["status": "published"]).status == 201) }
    }

    func pass(_ seconds: TimeInterval = 10) throws {
        server.pass(seconds: seconds)
        try server.service.outbox.work()
    }

    /// The numbers of the installs that were pushed to, in order of time.
    var reached: [Int] {
        apns.accepted.sorted { ($0.time, $0.token) < ($1.time, $1.token) }.compactMap { Int($0.token, radix: 16) }
    }
    var shownDeals: [String] { apns.accepted.flatMap { $0.payload.all("hereabouts.story.id") } }

    func funnel(_ id: String = "deal", _ paths: String = "targeted accepted withheld.reason waiting") throws -> String {
        try editor("GET /v1/stories/\(id)/funnel").json.read(paths)
    }
}
