import Foundation

/// A date and time as written, which may not say what zone it is in.
package struct Timestamp: Equatable, Sendable {
    /// Seconds since 1970 if the written time were UTC.
    private let wallSeconds: Double
    /// Seconds ahead of UTC, if the text says.
    package let offset: Int?
    /// False for a bare date.
    package let hasTime: Bool

    /// Nil unless the parts name a real day and time in the years 1 to 9999.
    package init?(year: Int, month: Int, day: Int, secondOfDay: Double?, offset: Int?) {
        guard (1...9999).contains(year), (1...12).contains(month), (1...31).contains(day),
            (0...86_401).contains(secondOfDay ?? 0), abs(offset ?? 0) <= 18 * 3600
        else { return nil }
        let days = Self.days(year: year, month: month, day: day)
        guard days < Self.days(year: year + month / 12, month: month % 12 + 1, day: 1) else { return nil }
        (wallSeconds, self.offset, hasTime) = (Double(days) * 86_400 + (secondOfDay ?? 0), offset, secondOfDay != nil)
    }

    package init(_ date: Date) {
        (wallSeconds, offset, hasTime) = (date.clampedToCalendar.timeIntervalSince1970, 0, true)
    }

    /// The instant, taking a time with no offset to be in `zone`.
    package func date(in zone: TimeZone) -> Date {
        if let offset { return Date(timeIntervalSince1970: wallSeconds - Double(offset)) }
        let clock = WallClock(Date(timeIntervalSince1970: wallSeconds), in: .gmt)
        return clock.date(in: zone) + (wallSeconds - Double(clock.day) * 86_400 - Double(clock.minute) * 60)
    }

    /// Days from 1970 in the Gregorian calendar, counting years from March so that the leap day comes last.
    private static func days(year: Int, month: Int, day: Int) -> Int {
        let (year, month) = month > 2 ? (year, month - 3) : (year - 1, month + 9)
        return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469
    }
}

extension Date {
    /// ISO 8601 in UTC, with milliseconds if there are any.
    package var iso8601: String {
        let milliseconds = (clampedToCalendar.timeIntervalSince1970 * 1000).rounded()
        let seconds = (milliseconds / 1000).rounded(.down)
        let (whole, fraction) = (
            Date(timeIntervalSince1970: seconds).formatted(.iso8601), milliseconds - seconds * 1000
        )
        return fraction == 0 ? whole : whole.dropLast() + "." + String(1000 + Int(fraction)).dropFirst() + "Z"
    }
}
