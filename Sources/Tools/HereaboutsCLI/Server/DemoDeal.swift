import Foundation
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsKit
import HereaboutsModel
import HereaboutsPush
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsTesting
import HereaboutsText
import Synchronization

extension Demo {
    /// Posts a lunch deal, and pushes it through the stand-in for APNs to four simulated phones.
    @MainActor
    func tellDeal() throws -> [String] {
        final class Clock: Sendable {
            let now = Mutex(Date(timeIntervalSince1970: 1_778_932_800))
        }
        let (clock, market) = (Clock(), Coordinate(latitude: 39.9533, longitude: -75.1590))
        let now: @Sendable () -> Date = { clock.now.withLock { $0 } }
        let readers = [
            ("At a desk 200 m away", Outing(from: market.moved(north: 200, east: 0))),
            ("At a desk 1.5 km away", Outing(from: market.moved(north: 0, east: -1500))),
            (
                "Driving past",
                [1000.0, -1000, 1000, -1000, 1000].reduce(Outing(from: market.moved(north: 0, east: -450))) {
                    $0.drive(to: market.moved(north: 0, east: $1))
                }
            ),
            ("Across the street, and never asked for deals", Outing(from: market.moved(north: 40, east: 0))),
        ]
        let folder = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-demo-\(UUID())")
        let (apns, site) = (try APNsStandIn(now: now), try Site(database: Database(folder: folder.path), now: now))
        var options = Service.Options()
        (options.senders.production, options.runsOutbox) = (apns.makeClient(), false)
        let service = Service(site: site, options: options, log: Log { _ in })
        let server = try HTTPServer(host: "127.0.0.1", port: 0, responder: service)
        defer {
            server.stop()
            apns.stop()
            try? FileManager.default.removeItem(at: folder)
        }
        guard let url = URL(string: "http://127.0.0.1:\(server.port)") else { return [] }
        var configuration = Hereabouts.Configuration(places: .server(url))
        configuration.deals = DealOptions(environment: .production)
        let phones = readers.map { TestPhone(on: $1.wait(for: .seconds(3600))) }
        let apps = phones.enumerated().map { number, phone in
            let app = phone.install(configuration)
            app.preferences.deals.wantsDeals = number < 3
            app.start()
            return app
        }
        func pass(_ seconds: Double) throws {
            for phone in phones { phone.run(for: .seconds(seconds)) }
            clock.now.withLock { $0 += seconds }
            try service.outbox.work()
        }

        try pass(600)
        var deal = Story(
            id: "lunch", title: "Two for one at the market until 13:00", schedule: Schedule(end: now() + 3000),
            places: [Place(id: "market", area: Area(GeoCircle(center: market, radiusMeters: 400)))])
        deal.kind = .deal(.freshFix)
        let posted = now()
        _ = try site.edit(as: Change.Label(.edit)) { try $0.save(deal, as: .published, by: .person) }
        try pass(10)
        let pushes = apns.accepted
        for phone in phones {
            for push in pushes where push.token == phone.deviceToken { phone.receive(push: push.payload) }
        }
        try pass(60)
        let rows = zip(readers, zip(phones, apps)).map { reader, each in
            let decision =
                each.1.installID == nil
                ? "Not registered, and not woken."
                : each.1.recentDecisions.first?.explanation
                    ?? (each.0.pushResults.isEmpty ? "Not woken." : "Woken, not near, and not told.")
            return "  \(reader.0). "
                + (each.0.timedNotifications.first.map { "Told \(Int($0.time.since(posted))) s after it was posted." }
                    ?? decision)
        }
        return [
            "Then a stall posts \"\(deal.title)\", for 400 m round. A local stand-in for APNs accepts \(pushes.count) silent pushes.",
            "",
        ] + rows + [""]
    }
}
