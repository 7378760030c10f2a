import HereaboutsText

extension TimestampParser {
    /// Parses a date with a time of day. It refuses a bare date, which would put a whole day's rows at midnight.
    func instant(_ text: String) throws(FieldError) -> Timestamp {
        let stamp = try parse(text)
        guard stamp.hasTime else { throw FieldError("\(text.quoted) has no time of day") }
        return stamp
    }
}
