import Foundation
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsPush
import HereaboutsService
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsTesting
import HereaboutsText
import HereaboutsWire
import Synchronization

/// 300 deals in an hour, with dead tokens, and a server that is killed as it sends. What is judged is what the stand-in received.
final class LunchHour: Sendable {
    private struct Received {
        let install: Int
        let time: Date
        let expires: Date
        let deal: String?
    }

    private let received = Mutex<[Received]>([])
    /// The server dies when this many more pushes have come.
    private let fuse = Mutex<(pushes: Int, server: Int32)?>(nil)

    /// The server, in a process of its own and on the benchmark's clock.
    static func serve(from folder: String, apnsPort: Int) throws -> Never {
        let (clock, read) = (
            try SharedClock(in: folder),
            { (name: String) in try Data(contentsOf: URL(fileURLWithPath: "\(folder)/\(name)")) }
        )
        let token = ProviderToken(
            key: try SigningKey(pem: read("key.p8"), file: "key.p8"), keyID: "STANDINKEY", teamID: "STANDINTEA")
        var options = Service.Options()
        options.senders.production = APNsClient(
            .init(host: "127.0.0.1", port: apnsPort, authority: String(decoding: try read("ca.pem"), as: UTF8.self)),
            token: token, topic: APNsStandIn.topic
        ) { clock.now }
        let site = try Site(database: Database(folder: folder + "/data")) { clock.now }
        let service = Service(site: site, options: options, log: Log { _ in })
        let server = try HTTPServer(host: "127.0.0.1", port: 0, responder: service)
        service.start()
        FileHandle.standardOutput.write(Data("ready on \(server.port)\n".utf8))
        while true { sleep(1000) }
    }

    func figures() throws -> [Figure] {
        note("a lunch hour")
        let workshop = try Workshop()
        let (clock, database) = (try SharedClock(in: workshop.path), try Database(folder: workshop.path + "/data"))
        clock.now = City.opening
        let (installs, apns) = (try City.populate(database), try APNsStandIn { clock.now })
        defer { apns.stop() }
        apns.state.withLock { state in
            for number in stride(from: 0, to: City.installs, by: 33) {
                state.devices[City.token(number)] = .uninstalled(noticed: City.opening + 1)
            }
            state.onAccept = { [self] in receive($0) }
        }
        try workshop.write("key.p8", [apns.signer.key.pem])
        try workshop.write("ca.pem", [apns.endpoint.authority ?? ""])
        func start() throws -> Process {
            let (process, output) = try workshop.start([
                Bundle.main.executablePath ?? "", "node", workshop.path, "\(apns.endpoint.port)",
            ])
            _ = try String(decoding: output.availableData, as: UTF8.self).number(after: "ready on")
            return process
        }
        var (server, kills, dice, deals) = (try start(), 0, Dice(seed: 2), [Story]())
        defer { kill(server.processIdentifier, SIGKILL) }
        for minute in 0..<150 {
            let new = (0..<(minute < 60 ? 5 : 0)).map { Self.deal("d\(minute)-\($0)", at: clock.now, &dice) }
            try database.edit(at: clock.now) { for deal in new { try $0.save(deal, as: .published, by: .person) } }
            deals += new
            if minute.isMultiple(of: 15) { fuse.withLock { $0 = (dice.pick(500...5000), server.processIdentifier) } }
            clock.now += 60
            let busy =
                "SELECT 1 WHERE EXISTS (SELECT 1 FROM deals WHERE due <= ?) OR EXISTS (SELECT 1 FROM pushes WHERE due <= ? OR due = ? AND state = 'sending')"
            while try database.read({ try $0.number(busy, [0, 0, 90].map { clock.now.timeIntervalSince1970 + $0 }) })
                > 0
            {
                usleep(20_000)
                guard !server.isRunning else { continue }
                // Time passes while it is down, and its leases run out.
                (clock.now, kills) = (clock.now + 5, kills + 1)
                server = try start()
            }
        }
        return try judge(deals, installs, database) + [Figure("Lunch hour: kills in mid-send", Double(kills), least: 2)]
    }

