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
        // The column of times may have any of several names. Comparing indices shows which name it has. If there is no
        // such column, both indices are nil and so are equal, which is harmless because `text(in:)` then returns nil.
        isUTC = time == table.position(of: Table.Column(names: ["utctime"]))

        let isLocal = time == table.position(of: Table.Column(names: ["localtime"]))
        // A logger may record both a local and a UTC date. Local times go with the local date, and any others with the
        // UTC one. Failing that, a column called "date" is used.
        let dateColumn = table.position(of: Table.Column(names: [isLocal ? "localdate" : "utcdate", "date"]))
        // A column called "date" may be the column of times itself, and is then not a separate one.
        date = dateColumn == time ? nil : dateColumn
    }

    /// A row's date and time as one text, for a `TimestampParser`.
    func text(in row: TableRow) -> String? {
        guard let timeText = row[time] else { return nil }
        guard let dateText = row[date] else { return timeText }

        // GPS loggers of the make Columbus write 16 May 2026 as 260516, and 14:30 as 143000. "20" is the century.
        if Self.isSixDigits(dateText), Self.isSixDigits(timeText) { return "20\(dateText)T\(timeText)" }
        // A time that has a date of its own needs no other.
        guard timeText.startsWithTimeOfDay else { return timeText }

        // "Z" marks a time as UTC. A time that ends in a letter, such as a "Z" of its own, is left as it is.
        let needsZone = isUTC && timeText.last?.isNumber == true
        return dateText + " " + timeText + (needsZone ? "Z" : "")
    }

    private static func isSixDigits(_ text: String) -> Bool {
        text.utf8.count == 6 && text.utf8.allSatisfy(\.isDigit)
    }
}

extension String {
    /// Whether it starts like "9:30" or "14:30", and so has no date of its own.
    var startsWithTimeOfDay: Bool { prefix(3).contains(":") }
}
