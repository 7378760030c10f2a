import Foundation
import HereaboutsText

/// A stretch of the day by the wall clock, on some or all days of the week.
///
/// Hours that end earlier than they start run past midnight, and belong to the day on which they start: Friday
/// 22:00–02:00 includes one o'clock on Saturday morning. Equal times mean 24 hours. Daylight saving is followed.
public struct Hours: Hashable, Sendable {
    /// A day of the week.
    public enum Weekday: Int, CaseIterable, Sendable {
        case monday, tuesday, wednesday, thursday, friday, saturday, sunday
    }

    /// The first minute, counted from midnight.
    public let startMinute: Int
    /// The minute after the last, counted from midnight.
    public let endMinute: Int
    /// The days on which the hours start.
    public let days: Set<Weekday>

    /// Creates hours from two clock times. Values past the end of the day wrap round, so 24:00 is midnight.
    public init(
        from start: (hour: Int, minute: Int), to end: (hour: Int, minute: Int),
        on days: Set<Weekday> = Set(Weekday.allCases)
    ) {
        startMinute = (start.hour % 24 * 60 + start.minute % 1440 + 2880) % 1440
        endMinute = (end.hour % 24 * 60 + end.minute % 1440 + 2880) % 1440
        self.days = days
    }

    /// Whether the clock in a zone shows one of these hours at an instant.
    public func contains(_ date: Date, in zone: TimeZone) -> Bool {
        let clock = WallClock(date, in: zone)
        return startDay(ofStretchAt: clock) != nil
    }

    /// The first instant from `date` on that lies within the hours.
    package func next(from date: Date, in zone: TimeZone) -> Date? {
        let clock = WallClock(date, in: zone)
        if startDay(ofStretchAt: clock) != nil { return date }
        let first = clock.minute < startMinute ? clock.day : clock.day + 1
        return (first..<first + 7).first(where: starts).map { WallClock(day: $0, minute: startMinute).date(in: zone) }
    }

    /// When the stretch that holds `date` ends, or nil if there is none.
    package func end(ofStretchAt date: Date, in zone: TimeZone) -> Date? {
        startDay(ofStretchAt: WallClock(date, in: zone)).map {
            let end = WallClock(day: endMinute > startMinute ? $0 : $0 + 1, minute: endMinute).date(in: zone)
            // In the hour that daylight saving repeats, the end can resolve to its earlier occurrence.
            return end > date ? end : end + 3600
        }
    }

    private func startDay(ofStretchAt clock: WallClock) -> Int? {
        let length = (endMinute - startMinute + 1439) % 1440 + 1
        guard (clock.minute - startMinute + 1440) % 1440 < length else { return nil }
        let day = clock.minute >= startMinute ? clock.day : clock.day - 1
        return starts(onDay: day) ? day : nil
    }

    private func starts(onDay day: Int) -> Bool {
        // Day 0, 1 January 1970, was a Thursday.
        Weekday(rawValue: (day % 7 + 10) % 7).map(days.contains) ?? false
    }
}

extension Hours: LosslessStringConvertible, Codable {
    private static let dayNames = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

    /// Reads hours such as `22:00-07:00`, `Fri 22:00-02:00` or `Mon-Fri,Sun 11:30-14:00`.
    public init?(_ text: String) {
        let text = String(text.lowercased().filter { !$0.isWhitespace }.map { $0 == "–" ? "-" : $0 })
        let dayList = text.prefix { !$0.isNumber }
        let times = text.dropFirst(dayList.count).split(separator: "-", omittingEmptySubsequences: false)
        guard times.count == 2, let start = Self.clockTime(times[0]), let end = Self.clockTime(times[1]),
            let days = dayList.isEmpty ? Set(Weekday.allCases) : Self.weekdays(dayList)
        else { return nil }
        self.init(from: start, to: end, on: days)
    }

    /// The hours in the form that ``init(_:)`` reads.
    public var description: String {
        let times = [startMinute, endMinute].map { String(format: "%02d:%02d", $0 / 60, $0 % 60) }
        let names = days.map(\.rawValue).sorted().map { Self.dayNames[$0].prefix(3).capitalized }
        let dayList = days.count == 7 ? "" : days.isEmpty ? "never " : names.joined(separator: ",") + " "
        return dayList + times.joined(separator: "-")
    }

    /// Decodes the text that ``init(_:)`` reads.
    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        guard let hours = Hours(try container.decode(String.self)) else {
            throw DecodingError.dataCorruptedError(in: container, debugDescription: "write hours like 22:00-07:00")
        }
        self = hours
    }

    /// Encodes ``description``.
    public func encode(to encoder: any Encoder) throws {
        try description.encode(to: encoder)
    }

    private static func clockTime(_ text: Substring) -> (hour: Int, minute: Int)? {
        let parts = text.split(separator: ":", omittingEmptySubsequences: false).map { Int($0) }
        guard parts.count == 2, let hour = parts[0], let minute = parts[1] else { return nil }
        return (0..<24).contains(hour) && (0..<60).contains(minute) || (hour, minute) == (24, 0) ? (hour, minute) : nil
    }

    private static func weekdays(_ list: Substring) -> Set<Weekday>? {
        if list == "never" { return [] }
        var days: Set<Weekday> = []
        for item in list.split(separator: ",", omittingEmptySubsequences: false) {
            let ends = item.split(separator: "-").map { name in
                dayNames.firstIndex { name.count >= 2 && $0.hasPrefix(name) }
            }
            guard (1...2).contains(ends.count), let first = ends[0], let last = ends[ends.count - 1] else { return nil }
            days.formUnion((first...first + (last - first + 7) % 7).compactMap { Weekday(rawValue: $0 % 7) })
        }
        return days
    }
}
