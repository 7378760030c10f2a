import Foundation

/// Reduces the many ways of writing a place's name to one key, under which ``Towns`` files it.
///
/// "St. Louis", "SAINT LOUIS" and "st louis" all have the key "saintlouis".
enum Spelling {
    /// Replacements for words at the start or in the middle of a name, such as the "St" of "St Louis". An empty
    /// replacement drops the word.
    private static let leadingWords = [
        "st": "saint", "ste": "saint", "sainte": "saint", "sankt": "saint", "sint": "saint",
        "ft": "fort", "mt": "mount", "pt": "port",
        "n": "north", "s": "south", "e": "east", "w": "west", "so": "south", "no": "north",
        "the": "",
    ]
    /// Replacements for the last word of a name, such as the "Hts" of "Shaker Hts". "Cedex" follows the city in French
    /// business addresses.
    private static let lastWords = [
        "hts": "heights", "spgs": "springs", "bch": "beach", "twp": "", "township": "", "cedex": "",
    ]
    /// Letters that Unicode does not decompose into a plain letter and an accent. "æ" and "œ" give one letter because
    /// the "e" of "ae" and "oe" is dropped from every word anyway: see `spellsUmlaut`.
    private static let specialLetters = [
        "ß": "ss", "æ": "a", "œ": "o", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i",
    ]

    /// Only this many Unicode scalars of a text are read.
    private static let mostScalars = 200
    private static let wordSeparator = UInt8(ascii: " ")

    /// Unicode's blocks from Basic Latin to Latin Extended-B.
    private static let commonLatin: Range<UInt32> = 0..<0x250
    private static let latinExtendedAdditional: Range<UInt32> = 0x1E00..<0x1F00
    private static let combiningAccents: Range<UInt32> = 0x300..<0x370
    /// A cache of ``fold(_:)``, since Foundation is too slow to run on every letter of every town's name. Every value
    /// in the range is a valid scalar, so the fallback to a space is never used.
    private static let foldedCommonLatin: [[UInt8]] = commonLatin.map { fold(UnicodeScalar($0) ?? " ") }

    /// The name's key. Case, accents, punctuation, spaces and abbreviations make no difference to it.
    static func key(_ name: some StringProtocol) -> String {
        let words = words(in: name)
        guard let last = words.last else { return "" }
        // A name of one word is never taken for an abbreviation.
        guard words.count > 1 else { return last }

        // The "N" of "N.Y." does not mean north.
        let isInitials = words.allSatisfy { $0.utf8.count == 1 }
        if isInitials { return words.joined() }

        let leading = words.dropLast().map { leadingWords[$0] ?? $0 }
        return leading.joined() + (lastWords[last] ?? last)
    }

    /// The text's words, in lower case and without accents. Any "e" after "a", "o" or "u" is dropped, so "Avenue" gives
    /// "avenu".
    static func words(in text: some StringProtocol) -> [String] {
        var words: [String] = []
        var word: [UInt8] = []
        for scalar in text.unicodeScalars.prefix(mostScalars) where !combiningAccents.contains(scalar.value) {
            let folded = commonLatin.contains(scalar.value) ? foldedCommonLatin[Int(scalar.value)] : fold(scalar)
            for byte in folded {
                if byte == wordSeparator {
                    if !word.isEmpty { words.append(String(decoding: word, as: UTF8.self)) }
                    word.removeAll(keepingCapacity: true)
                } else if !spellsUmlaut(byte, after: word.last) {
                    word.append(byte)
                }
            }
        }
        if !word.isEmpty { words.append(String(decoding: word, as: UTF8.self)) }
        return words
    }

    /// Whether a letter is an "e" after "a", "o" or "u". German writes "ü" as "ue" when it has no accents, so dropping
    /// the "e" makes Muenchen match München. It is dropped in every language, which does no harm, since the towns'
    /// names and the names that are searched for both lose it.
    private static func spellsUmlaut(_ letter: UInt8, after previous: UInt8?) -> Bool {
        guard letter == UInt8(ascii: "e") else { return false }
        return previous == UInt8(ascii: "a") || previous == UInt8(ascii: "o") || previous == UInt8(ascii: "u")
    }

    /// A character as UTF-8 in lower case, without its accent if it is Latin. An apostrophe gives nothing, and other
    /// punctuation gives the word separator.
    private static func fold(_ scalar: UnicodeScalar) -> [UInt8] {
        let isApostrophe = "'’‘ʻ`".unicodeScalars.contains(scalar)
        if isApostrophe { return [] }

        let isLetterOrDigit = scalar.properties.isAlphabetic || scalar.properties.numericType != nil
        guard isLetterOrDigit else { return [wordSeparator] }

        let lowercase = scalar.properties.lowercaseMapping
        let isLatin = commonLatin.contains(scalar.value) || latinExtendedAdditional.contains(scalar.value)
        guard isLatin else { return Array(lowercase.utf8) }

        let decomposed = specialLetters[lowercase] ?? lowercase.decomposedStringWithCanonicalMapping
        // Decomposing puts the accent in a separate character, which is not ASCII and so is dropped.
        return decomposed.utf8.filter(Unicode.ASCII.isASCII)
    }
}
