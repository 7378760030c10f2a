import HereaboutsText

/// A house number as it is written: "12", "21a", "4-8" or "219-32".
struct HouseNumber: Equatable, Sendable {
    /// The numbers of one block of an American town.
    static let blockSize = 100
    /// A longer run of digits is something else, such as a telephone number.
    private static let mostDigits = 6
    /// Two numbers with a hyphen that are further apart than this are no range of neighbouring houses.
    private static let widestRange = 100

    let first: Int
    /// The number after a hyphen.
    let second: Int?
    /// As written, in lower case.
    let text: String

    init(_ value: Int) {
        first = value
        second = nil
        text = String(value)
    }

    /// Reads one word, or two that a hyphen joins. Nil if they are no house number.
    init?(_ words: ArraySlice<Word>) {
        guard let firstWord = words.first, words.count <= 2, let first = Self.value(of: firstWord) else { return nil }
        self.first = first
        text = words.map(\.text).joined(separator: "-")

        guard let secondWord = words.dropFirst().first else {
            second = nil
            return
        }
        guard secondWord.gap == .hyphen, let second = Self.value(of: secondWord) else { return nil }
        self.second = second
    }

    /// Reads the number at the start of some words, and returns it with the index of the word after it.
    static func leading(_ words: ArraySlice<Word>) -> (number: HouseNumber, end: Int)? {
        for count in [2, 1] where words.count >= count {
            if let number = HouseNumber(words.prefix(count)) { return (number, words.startIndex + count) }
        }
        return nil
    }

    /// Reads the number at the end of some words, and returns it with the index of its first word.
    static func trailing(_ words: ArraySlice<Word>) -> (number: HouseNumber, start: Int)? {
        for count in [2, 1] where words.count >= count {
            if let number = HouseNumber(words.suffix(count)) { return (number, words.endIndex - count) }
        }
        return nil
    }

    /// The first number of a block as the police write it, such as 3100 for "31XX".
    static func maskedBlock(_ word: Word) -> HouseNumber? {
        guard word.text.hasSuffix("xx"), word.text.count <= mostDigits else { return nil }
        let hundreds = word.text == "xx" ? 0 : Int(word.text.dropLast(2))
        return hundreds.map { HouseNumber($0 * blockSize) }
    }

    /// The numbers that this stands for, in a form that rises along a street.
    ///
    /// - Parameter hyphenatesBlocks: Whether the street's numbers are a block and a house, as "219-32" is.
    func values(hyphenatesBlocks: Bool) -> ClosedRange<Int> {
        guard let second else { return first...first }
        if hyphenatesBlocks, second < Self.blockSize {
            let value = first * Self.blockSize + second
            return value...value
        }
        if second < first { return first...first }
        // "203-1250" is a flat and then its building.
        return second - first <= Self.widestRange ? first...second : second...second
    }

    /// The digits of a word that is digits and at most one letter.
    private static func value(of word: Word) -> Int? {
        let bytes = word.text.utf8
        let digits = bytes.prefix(while: \.isDigit)
        guard (1...mostDigits).contains(digits.count), bytes.count - digits.count <= 1 else { return nil }
        return Int(String(decoding: digits, as: UTF8.self))
    }
}
