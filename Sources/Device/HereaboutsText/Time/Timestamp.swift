import Foundation

/// A date and time as written, which may not say what zone it is in.
package struct Timestamp: Equatable, Sendable {
    /// Seconds since 1970 if the written time were UTC.
    private var wallSeconds: Double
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

    /// The same time on the next day's clock, which is not always 24 hours later.
    package var aDayLater: Timestamp { adding(seconds: 86_400) }

    /// Later on the same clock.
    package func adding(seconds: TimeInterval) -> Timestamp {
        var later = self
        later.wallSeconds += seconds
        return later
    }

    /// The instant, taking a time with no offset to be in `zone`.
    package func date(in zone: TimeZone) -> Date { dates(in: zone)[0] }

    /// Two for a time with no offset that daylight saving repeats, the earlier first, and otherwise one.
    package func dates(in zone: TimeZone) -> [Date] {
        if let offset { return [Date(timeIntervalSince1970: wallSeconds - Double(offset))] }
        let clock = WallClock(Date(timeIntervalSince1970: wallSeconds), in: .gmt)
        let seconds = wallSeconds - Double(clock.day) * 86_400 - Double(clock.minute) * 60
        return clock.dates(in: zone).map { $0 + seconds }
    }

    /// Days from 1970 in the Gregorian calendar, counting years from March so that the leap day comes last.
    fileprivate static func days(year: Int, month: Int, day: Int) -> Int {
        let (year, month) = month > 2 ? (year, month - 3) : (year - 1, month + 9)
        return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469
    }
}

extension Date {
    /// ISO 8601 in UTC, with milliseconds if there are any. Foundation would give Julian dates before 1582.
    package var iso8601: String {
        let milliseconds = Int((clampedToCalendar.timeIntervalSince1970 * 1000).rounded())
        let day = Int((Double(milliseconds) / 86_400_000).rounded(.down))
        let (clock, guess) = (milliseconds - day * 86_400_000, 1970 + day * 400 / 146_097)
        let year = (max(guess - 2, 1)...guess + 1).last { Timestamp.days(year: $0, month: 1, day: 1) <= day } ?? guess
        let month = (1...12).last { Timestamp.days(year: year, month: $0, day: 1) <= day } ?? 1
        let pad = { (number: Int, width: Int) in String(String(10_000 + number).suffix(width)) }
        let date = "\(pad(year, 4))-\(pad(month, 2))-\(pad(day - Timestamp.days(year: year, month: month, day: 0), 2))"
        let time = [clock / 3_600_000, clock / 60_000 % 60, clock / 1000 % 60].map { pad($0, 2) }.joined(separator: ":")
        return "\(date)T\(time)\(clock % 1000 == 0 ? "" : "." + pad(clock % 1000, 3))Z"
    }
}
