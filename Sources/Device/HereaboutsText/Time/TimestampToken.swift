/// One piece of a written date and time. ``TimestampParser`` splits its text into these before it reads them.
///
/// `16 May, 14:30` is the number 16, the word "may", the mark ",", the number 14, the mark ":" and the number 30.
enum TimestampToken: Equatable {
    /// A run of digits.
    case digits(Number)
    /// A run of ASCII letters, in lower case.
    case word(String)
    /// One ASCII punctuation mark.
    case mark(Character)

    /// A whole number, with how many digits it was written in. Only that count tells the year 0026 from 26.
    struct Number: Equatable {
        let value: Int
        let digitCount: Int

        /// The number's last two digits: the 16 of 20260516.
        var lastPair: Int { value % 100 }
        /// The number without its last two digits: the 202605 of 20260516.
        var droppingLastPair: Number { Number(value: value / 100, digitCount: digitCount - 2) }
    }

    /// A number's digits after this many are ignored, so that its value cannot overflow an `Int`.
    private static let maxDigits = 12
    /// Room for all the tokens of a usual timestamp.
    private static let usualTokenCount = 16
    /// U+2212 in UTF-8, which typeset text has in place of the hyphen in an offset such as -05:00.
    private static let typesetMinus = Array("−".utf8)
    /// The length of a time of day with no colons, such as 143000.
    private static let compactTimeDigits = 6

    /// The token's number, or nil if it is a word or a mark.
    var number: Number? {
        guard case .digits(let number) = self else { return nil }
        return number
    }

    /// Splits a text into tokens. White space is dropped, and so is everything beyond ASCII but the typeset minus.
    static func tokenize(_ text: String) -> [TimestampToken] {
        var tokens: [TimestampToken] = []
        tokens.reserveCapacity(usualTokenCount)
        var rest = Array(text.utf8)[...]
        while let byte = rest.first {
            if byte.isDigit {
                let digits = rest.prefix(while: \.isDigit)
                tokens.append(.digits(number(from: digits.prefix(maxDigits))))
                rest = rest.dropFirst(digits.count)
            } else if byte.isLetter {
                let letters = rest.prefix(while: \.isLetter)
                tokens.append(.word(String(decoding: letters.map(\.lowercasedLetter), as: UTF8.self)))
                rest = rest.dropFirst(letters.count)
            } else {
                if byte.isASCII, byte > UInt8(ascii: " ") {
                    tokens.append(.mark(Character(UnicodeScalar(byte))))
                } else if rest.starts(with: typesetMinus) {
                    tokens.append(.mark("-"))
                }
                // Any further bytes of a character beyond ASCII match nothing, and are dropped in the next rounds.
                rest = rest.dropFirst()
            }
        }
        return tokens
    }

    /// Gives the colons to a time in the compact form of ISO 8601: the 143000 of 20260516T143000Z becomes 14:30:00.
    static func expandCompactTime(in tokens: inout [TimestampToken]) {
        guard let indexOfT = tokens.firstIndex(of: .word("t")) else { return }
        let index = indexOfT + 1
        guard index < tokens.count, let time = tokens[index].number, time.digitCount == compactTimeDigits else {
            return
        }
        let hourAndMinute = time.droppingLastPair
        let hour = hourAndMinute.droppingLastPair
        let minute = Number(value: hourAndMinute.lastPair, digitCount: 2)
        let second = Number(value: time.lastPair, digitCount: 2)
        tokens.replaceSubrange(
            index...index, with: [.digits(hour), .mark(":"), .digits(minute), .mark(":"), .digits(second)])
    }

    private static func number(from digits: ArraySlice<UInt8>) -> Number {
        var value = 0
        for digit in digits {
            value = value * 10 + Int(digit - UInt8(ascii: "0"))
        }
        return Number(value: value, digitCount: digits.count)
    }
}
