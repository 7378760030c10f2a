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
    let counts: [Count]

    /// Reads a report. Days that are out of range are dropped in silence, as unknown stories will be, so that the
    /// answer cannot be used to find a draft.
    package init(_ fields: JSONFields, at now: Date) throws {
        try fields.allowOnly(["counts"])
        guard try fields.required("counts", .list(of: .object)).count <= Count.maxPerReport else {
            throw FieldError("a report may have \(Count.maxPerReport) counts", field: "counts")
        }
        let given = try fields.each("counts") { _, count throws(FieldError) in try Count(count) }
        // The phone's calendar may be a day ahead or behind.
        let days = CountPeriod.day(Count.maxAgeDays + 1, daysBefore: now)...CountPeriod.day(-1, daysBefore: now)

        // A report counts once for each story and day, however often it repeats them.
        var distinct: [Key: Count] = [:]
        for count in given where days.contains(count.day) {
            let key = Key(storyID: count.story.printable, day: count.day)
            var greatest = distinct[key] ?? count
            greatest.shown = max(greatest.shown, count.shown)
            greatest.opened = max(greatest.opened, count.opened)
            distinct[key] = greatest
        }
        counts = Array(distinct.values)
    }
}

/// The last few days, for which an editor asks to see the counts.
package struct CountPeriod {
    /// The name of each day, such as "2026-05-16", from the oldest to today. There is at least one.
    package let days: [String]
    /// The one story to count. Nil counts them all.
    let storyID: String?

    package init(dayCount: Int, endingAt now: Date, storyID: String?) {
        days = (0..<max(dayCount, 1)).reversed().map { Self.day($0, daysBefore: now) }
        self.storyID = storyID
    }

    /// The name of a day in UTC.
    fileprivate static func day(_ count: Int, daysBefore now: Date) -> String {
        WallClock(now - Double(count) * Seconds.perDay, in: .gmt).dayName
    }
}
