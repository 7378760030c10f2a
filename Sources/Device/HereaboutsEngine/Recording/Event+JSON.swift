import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

extension Event: JSONConvertible {
    private enum Name: String, CaseIterable {
        case launched, foregrounded, backgrounded, entered, exited, visited, woken, located, triggered
        case dealsAnnounced = "deals_announced"
        case dealPushed = "deal_pushed"
        case markedTold = "marked_told"
        case historyReset = "history_reset"
        case conditionsChanged = "conditions_changed"
        case settingsChanged = "settings_changed"
        case placesChanged = "places_changed"
        case regionFailed = "region_failed"
        case movedSignificantly = "moved_significantly"
        case locationFailed = "location_failed"
        case activityChanged = "activity_changed"
        case activitiesRecalled = "activities_recalled"
        case timerFired = "timer_fired"
        case backgroundTimeExpired = "background_time_expired"
        case alertFailed = "alert_failed"
    }

    init(_ fields: JSONFields, at time: Date) throws(FieldError) {
        let text = try fields.required("event", .string)
        guard let name = Name(rawValue: text) else {
            throw FieldError(
                "event \(text.quoted) is not known. \(text.suggestion(among: Name.allCases.map(\.rawValue)))")
        }
        switch name {
        case .launched:
            self = .launched(
                regions: try fields.optional("regions", .list(of: .string)) ?? [],
                settings: try fields.optional("settings", .object).map(Settings.init))
        case .foregrounded: self = .foregrounded
        case .backgrounded: self = .backgrounded
        case .conditionsChanged: self = .conditionsChanged(try Conditions(fields))
        case .settingsChanged: self = .settingsChanged(try Settings(fields.required("settings", .object)))
        case .placesChanged: self = .placesChanged
        case .entered: self = .entered(try fields.required("region", .string))
        case .exited: self = .exited(try fields.required("region", .string))
        case .regionFailed: self = .regionFailed(try fields.required("region", .string))
        case .movedSignificantly: self = .movedSignificantly(try Fix(fields, at: time))
        case .visited: self = .visited(isArrival: try fields.required("arrival", .bool))
        case .woken: self = .woken
        case .dealsAnnounced: self = .dealsAnnounced(usesCachedFix: try fields.optional("cached_fix", .bool) ?? false)
        case .dealPushed:
            self = .dealPushed(
                story: try fields.required("story", .string), sent: try fields.optional("sent", .time) ?? time)
        case .located: self = .located(try Fix(fields, at: time))
        case .locationFailed: self = .locationFailed
        case .activityChanged: self = .activityChanged(try MotionActivity(fields, at: time))
        case .activitiesRecalled:
            let readings = try fields.optional("readings", .list(of: .object)) ?? []
            self = .activitiesRecalled(
                try readings.map { each throws(FieldError) in try MotionActivity(each, at: time) })
        case .timerFired: self = .timerFired
        case .backgroundTimeExpired: self = .backgroundTimeExpired
        case .alertFailed: self = .alertFailed(story: try fields.required("story", .string))
        case .triggered:
            self = .triggered(
                PlaceKey(story: try fields.required("story", .string), place: try fields.required("place", .string)))
        case .markedTold: self = .markedTold(stories: try fields.required("stories", .list(of: .string)))
        case .historyReset: self = .historyReset
        }
    }

    package var json: JSONValue {
        let (name, members) = parts
        return members + ["event": name.rawValue]
    }

    private var parts: (Name, JSONValue) {
        switch self {
        case .launched(let regions, let settings): (.launched, ["regions": regions, "settings": settings])
        case .foregrounded: (.foregrounded, [:])
        case .backgrounded: (.backgrounded, [:])
        case .conditionsChanged(let conditions): (.conditionsChanged, conditions.json)
        case .settingsChanged(let settings): (.settingsChanged, ["settings": settings])
        case .placesChanged: (.placesChanged, [:])
        case .entered(let id): (.entered, ["region": id])
        case .exited(let id): (.exited, ["region": id])
        case .regionFailed(let id): (.regionFailed, ["region": id])
        case .movedSignificantly(let fix): (.movedSignificantly, fix.json)
        case .visited(let isArrival): (.visited, ["arrival": isArrival])
        case .woken: (.woken, [:])
        case .dealsAnnounced(let usesCachedFix): (.dealsAnnounced, ["cached_fix": usesCachedFix])
        case .dealPushed(let story, let sent): (.dealPushed, ["story": story, "sent": sent])
        case .located(let fix): (.located, fix.json)
        case .locationFailed: (.locationFailed, [:])
        case .activityChanged(let activity): (.activityChanged, activity.json)
        case .activitiesRecalled(let activities): (.activitiesRecalled, ["readings": activities.map(\.json)])
        case .timerFired: (.timerFired, [:])
        case .backgroundTimeExpired: (.backgroundTimeExpired, [:])
        case .alertFailed(let story): (.alertFailed, ["story": story])
        case .triggered(let key): (.triggered, ["story": key.story, "place": key.place])
        case .markedTold(let stories): (.markedTold, ["stories": stories])
        case .historyReset: (.historyReset, [:])
        }
    }
}

extension Fix {
    /// A fix out of range is read as it is: a phone can give one, and a recording must replay what it gave.
    fileprivate init(_ fields: JSONFields, at time: Date) throws(FieldError) {
        func number(_ key: String) throws(FieldError) -> Double {
            fields.has(key) ? try fields.optional(key, .number) ?? .nan : try fields.required(key, .number)
        }
        self.init(
            time: try fields.optional("fix_time", .time) ?? time,
            coordinate: Coordinate(latitude: try number("lat"), longitude: try number("lon")),
            accuracyMeters: try number("accuracy_meters"), speed: try fields.optional("speed", .number))
    }

    fileprivate var json: JSONValue {
        [
            "fix_time": time, "lat": coordinate.latitude, "lon": coordinate.longitude,
            "accuracy_meters": accuracyMeters, "speed": speed,
        ]
    }
}

extension MotionActivity {
    fileprivate init(_ fields: JSONFields, at time: Date) throws(FieldError) {
        let flag = JSONFields.Kind.text("one of " + Flags.allNames.joined(separator: ", ")) { Flags(names: [$0]) }
        self.init(
            start: try fields.optional("start", .time) ?? time,
            flags: Flags(try fields.required("activities", .list(of: flag))),
            confidence: try fields.optional("confidence", .choice) ?? .high)
    }

    fileprivate var json: JSONValue { ["start": start, "activities": flags.names, "confidence": confidence.rawValue] }
}

extension Conditions {
    fileprivate init(_ fields: JSONFields) throws(FieldError) {
        self.init()
        try fields.update(&locationAccess, "location_access", .choice)
        try fields.update(&isLocationPrecise, "precise_location", .bool)
        try fields.update(&hasMotion, "motion", .bool)
        try fields.update(&mayNotify, "notifications", .bool)
        try fields.update(&regionSlots, "region_slots", .integer(in: 0...Region.systemLimit))
        try fields.update(&timeZone, "time_zone", .timeZone)
    }

    fileprivate var json: JSONValue {
        [
            "location_access": locationAccess.rawValue, "precise_location": isLocationPrecise, "motion": hasMotion,
            "notifications": mayNotify, "region_slots": max(regionSlots, 0), "time_zone": timeZone.identifier,
        ]
    }
}
