import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

// Reads and writes the values that events carry, as they appear in recordings (`docs/replay.md`). Their members stand
// directly in the event's object. Where a value leaves its own time out, `time`, the time of the line, stands in.

extension Fix {
    /// Reads a fix even if it is out of range: a phone can give such a fix, and a recording must replay what it gave.
    init(recorded fields: JSONFields, at time: Date) throws(FieldError) {
        // JSON has no NaN, so it is written as null. A member that is missing altogether is still an error.
        func numberOrNaN(_ key: String) throws(FieldError) -> Double {
            guard fields.has(key) else { return try fields.required(key, .number) }
            return try fields.optional(key, .number) ?? .nan
        }

        self.init(
            time: try fields.optional("fix_time", .time) ?? time,
            coordinate: Coordinate(latitude: try numberOrNaN("lat"), longitude: try numberOrNaN("lon")),
            accuracyMeters: try numberOrNaN("accuracy_meters"),
            speed: try fields.optional("speed", .number))
    }

    var recordedMembers: JSONValue {
        [
            "fix_time": time,
            "lat": coordinate.latitude,
            "lon": coordinate.longitude,
            "accuracy_meters": accuracyMeters,
            "speed": speed,
        ]
    }
}

extension MotionActivity {
    init(recorded fields: JSONFields, at time: Date) throws(FieldError) {
        let expected = "one of " + Flags.allNames.joined(separator: ", ")
        let flagName = JSONFields.Kind.text(expected) { name in Flags(names: [name]) }

        self.init(
            start: try fields.optional("start", .time) ?? time,
            flags: Flags(try fields.required("activities", .list(of: flagName))),
            confidence: try fields.optional("confidence", .choice) ?? .high)
    }

    var recordedMembers: JSONValue {
        ["start": start, "activities": flags.names, "confidence": confidence.rawValue]
    }
}

extension Conditions {
    /// A member that is left out takes its default.
    init(recorded fields: JSONFields) throws(FieldError) {
        self.init()
        try fields.update(&locationAccess, "location_access", .choice)
        try fields.update(&isLocationPrecise, "precise_location", .bool)
        try fields.update(&hasMotion, "motion", .bool)
        try fields.update(&mayNotify, "notifications", .bool)
        try fields.update(&regionSlots, "region_slots", .integer(in: 0...Region.systemLimit))
        try fields.update(&timeZone, "time_zone", .timeZone)
    }

    var recordedMembers: JSONValue {
        [
            "location_access": locationAccess.rawValue,
            "precise_location": isLocationPrecise,
            "motion": hasMotion,
            "notifications": mayNotify,
            "region_slots": max(regionSlots, 0),
            "time_zone": timeZone.identifier,
        ]
    }
}
