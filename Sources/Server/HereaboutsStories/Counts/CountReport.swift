import Foundation
import HereaboutsText
import HereaboutsWire

/// A phone's report of how often stories were shown and opened. It is added to each day's totals, and nothing else of
/// it is kept.
package struct CountReport {
    private struct Key: Hashable {
        let storyID: String
        let day: String
    }

    /// At most one count for each story and day.
    let counts: [DailyStoryCount]

    /// Reads a report. Counts for days that are too old or in the future are dropped without an error. ``CountStore``
    /// later drops those of drafts and unknown stories, also without an error. The server's response is thus the same
    /// whatever was dropped, and cannot be used to learn that a draft exists.
    package init(_ fields: JSONFields, at now: Date) throws {
        try fields.allowOnly(["counts"])
        guard try fields.required("counts", .list(of: .object)).count <= DailyStoryCount.maxPerReport else {
            throw FieldError("a report may have \(DailyStoryCount.maxPerReport) counts", field: "counts")
        }
        let given = try fields.mapObjects("counts") { _, count throws(FieldError) in try DailyStoryCount(count) }
        // A phone reports days up to `maxAgeDays` old. The range allows one more day at each end, since the phone's
        // calendar may be a day ahead of UTC or behind it. Days are text such as "2026-05-16", which sorts in order of
        // time.
        let days =
            CountPeriod.day(DailyStoryCount.maxAgeDays + 1, daysBefore: now)...CountPeriod.day(-1, daysBefore: now)

        // If a report repeats a story and day, the repeats are not added up. Only the greatest numbers are kept.
        var distinct: [Key: DailyStoryCount] = [:]
        for count in given where days.contains(count.day) {
            // ``CountStore`` looks the id up with its control characters made spaces, so the key must do the same.
            let key = Key(storyID: count.story.withoutControlCharacters, day: count.day)
            var greatest = distinct[key] ?? count
            greatest.shown = max(greatest.shown, count.shown)
            greatest.opened = max(greatest.opened, count.opened)
            distinct[key] = greatest
        }
        counts = Array(distinct.values)
    }
}
