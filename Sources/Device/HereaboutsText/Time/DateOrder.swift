/// Whether a date such as 03/04/2026 has its day or its month first. ``TimestampParser`` settles this for a whole file.
enum DateOrder: Sendable {
    case dayFirst
    case monthFirst

    /// The number of December. A number above it cannot be a month, so it must be the day.
    private static let lastMonth = 12
    /// A date such as 03/04/2026 is three numbers with two separators between them. Each of those five is a token.
    private static let numbersPerDate = 3
    private static let tokensPerDate = 5
    private static let yearDigits = 4
    private static let maxDayOrMonthDigits = 2

    /// The order that a date's first two numbers prove. Nil if either could be the month.
    init?(provedByFirst first: Int, second: Int) {
        if first > Self.lastMonth {
            self = .dayFirst
        } else if second > Self.lastMonth {
            self = .monthFirst
        } else {
            return nil
        }
    }

    /// The order of the first date among `samples` that proves one, as 25/12/2026 does. Nil if no date does.
    init?(firstShownIn samples: some Sequence<String>) {
        for sample in samples {
            if let order = Self.order(shownBy: sample) {
                self = order
                return
            }
        }
        return nil
    }

    private static func order(shownBy sample: String) -> DateOrder? {
        // A date that starts with its year, such as 2026-05-16, always has its month next, and so says nothing about
        // the file's other dates. It is passed over without the cost of splitting it into tokens.
        let startsWithYear = sample.utf8.prefix(yearDigits).allSatisfy(\.isDigit)
        guard !startsWithYear else { return nil }

        let numbers = TimestampToken.tokenize(sample).prefix(tokensPerDate).compactMap(\.number)
        // A first number with more digits is not a day or a month, and so proves nothing.
        guard numbers.count == numbersPerDate, numbers[0].digitCount <= maxDayOrMonthDigits else { return nil }
        return DateOrder(provedByFirst: numbers[0].value, second: numbers[1].value)
    }
}
