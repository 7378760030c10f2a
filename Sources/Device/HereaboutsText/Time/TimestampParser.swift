import Foundation

/// Reads dates and times as programs, spreadsheets and people write them.
///
/// Foundation's parsers each want the format in advance, and are too slow to try in turn on every row.
package struct TimestampParser: Sendable {
    private enum Token: Equatable {
        case number(Int, digits: Int)
        case word(String)
        case mark(Character)
    }

    private static let months = [
        "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
        "december",
    ]
    private static let fillers: Set = ["t", "at", "of", "st", "nd", "rd", "th"]
    private static let weekdays: Set = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]

    /// How to read 03/04/2026, if the file has shown it.
    private var isDayFirst: Bool?

    /// Creates a parser for one file. One date such as 25/12/2026 among `samples` settles the order for all.
    package init(samples: some Sequence<String> = [String]()) {
        for sample in samples where !sample.utf8.prefix(4).allSatisfy(\.isDigit) {
            let numbers = Self.numbers(in: Self.tokens(sample).prefix(5))
            guard numbers.count == 3, numbers[0].digits <= 2, max(numbers[0].value, numbers[1].value) > 12 else {
                continue
            }
            isDayFirst = numbers[0].value > 12
            return
        }
    }

    package func parse(_ text: String) throws(FieldError) -> Timestamp {
        if let stamp = Self.unixTime(text) { return stamp }
        var tokens = text.utf8.count <= 80 ? Self.tokens(text) : []
        let clock = Self.takeClock(from: &tokens)
        guard let clock, let day = try calendarDay(tokens, in: text),
            let stamp = Timestamp(
                year: day.year, month: day.month, day: day.day, secondOfDay: clock.seconds, offset: clock.offset)
        else { throw FieldError("\(text.quoted) is not a date and time. Write it like 2026-05-16 14:30") }
        return stamp
    }

    /// Seconds, or their thousandths, millionths or billionths, since 1970, from 1973 on.
    private static func unixTime(_ text: String) -> Timestamp? {
        guard text.utf8.allSatisfy({ $0.isDigit || $0 == UInt8(ascii: ".") }), let number = Double(text) else {
            return nil
        }
        let perSecond = [1, 1e3, 1e6, 1e9].first { (1e8..<1e10).contains(number / $0) }
        return perSecond.map { Timestamp(Date(timeIntervalSince1970: number / $0)) }
    }

    private func calendarDay(_ tokens: [Token], in text: String) throws(FieldError) -> (
        year: Int, month: Int, day: Int
    )? {
        var named: Int?
        for case .word(let word) in tokens where !Self.fillers.contains(word) {
            if Self.weekdays.contains(String(word.prefix(3))) { continue }
            guard word.count >= 3, named == nil, let month = Self.months.firstIndex(where: { $0.hasPrefix(word) })
            else { return nil }
            named = month + 1
        }
        let numbers = Self.numbers(in: tokens)
        guard let first = numbers.first, let last = numbers.last else { return nil }
        if numbers.count == 1, first.digits == 8, named == nil {
            return (first.value / 10_000, first.value / 100 % 100, first.value % 100)
        }
        guard numbers.count == (named == nil ? 3 : 2) else { return nil }
        if first.digits == 4 { return (first.value, named ?? numbers[1].value, last.value) }
        guard last.digits == 4 || last.digits == 2 else { return nil }
        let year = last.digits == 4 ? last.value : last.value + (last.value < 70 ? 2000 : 1900)
        if let named { return (year, named, first.value) }
        let (a, b) = (first.value, numbers[1].value)
        // Nobody who writes dates with full stops puts the month first.
        let evident = tokens.contains(.mark(".")) || a > 12 || a == b ? true : b > 12 ? false : nil
        guard let isDayFirst = isDayFirst ?? evident else {
            throw FieldError("\(text.quoted) could be day first or month first. Write dates like 2026-05-16")
        }
        return isDayFirst ? (year, b, a) : (year, a, b)
    }

    /// Takes the time of day and zone off the end. Nil if they are malformed; no seconds if there are none.
    private static func takeClock(from tokens: inout [Token]) -> (seconds: Double?, offset: Int?)? {
        expandCompactClock(in: &tokens)
        guard let colon = tokens.firstIndex(of: .mark(":")) else { return (nil, nil) }
        guard colon > 0, case .number(var hour, _) = tokens[colon - 1] else { return nil }
        var rest = tokens[colon...]
        tokens.removeSubrange((colon - 1)...)
        func take(after marks: String) -> (value: Int, digits: Int)? {
            guard case .mark(let mark) = rest.first, marks.contains(mark),
                case .number(let value, let digits) = rest.dropFirst().first
            else { return nil }
            rest = rest.dropFirst(2)
            return (value, digits)
        }
        guard let minute = take(after: ":")?.value else { return nil }
        let second = take(after: ":")?.value
        let fraction = second == nil ? 0 : take(after: ".,").map { Double($0.value) / pow(10, Double($0.digits)) } ?? 0
        if case .word(let word) = rest.first, word == "am" || word == "pm" {
            guard (1...12).contains(hour) else { return nil }
            (hour, rest) = (hour % 12 + (word == "pm" ? 12 : 0), rest.dropFirst())
        }
        var offset: Int?
        if case .word(let word) = rest.first, ["z", "utc", "gmt"].contains(word) {
            (offset, rest) = (0, rest.dropFirst())
        }
        let sign = rest.first == .mark("-") ? -1 : 1
        if let written = take(after: "+-") {
            guard written.digits <= 4 else { return nil }
            let (hours, minutes) =
                written.digits > 2
                ? (written.value / 100, written.value % 100) : (written.value, take(after: ":")?.value ?? 0)
            guard minutes < 60 else { return nil }
            offset = sign * (hours * 3600 + minutes * 60)
        }
        guard rest.isEmpty, hour <= 24, minute < 60, second ?? 0 <= 60 else { return nil }
        return (Double(hour * 3600 + minute * 60 + (second ?? 0)) + fraction, offset)
    }

    /// Turns the 143000 of 20260516T143000Z into 14:30:00.
    private static func expandCompactClock(in tokens: inout [Token]) {
        guard let t = tokens.firstIndex(of: .word("t")), t + 1 < tokens.count,
            case .number(let value, 6) = tokens[t + 1]
        else { return }
        let parts = [value / 10_000, value / 100 % 100, value % 100].map { [Token.number($0, digits: 2)] }
        tokens.replaceSubrange((t + 1)...(t + 1), with: Array(parts.joined(separator: [.mark(":")])))
    }

    private static func numbers(in tokens: some Sequence<Token>) -> [(value: Int, digits: Int)] {
        tokens.compactMap { if case .number(let value, let digits) = $0 { (value, digits) } else { nil } }
    }

    private static func tokens(_ text: String) -> [Token] {
        var (tokens, bytes) = ([Token](), Array(text.utf8)[...])
        tokens.reserveCapacity(16)
        while let byte = bytes.first {
            if byte.isDigit {
                let digits = bytes.prefix(while: \.isDigit)
                let kept = digits.prefix(12)
                tokens.append(.number(kept.reduce(0) { $0 * 10 + Int($1 - 48) }, digits: kept.count))
                bytes = bytes.dropFirst(digits.count)
            } else if byte.isLetter {
                let letters = bytes.prefix(while: \.isLetter)
                tokens.append(.word(String(decoding: letters.map { $0 | 32 }, as: UTF8.self)))
                bytes = bytes.dropFirst(letters.count)
            } else {
                // U+2212, the typeset minus, must not be lost from an offset as the other bytes beyond ASCII are.
                if bytes.starts(with: [0xE2, 0x88, 0x92]) { tokens.append(.mark("-")) }
                if byte > 32, byte < 128 { tokens.append(.mark(Character(UnicodeScalar(byte)))) }
                bytes = bytes.dropFirst()
            }
        }
        return tokens
    }
}

extension UInt8 {
    package var isDigit: Bool { self >= 48 && self <= 57 }
    fileprivate var isLetter: Bool { self | 32 >= 97 && self | 32 <= 122 }
}
