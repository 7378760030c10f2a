import Foundation
import HereaboutsDeals
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsPush
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsTesting
import HereaboutsText
import Synchronization

/// One deal and a crowd of simulated phones, each running the real SDK against the real server, once for each route.
@MainActor
struct Crowd {
    private enum Way: String, CaseIterable {
        case nothing = "No push: found at the next wake-up"
        case fresh = "Fresh fix"
        case cached = "Cached fix"
        case lastLocation = "Last location"
        case presence = "Presence"
        case scheduled = "Fresh fix, scheduled that morning"
        case everyone = "A visible push to everyone"

        var route: DealRoute {
            [.cached: .cachedFix, .lastLocation: .lastLocation, .presence: .presence][self] ?? .freshFix
        }
    }

    private final class Post: PushSender {
        let pushes = Mutex<[Push]>([])

        func send(_ new: [Push], while isWanted: () -> Bool) -> [PushOutcome] {
            pushes.withLock { $0 += new }
            return new.map { _ in .accepted }
        }
    }

    private static let (start, live, end) = (City.opening - 2 * 3600, City.opening + 1800, City.opening + 3600)
    private static let radiusMeters = 400.0
    private let outings: [Outing]

    /// They start the morning within 3 km. Half stay at a desk, a third go out on foot round the time of the deal, and the rest drive.
    init(size: Int) {
        var dice = Dice(seed: 3)
        outings = (0..<size).map { _ in
            let (desk, kind) = (
                City.middle.moved(meters: 3000 * pow(dice.uniform(), 2), bearing: dice.uniform(0...2 * .pi)),
                dice.uniform()
            )
            let morning = Outing(from: desk.moved(meters: 400, bearing: dice.uniform(0...2 * .pi)), at: Self.start)
                .walk(to: desk).wait(dice.uniform(6600...9600))
            let day =
                kind < 0.5
                ? morning
                : kind < 0.83
                    ? morning.walk(to: desk.moved(meters: dice.uniform(200...900), bearing: dice.uniform(0...2 * .pi)))
                    : (0..<4).reduce(morning) { outing, _ in outing.drive(to: City.point(&dice, spread: 1500)) }
            return day.wait(5000)
        }
    }

    func printTable() throws {
        let rows = try Way.allCases.map(run)
        print(
            "\n| Route | Nearby people told | Told within 2 minutes | Wrong alerts | Median delay, s | Pushes | Energy |\n| --- | --: | --: | --: | --: | --: | --: |"
        )
        for (way, row) in zip(Way.allCases, rows) { print("| \(way.rawValue) | \(row.joined(separator: " | ")) |") }
        print("\n\(outings.count) phones, of which \(outings.count { isNear($0, at: Self.live, margin: 0) }) are near.")
    }

    /// Inside, and not in a vehicle.
    private func isNear(_ outing: Outing, at time: Date, margin: Double) -> Bool {
        outing.trace.coordinate(at: time).distance(to: City.middle) <= Self.radiusMeters + margin
            && outing.trace.stretch(at: time).mode != .car
    }

    private func run(_ way: Way) throws -> [String] {
        note("the crowd: \(way.rawValue)")
        let (workshop, post) = (try Workshop(), Post())
        let clock = try SharedClock(in: workshop.path)
        clock.now = Self.start
        let site = try Site(database: Database(folder: workshop.path)) { clock.now }
        var options = Service.Options()
        (options.senders.production, options.runsOutbox) = (way == .nothing || way == .everyone ? nil : post, false)
        let service = Service(site: site, options: options, log: Log { _ in })
        let server = try HTTPServer(host: "127.0.0.1", port: 0, responder: service)
        defer { server.stop() }
        var deal = Story(
            id: "deal", title: "Lunch", publisher: "Shop",
            schedule: Schedule(start: way == .scheduled ? Self.live : nil, end: Self.end),
            places: [
                Place(
                    id: "deal",
                    area: Area(GeoCircle(center: City.middle, radiusMeters: way == .presence ? 100 : Self.radiusMeters))
                )
            ])
        deal.kind = .deal(way.route)
        let publish = { _ = try site.edit(as: Change.Label(.edit)) { try $0.save(deal, as: .published, by: .person) } }
        if way == .scheduled { try publish() }
        if way == .presence {
            try site.edit(as: Change.Label(.edit)) {
                try $0.setShop(
                    "shop",
                    to: Shop(
                        JSONFields(["title": "Shop", "lat": 39.95, "lon": -75.16, "routes": ["presence"]]), id: "shop"))
            }
        }
        guard let url = URL(string: "http://127.0.0.1:\(server.port)") else { return [] }
        let phones = outings.enumerated().map { number, outing in
            let phone = TestPhone(
                on: outing, behavior: .typical, timeZone: TimeZone(identifier: "America/New_York") ?? .gmt,
                seed: UInt64(number))
            var configuration = Hereabouts.Configuration(places: .server(url))
            configuration.deals = DealOptions(environment: .production)
            let app = phone.install(configuration)
            app.preferences.deals.wantsDeals = way != .everyone
            (app.preferences.deals.location, app.preferences.deals.sharesPresence) = (
                way == .lastLocation ? .coarse : .tile, way == .presence
            )
            app.start()
            return phone
        }
        let byToken = Dictionary(uniqueKeysWithValues: phones.map { ($0.deviceToken, $0) })
        var pushes = way == .everyone ? phones.count : 0
        while clock.now < Self.end {
            let step = clock.now < Self.live ? 60.0 : 5
            for phone in phones { phone.run(for: .seconds(step)) }
            clock.now += step
            if clock.now == Self.live, way != .scheduled, way != .everyone { try publish() }
            try service.outbox.work()
            for push in post.pushes.withLock({ exchange(&$0, with: []) }) {
                byToken[push.token]?.receive(push: try JSONValue(Data(push.message.payload)))
                pushes += 1
            }
        }
        return score(phones.map { way == .everyone ? [Self.live] : $0.timedNotifications.map(\.time) }) + [
            "\(pushes)",
            String(
                format: "%.0f",
                phones.reduce(0) { $0 + $1.phone.usage.energy(at: PhoneProfile.typical.prices) } / Double(phones.count)),
        ]
    }

    /// An alert is wrong if it comes in a vehicle, over 100 m outside, or a second time.
    private func score(_ alerts: [[Date]]) -> [String] {
        let near = outings.indices.filter { isNear(outings[$0], at: Self.live, margin: 0) }
        let delays = near.compactMap { number in
            alerts[number].first { isNear(outings[number], at: $0, margin: 100) }?.since(Self.live)
        }.sorted()
        let wrong = zip(outings, alerts).reduce(0) { sum, each in
            sum + each.1.count - (each.1.contains { isNear(each.0, at: $0, margin: 100) } ? 1 : 0)
        }
        let percent = { (part: Int, whole: Int) in "\(100 * part / max(whole, 1))%" }
        return [
            percent(delays.count, near.count), percent(delays.count { $0 <= 120 }, near.count),
            "\(wrong) of \(alerts.reduce(0) { $0 + $1.count })",
            delays.isEmpty ? "" : String(format: "%.0f", delays[delays.count / 2]),
        ]
    }
}
