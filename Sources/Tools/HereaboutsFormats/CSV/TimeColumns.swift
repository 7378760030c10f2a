import HereaboutsText

/// Where a table of positions or motion keeps its times. Some have a column for the date and another for the time.
struct TimeColumns {
    /// The index of the column of times, which may include their dates. Nil if there is none.
    private let time: Int?
    /// The index of a separate column of dates. Nil if there is none.
    private let date: Int?
    /// Whether the header says that the times are in UTC.
    private let isUTC: Bool

    init(in table: Table) {
        time = table.position(of: .time)
        // The column of times may have any of several names. Comparing indices shows which name it has.
        isUTC = time == table.position(of: Table.Column(names: ["utctime"]))

        let isLocal = time == table.position(of: Table.Column(names: ["localtime"]))
        let dateColumn = table.position(of: Table.Column(names: [isLocal ? "localdate" : "utcdate", "date"]))
        date = dateColumn == time ? nil : dateColumn
    }

    /// A row's date and time as one text, for a `TimestampParser`.
    func text(in row: TableRow) -> String? {
        guard let clock = row[time] else { return nil }
        guard let day = row[date] else { return clock }

        // GPS loggers of the make Columbus write 16 May 2026 as 260516, and 14:30 as 143000.
        if Self.isSixDigits(day), Self.isSixDigits(clock) { return "20\(day)T\(clock)" }
        guard clock.startsWithTimeOfDay else { return clock }

        // "Z" marks a time as UTC. A time that ends in a letter is left as it is.
        let needsZone = isUTC && clock.last?.isNumber == true
        return day + " " + clock + (needsZone ? "Z" : "")
    }

    private static func isSixDigits(_ text: String) -> Bool {
        text.utf8.count == 6 && text.utf8.allSatisfy(\.isDigit)
    }
}

extension String {
    /// Whether it starts like "9:30" or "14:30", and so has no date of its own.
    var startsWithTimeOfDay: Bool { prefix(3).contains(":") }
}
