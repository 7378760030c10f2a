import Foundation
import HereaboutsText

/// One word or number of a text. The signs "&", "/" and "@" are words too, since they join the streets of a corner.
struct Word: Sendable {
    /// The strongest punctuation between a word and the one before it.
    enum Gap: Comparable, Sendable {
        case space
        case hyphen
        /// It may end a sentence or an abbreviation.
        case fullStop
        /// A comma, a colon, a bracket, a dash or the like.
        case pause
        /// A question mark, an exclamation mark, or the start of the text.
        case end
    }

    /// In lower case, without accents or apostrophes. The letters of "S.E." are one word.
    let text: String
    let range: Range<String.Index>
    let gap: Gap
    let isCapitalized: Bool
    /// Whether it has no small letter, and two capitals or more.
    let isInCapitals: Bool

    var startsWithDigit: Bool { text.utf8.first?.isDigit == true }

    /// The number of an ordinal such as "4th" or "fourth".
    var ordinal: Int? {
        guard startsWithDigit else { return Vocabulary.ordinals[text] }
        let digits = text.prefix(while: \.isNumber)
        return Vocabulary.ordinalEndings.contains(String(text[digits.endIndex...])) ? Int(digits) : nil
    }

    /// The form by which the names of places are compared.
    var stem: String { Vocabulary.stem(Vocabulary.synonyms[text] ?? text) }
}

extension Word {
    /// The words of a text, in order.
    static func split(_ text: String) -> [Word] {
        let scalars = text.unicodeScalars
        var words: [Word] = []
        var gap = Gap.end
        var index = scalars.startIndex

        while index < scalars.endIndex {
            let scalar = scalars[index]
            let next = scalars.index(after: index)
            if isPartOfWord(scalar) {
                let word = Word(in: scalars, from: index, after: gap)
                words.append(word)
                index = word.range.upperBound
                gap = .space
                continue
            }

            if scalar == "&" || scalar == "/" || scalar == "@" {
                words.append(
                    Word(text: String(scalar), range: index..<next, gap: gap, isCapitalized: false, isInCapitals: false)
                )
                gap = .space
            } else {
                let touchesWord = words.last?.range.upperBound == index
                gap = max(gap, Self.gap(madeBy: scalar, touchesWord: touchesWord))
            }
            index = next
        }
        return words
    }

    /// Reads the word that begins at an index.
    private init(in scalars: String.UnicodeScalarView, from start: String.Index, after gap: Gap) {
        var letters = String.UnicodeScalarView()
        var letterCount = 0
        var capitalCount = 0
        var hasSmallLetter = false
        var end = start

        while end < scalars.endIndex {
            let scalar = scalars[end]
            if Self.isPartOfWord(scalar) {
                letters.append(scalar)
                letterCount += 1
                let isCapital = Self.isCapital(scalar)
                capitalCount += isCapital ? 1 : 0
                hasSmallLetter = hasSmallLetter || !(isCapital || ("0"..."9").contains(scalar))
            } else if !Self.isInsideWord(at: end, in: scalars, followsOnlyCapitals: capitalCount == letterCount) {
                break
            }
            end = scalars.index(after: end)
        }

        self.init(
            text: Self.fold(String(letters)), range: start..<end, gap: gap,
            isCapitalized: Self.isCapital(scalars[start]), isInCapitals: capitalCount > 1 && !hasSmallLetter)
    }

    /// Whether punctuation belongs to the word round it: an apostrophe, or a full stop between initials.
    private static func isInsideWord(
        at index: String.Index, in scalars: String.UnicodeScalarView, followsOnlyCapitals: Bool
    ) -> Bool {
        let scalar = scalars[index]
        let following = scalars[index...].dropFirst()
        if scalar == "'" || scalar == "’" { return following.first.map(isPartOfWord) == true }

        guard scalar == ".", following.first.map(isCapital) == true, followsOnlyCapitals else { return false }
        return following.dropFirst().first.map(isPartOfWord) != true
    }

    private static func isPartOfWord(_ scalar: Unicode.Scalar) -> Bool {
        switch scalar {
        case "a"..."z", "A"..."Z", "0"..."9": true
        default: !scalar.isASCII && (scalar.properties.isAlphabetic || scalar.properties.isDiacritic)
        }
    }

    private static func isCapital(_ scalar: Unicode.Scalar) -> Bool {
        scalar.isASCII ? ("A"..."Z").contains(scalar) : scalar.properties.isUppercase
    }

    private static func gap(madeBy scalar: Unicode.Scalar, touchesWord: Bool) -> Gap {
        switch scalar {
        case "-", "‐", "‑", "–": touchesWord ? .hyphen : .pause
        case ".": .fullStop
        case ",", ";", ":", "(", ")", "[", "]", "—", "|", "•": .pause
        case "?", "!", "\n": .end
        default: .space
        }
    }

    private static func fold(_ word: String) -> String {
        let lowercased = word.lowercased()
        if lowercased.utf8.allSatisfy({ $0 < 0x80 }) { return lowercased }

        let respelled = lowercased.map { Vocabulary.letters[String($0)] ?? String($0) }.joined()
        if respelled.utf8.allSatisfy({ $0 < 0x80 }) { return respelled }
        return respelled.folding(options: .diacriticInsensitive, locale: nil)
    }
}
