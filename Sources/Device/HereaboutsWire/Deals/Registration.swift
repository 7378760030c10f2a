import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// All that an install tells the server, as `docs/protocol.md` describes it. Each one replaces the last.
package struct Registration: Equatable, Sendable, JSONConvertible {
    package static let mostTopics = 100
    /// As JSON. A usual one has about 300 bytes.
    package static let largestBytes = 4 << 10

    /// In hexadecimal.
    package var token: String
    package var isSandbox = false
    package var tile: Tile?
    package var city: String?
    package var timeZone = TimeZone.gmt
    package var quietHours: Hours?
    package var muted: [String] = []
    package var favorites: [String] = []
    package var wantsOnlyFavorites = false
    /// The share of the day's cap that the phone has set aside for visible pushes.
    package var dailyPushes = 0
    package var gapSeconds = 1800.0
    /// No visible push may come before this.
    package var holdUntil: Date?
    /// When an alert that the phone has left with the system will be shown. The gap holds on both sides of it.
    package var scheduled: Date?
    package var location: Fix?
    package var shops: [String] = []
    /// Deals that the phone has told by itself.
    package var told: [String] = []

    package init(token: String) {
        self.token = token
    }

    /// Members that it does not know are ignored, so that a later SDK can talk to this server.
    package init(_ fields: JSONFields) throws(FieldError) {
        let hex = JSONFields.Kind<String>.text("a device token in hexadecimal") {
            (16...400).contains($0.utf8.count) && $0.utf8.count.isMultiple(of: 2)
                && $0.allSatisfy { $0.isASCII && $0.isHexDigit } ? $0.lowercased() : nil
        }
        let name = JSONFields.Kind<String>.text("text of at most 800 bytes") {
            $0.utf8.count <= 800 ? $0.printable : nil
        }
        self.init(token: try fields.required("token", hex))
        isSandbox =
            try fields.optional(
                "environment", .text("production or sandbox") { ["production": false, "sandbox": true][$0] }) ?? false
        tile = try fields.optional("tile", .text("a tile such as 2079/1285", Tile.init(named:)))
        (city, holdUntil) = (try fields.optional("city", name), try fields.optional("hold_until", .time))
        scheduled = try fields.optional("scheduled", .time)
        try fields.update(&timeZone, "time_zone", .timeZone)
        quietHours = try fields.optional(
            "quiet_hours", .text("hours such as 22:00-07:00") { $0.utf8.count <= 100 ? Hours($0) : nil })
        try fields.update(&wantsOnlyFavorites, "only_favorites", .bool)
        try fields.update(&dailyPushes, "daily_pushes", .integer(in: 0...24))
        try fields.update(&gapSeconds, "least_gap_seconds", .number(in: 0...86_400))
        for (member, path) in [
            ("muted_categories", \Registration.muted), ("favorites", \.favorites), ("shops", \.shops), ("told", \.told),
        ] {
            self[keyPath: path] = try fields.optional(member, .list(of: name)) ?? []
            guard self[keyPath: path].count <= Self.mostTopics else {
                throw FieldError("\(member) may have \(Self.mostTopics) entries", field: member)
            }
        }
        guard let place = try fields.optional("location", .object) else { return }
        do throws(FieldError) {
            location = Fix(
                time: try place.required("time", .time),
                coordinate: try place.coordinate(),
                accuracyMeters: try place.required("accuracy_meters", .number(in: 0...1000)))
        } catch {
            throw error.inside("location")
        }
    }

    /// The registration, cut to the size that a server takes.
    ///
    /// Without its lists the server could push a muted topic, so it is then allowed no visible push. The phone still
    /// judges deals by itself.
    package func fitted() -> Registration {
        guard json.bytes.count > Self.largestBytes else { return self }
        var record = self
        record.muted = []
        record.favorites = []
        record.wantsOnlyFavorites = false
        record.told = []
        record.shops = []
        record.location = nil
        record.dailyPushes = 0
        return record
    }

    package var json: JSONValue {
        let list = { (names: [String]) in names.isEmpty ? nil : names }
        return [
            "token": token, "environment": isSandbox ? "sandbox" : "production", "tile": tile?.description,
            "city": city,
            "time_zone": timeZone.identifier, "quiet_hours": quietHours?.description, "muted_categories": list(muted),
            "favorites": list(favorites),
            "only_favorites": wantsOnlyFavorites ? true : nil, "daily_pushes": dailyPushes,
            "least_gap_seconds": gapSeconds, "hold_until": holdUntil, "scheduled": scheduled,
            "shops": list(shops), "told": list(told),
            "location": location.map {
                [
                    "lat": $0.coordinate.latitude, "lon": $0.coordinate.longitude, "accuracy_meters": $0.accuracyMeters,
                    "time": $0.time,
                ] as JSONValue
            },
        ]
    }
}

extension Tile {
    fileprivate init?(named text: String) {
        let parts = text.split(separator: "/", omittingEmptySubsequences: false).map { Int($0) }
        guard parts.count == 2, let row = parts[0], let column = parts[1] else { return nil }
        self.init(row: row, column: column)
    }
}
