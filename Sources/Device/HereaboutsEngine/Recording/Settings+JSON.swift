import HereaboutsModel
import HereaboutsText

extension Settings: JSONConvertible {
    /// What a publisher may decide, as opposed to the app or its reader.
    package static let policyKeys = [
        "repeat_seconds", "daily_cap", "least_gap_seconds", "quiet_hours", "one_story_per_spot", "dwell_seconds",
        "alert_when_already_inside", "alert_cyclists", "silent_in_vehicle",
    ]
    private static let keys =
        policyKeys + [
            "version", "muted_categories", "favorites", "region_budget", "switched_off", "deals", "only_favorites",
            "presence", "location", "daily_pushes",
        ]

    package init(_ fields: JSONFields) throws(FieldError) {
        self.init()
        try update(from: fields)
    }

    /// Changes the settings that the object names. Null lifts a limit.
    package mutating func update(from fields: JSONFields) throws(FieldError) {
        try fields.allowOnly(Self.keys)
        _ = try fields.optional("version", .integer(in: 1...Step.formatVersion))
        if fields.has("repeat_seconds") { policy.repeatInterval = try fields.optional("repeat_seconds", .seconds) }
        if fields.has("daily_cap") { policy.dailyCap = try fields.optional("daily_cap", .integer(in: 0...1_000_000)) }
        if fields.has("least_gap_seconds") {
            policy.leastGap = try fields.optional("least_gap_seconds", .seconds) ?? .zero
        }
        if fields.has("quiet_hours") {
            policy.quietHours = try fields.optional("quiet_hours", .text("hours such as 22:00-07:00") { Hours($0) })
        }
        try fields.update(&policy.tellsOneStoryPerSpot, "one_story_per_spot", .bool)
        try fields.update(&policy.dwell, "dwell_seconds", .seconds)
        try fields.update(&policy.alertsWhenAlreadyInside, "alert_when_already_inside", .bool)
        try fields.update(&policy.alertsCyclists, "alert_cyclists", .bool)
        try fields.update(&policy.deliversSilentlyInVehicle, "silent_in_vehicle", .bool)
        try fields.update(&policy.isSwitchedOff, "switched_off", .bool)
        try fields.update(&policy.dailyPushes, "daily_pushes", .integer(in: 0...24))
        try fields.update(&preferences.deals.wantsDeals, "deals", .bool)
        try fields.update(&preferences.deals.wantsOnlyFavorites, "only_favorites", .bool)
        try fields.update(&preferences.deals.sharesPresence, "presence", .bool)
        try fields.update(&preferences.deals.location, "location", .choice)
        try fields.update(&regionBudget, "region_budget", .integer(in: 0...Region.systemLimit))
        if let muted = try fields.optional("muted_categories", .list(of: .string)) {
            preferences.mutedCategories = Set(muted)
        }
        if let favorites = try fields.optional("favorites", .list(of: .string)) {
            preferences.favorites = Set(favorites)
        }
    }

    package var json: JSONValue {
        [
            "repeat_seconds": policy.repeatInterval?.seconds.json ?? .null,
            "daily_cap": policy.dailyCap?.json ?? .null,
            "least_gap_seconds": policy.leastGap.seconds,
            "quiet_hours": policy.quietHours?.description.json ?? .null,
            "one_story_per_spot": policy.tellsOneStoryPerSpot,
            "dwell_seconds": policy.dwell.seconds,
            "alert_when_already_inside": policy.alertsWhenAlreadyInside,
            "alert_cyclists": policy.alertsCyclists,
            "silent_in_vehicle": policy.deliversSilentlyInVehicle,
            "switched_off": policy.isSwitchedOff ? true : nil,
            "daily_pushes": policy.dailyPushes > 0 ? policy.dailyPushes : nil,
            "deals": preferences.deals.wantsDeals ? true : nil,
            "only_favorites": preferences.deals.wantsOnlyFavorites ? true : nil,
            "presence": preferences.deals.sharesPresence ? true : nil,
            "location": preferences.deals.location == .tile ? nil : preferences.deals.location.rawValue,
            "muted_categories": preferences.mutedCategories.sorted(),
            "favorites": preferences.favorites.sorted(),
            "region_budget": min(max(regionBudget, 0), Region.systemLimit),
        ]
    }
}
