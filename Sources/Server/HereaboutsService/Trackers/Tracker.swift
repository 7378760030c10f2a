import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsModel
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// Someone who posts positions from OwnTracks, and for whom the server runs the engine.
package struct Tracker {
    /// Where the alerts go, and what the person wants.
    package struct Options: JSONConvertible {
        package enum Channel: String, CaseIterable {
            case ntfy, webhook
        }

        package let channel: Channel
        /// For ntfy, the topic's.
        package let url: URL
        /// ntfy's access token, or the key that signs a webhook.
        package let secret: String?
        let timeZone: TimeZone
        let wantsDeals: Bool

        package init(_ fields: JSONFields) throws(FieldError) {
            channel = try fields.required("channel", .choice)
            url = try fields.required(
                "url", .webAddress)
            timeZone =
                try fields.optional("time_zone", .timeZone)
                ?? .gmt
            wantsDeals = try fields.optional("deals", .bool) ?? false
            let made =
                channel == .webhook
                ? "whsec_" + Data((0..<32).map { _ in UInt8.random(in: 0...255) }).base64EncodedString() : nil
            secret =
                try fields.optional("secret", .text("a token of up to 1000 bytes") { $0.utf8.count <= 1000 ? $0 : nil })
                ?? made
            guard channel == .webhook || url.lastPathComponent.wholeMatch(of: /[-_A-Za-z0-9]{1,64}/) != nil else {
                throw FieldError(
                    "an ntfy address ends in its topic, as in https://ntfy.example.org/a-long-random-name", field: "url"
                )
            }
        }

        package var json: JSONValue {
            [
                "channel": channel.rawValue, "url": url.absoluteString, "secret": secret,
                "time_zone": timeZone.identifier, "deals": wantsDeals,
            ]
        }
    }

    /// The names of its members, and of their parts, are a stored format.
    private struct State: Codable {
        var version = 1
        var judge = Judge()
        var fix: Fix?
        var travel = Travel.unsure
    }

    static let columns = "name, settings, state, seen, failure"
    /// A queue of old points is no reason to say "you are here".
    private static let oldestSeconds = 300.0
    /// How far ahead of the server's a phone's clock may be.
    private static let earliestSeconds = 60.0
    private static let ignoredPositions = "positions arrive but are ignored"

    package let name: String
    package let options: Options
    package let seen: Date?
    /// Why the last alert could not be delivered, or the last position could not be used.
    package let failure: String?
    private var state: State

    init(_ row: Row) throws {
        (name, options) = (
            row.text(0), try Options(JSONFields(JSONValue(parsing: row.text(1), file: "a stored tracker")))
        )
        (seen, failure) = (row.double(3).map(Date.init(timeIntervalSince1970:)), row.optionalText(4))
        state = try row.optionalText(2).map { try Data($0.utf8).decoded(upToVersion: 1) } ?? State()
    }

    /// The state and the alerts are stored together, so a restart neither repeats nor loses one.
    mutating func take(_ fix: Fix, doing flags: MotionActivity.Flags?, in connection: Connection, at now: Date) throws {
        let age = now.since(fix.time)
        guard (-Self.earliestSeconds...Self.oldestSeconds).contains(age) else {
            let offset = "\(Int(abs(age).rounded())) s \(age < 0 ? "ahead of" : "behind") the server's clock"
            try connection.execute(
                "UPDATE trackers SET failure = ? WHERE name = ?", "\(Self.ignoredPositions): the last was \(offset)",
                name)
            return
        }
        if failure?.hasPrefix(Self.ignoredPositions) == true {
            try connection.execute("UPDATE trackers SET failure = NULL WHERE name = ?", name)
        }
        guard fix.time > state.fix?.time ?? .distantPast else { return }
        let (library, rules) = try context(round: fix.coordinate, connection, at: fix.time)
        state.judge.note(flags.map { [MotionActivity(start: fix.time, flags: $0)] } ?? [], at: fix.time)
        let judgement = state.judge.judge(fix, by: rules)
        if let judgement { (state.fix, state.travel) = (fix, judgement.travel) }
        try save(judgement?.effects ?? [], library, connection, at: now)
    }

    /// For deals that have gone live since the last position.
    mutating func judgeDeals(in connection: Connection, at now: Date) throws {
        guard let fix = state.fix else { return }
        let (library, rules) = try context(round: fix.coordinate, connection, at: now)
        try save(state.judge.judgeDeals(by: rules, travel: state.travel) { _ in true }, library, connection, at: now)
    }

    private func context(round point: Coordinate, _ connection: Connection, at now: Date) throws -> (Library, Rules) {
        let parts = try Tile.touching(Area(GeoCircle(center: point, radiusMeters: 600))).flatMap { tile in
            try connection.rows(
                "SELECT head, place FROM listings WHERE tile = ? AND COALESCE(ends, ?) >= ?",
                [tile.key, now.timeIntervalSince1970, now.timeIntervalSince1970]
            ) {
                try Story(document: $0.text(0) + $0.text(1) + "]}")
            }
        }
        let (library, config) = (Library(TilePage.merge(parts)), try connection.config().config)
        let settings = config.settings(wantsDeals: options.wantsDeals)
        return (library, Rules(catalog: library.catalog, settings: settings, zone: options.timeZone, now: now))
    }

    private func save(_ effects: [Effect], _ library: Library, _ connection: Connection, at now: Date) throws {
        try connection.execute(
            "UPDATE trackers SET state = ?, seen = ? WHERE name = ?",
            String(decoding: JSONEncoder().encode(state), as: UTF8.self), state.fix?.time.timeIntervalSince1970, name)
        for case .decide(let decision) in effects where decision.outcome == .alerted {
            guard let story = library.alert(for: decision.key)?.story else { continue }
            try connection.execute(
                "INSERT INTO deliveries VALUES (?, ?, ?, ?, ?, 0)", Sodium.randomToken(bytes: 16), name,
                (story.head + ["place": decision.placeID]).line, now.timeIntervalSince1970,
                min(story.schedule.end ?? .distantFuture, now + 600).timeIntervalSince1970)
        }
    }
}

extension Connection {
    package func trackers() throws -> [Tracker] {
        try rows("SELECT \(Tracker.columns) FROM trackers ORDER BY name", as: Tracker.init)
    }

    /// Returns the password, which cannot be had again. It is ASCII, as the iOS app needs.
    package func addTracker(named name: String, _ options: Tracker.Options) throws -> String {
        guard name.wholeMatch(of: /[-_.A-Za-z0-9]{1,64}/) != nil else {
            throw FieldError("a name is 1 to 64 letters, digits, dots and hyphens", field: "name")
        }
        let password = Sodium.randomToken(bytes: 20)
        guard
            try execute(
                "INSERT INTO trackers (name, secret, settings) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", name,
                APIKey.hash(of: password), options.json.line) > 0
        else {
            throw FieldError("a tracker has that name already", field: "name")
        }
        try forgetRemoval(of: .tracker, id: name)
        return password
    }

    /// False if there is none.
    package func removeTracker(named name: String) throws -> Bool {
        try execute("DELETE FROM deliveries WHERE tracker = ?", name)
        guard try execute("DELETE FROM trackers WHERE name = ?", name) > 0 else { return false }
        try recordRemoval(of: .tracker, id: name)
        return true
    }
}
