import Foundation

// The written form of `Hours`, such as "Mon-Fri 11:30-14:00". Files, settings and JSON all use it.

extension Hours: LosslessStringConvertible {
    /// In the order of `Weekday`, so that a day's raw value is its index here.
    private static let dayNames = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
    /// What is written in place of the list of days if the hours apply on no day, as in "never 09:00-17:00".
    private static let noDaysWord = "never"
    /// A day's name may be cut to this many letters when it is read. A single letter would not tell Tuesday from
    /// Thursday.
    private static let minDayNameLetters = 2
    private static let writtenDayNameLetters = 3

    // MARK: - Reading

    /// Reads hours such as `22:00-07:00`, `Fri 22:00-02:00` or `Mon-Fri,Sun 11:30-14:00`.
    ///
    /// Letter case and spaces do not matter. Returns nil if the text is in any other form.
    public init?(_ text: String) {
        let compact = text.lowercased().filter { !$0.isWhitespace }
        // An en dash counts as a hyphen.
        let normalized = String(compact.map { $0 == "–" ? "-" : $0 })

        let dayList = normalized.prefix { !$0.isNumber }
        guard let days = Self.weekdays(inList: dayList) else { return nil }

        let times = normalized.dropFirst(dayList.count).split(separator: "-", omittingEmptySubsequences: false)
        guard times.count == 2 else { return nil }
        guard let start = Self.clockTime(times[0]), let end = Self.clockTime(times[1]) else { return nil }
        self.init(from: start, to: end, on: days)
    }

    /// Reads a time from `0:00` to `24:00`.
    private static func clockTime(_ text: Substring) -> (hour: Int, minute: Int)? {
        let parts = text.split(separator: ":", omittingEmptySubsequences: false)
        guard parts.count == 2, let hour = Int(parts[0]), let minute = Int(parts[1]) else { return nil }
        let isWithinDay = (0..<hoursPerDay).contains(hour) && (0..<minutesPerHour).contains(minute)
        let isEndOfDay = hour == hoursPerDay && minute == 0
        return isWithinDay || isEndOfDay ? (hour, minute) : nil
    }

    /// Reads a list such as `mon-fri,sun`. An empty list means every day.
    private static func weekdays(inList list: Substring) -> Set<Weekday>? {
        if list.isEmpty { return Set(Weekday.allCases) }
        if list == noDaysWord { return [] }
        var days: Set<Weekday> = []
        for item in list.split(separator: ",", omittingEmptySubsequences: false) {
            guard let daysOfItem = weekdays(inRange: item) else { return nil }
            days.formUnion(daysOfItem)
        }
        return days
    }

    /// Reads one day, such as `sun`, or a range, which may run over the end of the week as `fri-mon` does.
    private static func weekdays(inRange text: Substring) -> [Weekday]? {
        let names = text.split(separator: "-")
        guard names.count == 1 || names.count == 2 else { return nil }
        guard let first = dayIndex(of: names[0]), let last = dayIndex(of: names[names.count - 1]) else { return nil }
        // For `fri-mon`, Monday counts as day 7 so that the range runs upwards, and `%` then turns it back into 0.
        let unwrappedLast = last >= first ? last : last + daysPerWeek
        return (first...unwrappedLast).compactMap { Weekday(rawValue: $0 % daysPerWeek) }
    }

    /// The raw value of the day whose name starts with `name`.
    private static func dayIndex(of name: Substring) -> Int? {
        guard name.count >= minDayNameLetters else { return nil }
        return dayNames.firstIndex { $0.hasPrefix(name) }
    }

    // MARK: - Writing

    /// The hours in the form that ``init(_:)`` reads.
    public var description: String {
        let times = "\(Self.clockText(startMinute))-\(Self.clockText(endMinute))"
        if days.count == Self.daysPerWeek { return times }
        if days.isEmpty { return "\(Self.noDaysWord) \(times)" }
        let dayList = Weekday.allCases.filter(days.contains).map(Self.shortName).joined(separator: ",")
        return "\(dayList) \(times)"
    }

    private static func clockText(_ minuteOfDay: Int) -> String {
        String(format: "%02d:%02d", minuteOfDay / minutesPerHour, minuteOfDay % minutesPerHour)
    }

    private static func shortName(of day: Weekday) -> String {
        dayNames[day.rawValue].prefix(writtenDayNameLetters).capitalized
    }
}

extension Hours: Codable {
    /// Decodes the text that ``init(_:)`` reads.
    public init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        let text = try container.decode(String.self)
        guard let hours = Hours(text) else {
            throw DecodingError.dataCorruptedError(in: container, debugDescription: "write hours like 22:00-07:00")
        }
        self = hours
    }

    /// Encodes ``description``.
    public func encode(to encoder: any Encoder) throws {
        try description.encode(to: encoder)
    }
}
