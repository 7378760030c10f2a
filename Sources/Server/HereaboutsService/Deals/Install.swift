import Foundation
import HereaboutsEngine
import HereaboutsGeo
import HereaboutsStore
import HereaboutsText
import HereaboutsWire

/// An install, as the outbox reads it.
struct Install {
    static let columns = "number, token, is_sandbox, area, profile, whereabouts"
    /// A tile that is older says little of where the phone is.
    static let audienceSeconds = 7 * 86_400.0
    static let retentionSeconds = 90 * 86_400.0
    /// A phone reports when it moves, so a location some hours old is usually still right.
    static let whereaboutsSeconds = 4 * 3600.0

    let number: Int
    let token: String?
    let isSandbox: Bool
    let area: String
    let profile: String
    let whereabouts: String?

    init(_ row: Row) {
        (number, token, isSandbox) = (row.int(0), row.optionalText(1), row.int(2) != 0)
        (area, profile, whereabouts) = (row.text(3), row.text(4), row.optionalText(5))
    }

    static func area(of tile: Tile) -> String { tile.description }
    static func area(ofCity city: String) -> String { "city " + city.searchable.fieldName }
}

extension Registration {
    private static let personal = ["location", "shops", "told", "hold_until", "scheduled"]

    /// Reads a profile or some whereabouts back.
    init(stored text: String) {
        let json = ((try? JSONValue(parsing: text, file: "")) ?? [:]) + ["token": "0000000000000000"]
        self = (try? Registration(JSONFields(json))) ?? Registration(token: "")
    }

    fileprivate var stored: (profile: String, whereabouts: String?) {
        guard case .object(let members) = json else { return ("{}", nil) }
        let profile = members.filter { !(Self.personal + ["token", "environment", "tile", "city"]).contains($0.key) }
        let whereabouts = JSONValue.object(members.filter { Self.personal.contains($0.key) })
        return (JSONValue.object(profile).line, location == nil && shops.isEmpty ? nil : whereabouts.line)
    }
}

extension Connection {
    /// Makes the install, or replaces what it said before. False if the secret is not its own.
    @discardableResult
    package func register(_ registration: Registration, as id: String, secret: String, at now: Date) throws -> Bool {
        let (hash, (profile, whereabouts)) = (APIKey.hash(of: secret), registration.stored)
        let known = try rows("SELECT number, secret FROM installs WHERE id = ?", [id]) {
            (number: $0.int(0), hash: $0.text(1))
        }.first
        guard known?.hash ?? hash == hash else { return false }
        let own = try known?.number ?? number("SELECT MAX(number) FROM installs") + 1
        // An app that was installed again has a new id and may have the old token. The phone is one, and so are its caps.
        for other in try rows(
            "SELECT number FROM installs WHERE token = ? AND number <> ?", [registration.token, own], as: { $0.int(0) })
        {
            if known == nil { try execute("UPDATE pushes SET install = ? WHERE install = ?", own, other) }
            try removeInstall(other)
        }
        try execute(
            """
            INSERT INTO installs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE SET token = excluded.token,
            is_sandbox = excluded.is_sandbox, area = excluded.area, profile = excluded.profile, whereabouts = excluded.whereabouts, seen = excluded.seen
            """, own, id, hash, registration.token, registration.isSandbox ? 1 : 0,
            registration.tile.map(Install.area) ?? registration.city.map(Install.area(ofCity:)) ?? "", profile,
            whereabouts, now.timeIntervalSince1970)
        if known != nil { try reconsiderPushes(where: "install = ?", own, at: now) }
        return true
    }

    func removeInstall(_ number: Int) throws {
        var funnel = Funnel()
        let open = try rows("SELECT announcements FROM pushes WHERE install = ? AND due IS NOT NULL", [number]) {
            $0.text(0)
        }
        for announcement in open.flatMap(\.numbers) {
            try forEach("SELECT story_id FROM announcements WHERE number = ? AND is_recall = 0", [announcement]) {
                funnel.add(PushState.movedAway.rawValue, to: $0.text(0))
            }
        }
        try funnel.save(in: self)
        try execute("DELETE FROM installs WHERE number = ?", number)
        try execute("DELETE FROM pushes WHERE install = ?", number)
    }
}