    private func receive(_ push: APNsStandIn.Receipt) {
        let deal = push.isSilent ? nil : push.payload["hereabouts"]?["story"]?["id"]?.text
        received.withLock {
            $0.append(
                Received(install: Int(push.token, radix: 16) ?? 0, time: push.time, expires: push.expires, deal: deal))
        }
        fuse.withLock { fuse in
            fuse?.pushes -= 1
            guard let (pushes, server) = fuse, pushes == 0 else { return }
            kill(server, SIGKILL)
        }
    }

    private static func deal(_ id: String, at now: Date, _ dice: inout Dice) -> Story {
        var deal = Story(
            id: id, title: "Deal \(id)", categories: [City.categories[dice.pick(0...5)]], priority: dice.pick(0...2),
            schedule: Schedule(end: now + dice.uniform(600...5000)),
            places: [
                Place(
                    id: id,
                    area: Area(
                        GeoCircle(center: City.point(&dice, spread: 3000), radiusMeters: dice.uniform(300...800))))
            ])
        deal.kind = .deal([.freshFix, .freshFix, .cachedFix, .lastLocation][dice.pick(0...3)])
        return deal
    }

    private func judge(_ deals: [Story], _ installs: [Registration], _ database: Database) throws -> [Figure] {
        let all = received.withLock { $0 }
        let (ends, byInstall) = (
            Dictionary(uniqueKeysWithValues: deals.map { ($0.id, $0.schedule.end ?? .distantPast) }),
            Dictionary(grouping: all, by: \.install)
        )
        let overCap = byInstall.count { number, own in
            let (silent, visible) = (own.filter { $0.deal == nil }, own.filter { $0.deal != nil })
            return zip(silent, silent.dropFirst(2)).contains { $1.time.since($0.time) <= 3600 }
                || visible.count > installs[number].dailyPushes
                || zip(visible, visible.dropFirst()).contains { $0.deal != $1.deal && $1.time.since($0.time) < 1800 }
        }
        let silentDeals = deals.filter { $0.kind.route?.isVisible == false }
        let byTile = silentDeals.reduce(into: [Tile: [Story]]()) { tiles, deal in
            for tile in Tile.touching(deal.places[0].area) { tiles[tile, default: []].append(deal) }
        }
        let lastEnd = silentDeals.compactMap(\.schedule.end).max() ?? .distantPast
        let late = all.count { $0.time >= min($0.expires, $0.deal.flatMap { ends[$0] } ?? lastEnd) }
        let (settled, open, accepted) = try database.read { connection in
            (
                Set(
                    try connection.rows(
                        "SELECT DISTINCT id FROM pushes JOIN installs ON number = install WHERE due IS NULL"
                    ) { Int($0.text(0).suffix(16), radix: 16) ?? -1 }),
                try connection.number("SELECT COUNT(*) FROM pushes WHERE due IS NOT NULL"),
                try connection.number("SELECT COUNT(*) FROM pushes WHERE state = 'accepted'")
            )
        }
        let owed = installs.indices.filter { number in
            installs[number].tile.flatMap { byTile[$0] }?.contains { $0.categories != installs[number].muted } == true
        }
        return [
            Figure("Lunch hour: silent pushes", Double(all.count { $0.deal == nil }), least: 1),
            Figure("Lunch hour: visible pushes", Double(all.count { $0.deal != nil }), least: 1),
            Figure("Lunch hour: accepted, with the answer lost to a kill", Double(all.count - accepted), least: 0),
            Figure("Lunch hour: installs past a cap", Double(overCap), most: 0),
            Figure("Lunch hour: pushes sent late", Double(late), most: 0),
            Figure(
                "Lunch hour: installs with no outcome", Double(open + owed.count { !settled.contains($0) }), most: 0),
        ]
    }
}
