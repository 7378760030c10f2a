import Foundation

/// What a clock and calendar on the wall show, to the minute. It is far cheaper than `Calendar`.
package struct WallClock: Equatable, Sendable {
    /// Days since 1 January 1970.
    package var day: Int
    /// Minutes since midnight.
    package var minute: Int

    package init(day: Int, minute: Int) {
        (self.day, self.minute) = (day, minute)
    }

    package init(_ date: Date, in zone: TimeZone) {
        let date = date.clampedToCalendar
        let seconds = date.timeIntervalSince1970 + Double(zone.secondsFromGMT(for: date))
        day = Int((seconds / 86_400).rounded(.down))
        minute = min(Int((seconds - Double(day) * 86_400) / 60), 1439)
    }

    /// Such as 2026-05-16.
    package var dayName: String { String(Date(timeIntervalSince1970: Double(day) * 86_400).iso8601.prefix(10)) }

    /// The instant at which the clock shows this. Of a time that daylight saving repeats it is the first, and one that
    /// it skips comes as long after the change as it would have without it.
    package func date(in zone: TimeZone) -> Date { dates(in: zone)[0] }

    /// Two for a time that daylight saving repeats, the earlier first, and otherwise one.
    package func dates(in zone: TimeZone) -> [Date] {
        let asUTC = Date(timeIntervalSince1970: Double(day) * 86_400 + Double(minute) * 60)
        let offsetBefore = zone.secondsFromGMT(for: asUTC - 86_400)
        let offsetAfter = zone.secondsFromGMT(for: asUTC + 86_400)
        let unchanged = asUTC - Double(offsetBefore)
        guard offsetBefore != offsetAfter else { return [unchanged] }
        let real = [offsetBefore, offsetAfter].filter { zone.secondsFromGMT(for: asUTC - Double($0)) == $0 }
        return real.isEmpty ? [unchanged] : real.map { asUTC - Double($0) }
    }
}

extension Date {
    private static let calendarSeconds = -62_135_596_800.0...253_402_300_799.0

    /// Whether the date is a number, and lies in the years 1 to 9999.
    package var isOnCalendar: Bool { Self.calendarSeconds.contains(timeIntervalSince1970) }

    /// The nearest date that is safe to turn into whole numbers.
    package var clampedToCalendar: Date {
        guard !isOnCalendar else { return self }
        let range = Self.calendarSeconds
        return Date(timeIntervalSince1970: timeIntervalSince1970 > 0 ? range.upperBound : range.lowerBound)
    }

    /// Seconds from an earlier date to this one.
    @inlinable package func since(_ earlier: Date) -> TimeInterval { timeIntervalSince(earlier) }
}

extension Duration {
    package var seconds: TimeInterval { Double(components.seconds) + Double(components.attoseconds) * 1e-18 }

    /// A span from outside: nil if it is negative, over a century or not a number, where `.seconds(_:)` could trap.
    package init?(checkingSeconds seconds: Double) {
        guard (0...3.2e9).contains(seconds) else { return nil }
        self = .seconds(seconds)
    }
}

extension TimeZone {
    /// A zone by its name in any letter case, or an offset such as UTC-05:00.
    package init?(name: String) {
        let lower = name.lowercased()
        guard
            let zone = TimeZone(identifier: name)
                ?? Self.knownTimeZoneIdentifiers.first(where: { $0.lowercased() == lower }).flatMap(
                    Self.init(identifier:))
        else { return nil }
        self = zone
    }
}
