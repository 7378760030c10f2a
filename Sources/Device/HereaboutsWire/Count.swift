import Foundation
import HereaboutsText

/// How often one story was shown and opened on one day.
package struct Count: Codable, Equatable, Sendable, JSONConvertible {
    package static let mostInReport = 100
    /// An older count is not worth a request, and a server takes none.
    package static let oldestDays = 30

    package let story: String
    /// Such as 2026-05-16, by the phone's calendar.
    package let day: String
    package var shown = 0
    package var opened = 0

    package init(story: String, day: String) {
        (self.story, self.day) = (story, day)
    }

    package init(_ fields: JSONFields) throws(FieldError) {
        try fields.allowOnly(["story", "day", "shown", "opened"])
        let day = JSONFields.Kind<String>.text("a date such as 2026-05-16") { text in
            (try? TimestampParser().parse(text)).flatMap {
                WallClock($0.date(in: .gmt), in: .gmt).dayName == text ? text : nil
            }
        }
        self.init(story: try fields.required("story", .string), day: try fields.required("day", day))
        try fields.update(&shown, "shown", .integer(in: 0...10))
        try fields.update(&opened, "opened", .integer(in: 0...10))
    }

    package var json: JSONValue { ["story": story, "day": day, "shown": min(shown, 10), "opened": min(opened, 10)] }
}
