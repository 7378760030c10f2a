import Foundation
import HereaboutsText

/// A run of days for which an editor asks to see the counts.
package struct CountPeriod {
    /// Each day's date, such as "2026-05-16", from the oldest to the last. There is at least one.
    package let days: [String]
    /// The one story to count. Nil counts them all.
    let storyID: String?
    private let end: Date

    package init(dayCount: Int, endingAt end: Date, storyID: String?) {
        days = (0..<max(dayCount, 1)).reversed().map { Self.day($0, daysBefore: end) }
        self.storyID = storyID
        self.end = end
    }

    /// The period of the same length that ends just before this one.
    package var previous: CountPeriod {
        CountPeriod(dayCount: days.count, endingAt: end - Double(days.count) * Seconds.perDay, storyID: storyID)
    }

    /// The date in UTC, such as "2026-05-16", some days before a time. A negative count gives a later day.
    static func day(_ dayCount: Int, daysBefore now: Date) -> String {
        WallClock(now - Double(dayCount) * Seconds.perDay, in: .gmt).isoDate
    }
}
