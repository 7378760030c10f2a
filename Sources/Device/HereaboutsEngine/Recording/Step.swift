import Foundation
import HereaboutsText

/// One event that the engine handled, and its answer: a line of a recording. `docs/replay.md` gives the format.
package struct Step: Equatable, Sendable, JSONConvertible {
    package static let formatVersion = 1

    package var time: Date
    package var event: Event
    package var effects: [Effect]

    package init(time: Date, event: Event, effects: [Effect]) {
        (self.time, self.event, self.effects) = (time, event, effects)
    }

    /// Reads the time and the event. Recorded effects are left out, since a replay works out its own.
    package init(json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: Self.formatVersion)
        let time = try fields.required("time", .time)
        self.init(time: time, event: try Event(fields, at: time), effects: [])
    }

    package var json: JSONValue {
        let version = if case .launched = event { Self.formatVersion } else { Int?.none }
        return event.json + ["time": time, "version": version, "effects": effects]
    }
}
