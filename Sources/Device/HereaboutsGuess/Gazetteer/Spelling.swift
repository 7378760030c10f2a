import Foundation

/// Reduces the ways of writing a name to one.
enum Spelling {
    /// Each is spelt out, unless it ends the name.
    private static let abbreviations = [
        "st": "saint", "ste": "saint", "sainte": "saint", "sankt": "saint", "sint": "saint", "ft": "fort",
        "mt": "mount", "pt": "port",
        "n": "north", "s": "south", "e": "east", "w": "west", "so": "south", "no": "north", "the": "",
    ]
    private static let endings = [
        "hts": "heights", "spgs": "springs", "bch": "beach", "twp": "", "township": "", "cedex": "",
    ]
    private static let streetWords = [
        "street": "st", "saint": "st", "avenu": "ave", "av": "ave", "road": "rd", "drive": "dr", "lane": "ln",
        "boulevard": "blvd", "court": "ct",
        "place": "pl", "square": "sq", "north": "n", "south": "s", "east": "e", "west": "w",
    ]
    private static let unitWords: Set = [
        "apt", "apartment", "suite", "ste", "floor", "fl", "unit", "flat", "room", "rm",
    ]
    /// For the Latin letters up to U+024F. Foundation's folding is too slow to run on every name.
    private static let latin: [[UInt8]] = (0..<0x250).map { fold(UnicodeScalar(UInt16($0)) ?? " ") }

    /// Case, accents, punctuation, spaces and abbreviations make no difference to it.
    static func key(_ name: some StringProtocol) -> String {
        let words = words(name)
        guard words.count > 1 else { return words.first ?? "" }
        // Initials, as in "N.Y.", stay as they are.
        guard words.contains(where: { $0.utf8.count > 1 }) else { return words.joined() }
        return words.dropLast().map { abbreviations[$0] ?? $0 }.joined()
            + (endings[words[words.count - 1]] ?? words[words.count - 1])
    }

    /// The same for every flat and office in a building.
    static func building(_ street: String) -> String {
        let lines = street.split { $0 == "," || $0.isNewline }.map { line in
            var (kept, skips) = ([String](), false)
            for word in words(line.prefix { $0 != "#" }) {
                defer { skips = unitWords.contains(word) }
                if !skips, !unitWords.contains(word) {
                    kept.append(word.hasSuffix("strasse") ? String(word.dropLast(4)) : streetWords[word] ?? word)
                }
            }
            return kept
        }
        // A firm's name may come before the street.
        let street = lines.filter { !$0.isEmpty }.prefix(2).first {
            $0.contains { $0.first?.isNumber == true } && $0.contains { $0.count(where: \.isLetter) >= 2 }
        }
        return (street ?? lines.flatMap { $0 }).joined()
    }

    /// FNV-1a, which is quicker than Swift's own and can be carried on from a prefix.
    static func hash(_ bytes: some Sequence<UInt8>, after start: UInt64 = 0xCBF2_9CE4_8422_2325) -> UInt64 {
        bytes.reduce(start) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
    }

    /// The hashes of the keys that are one likely slip of the fingers away.
    static func slips(of key: String) -> [UInt64] {
        let bytes = Array(key.utf8)
        guard (5...24).contains(bytes.count), bytes.allSatisfy({ (97...122).contains($0) }) else { return [] }
        var all: [UInt64] = []
        // The first letter is seldom wrong, and changing it finds other towns.
        for index in 1...bytes.count {
            let start = hash(bytes[..<index])
            let adding = { (letter: UInt8, skipped: Int) in
                hash(bytes[(index + skipped)...], after: hash(CollectionOfOne(letter), after: start))
            }
            for letter in "aeiouyhlnrst".utf8 { all.append(adding(letter, 0)) }
            all.append(adding(bytes[index - 1], 0))
            guard index < bytes.count else { break }
            all.append(hash(bytes[(index + 1)...], after: start))
            for letter in "aeiouy".utf8 { all.append(adding(letter, 1)) }
            if index + 1 < bytes.count {
                all.append(hash(bytes[(index + 2)...], after: hash([bytes[index + 1], bytes[index]], after: start)))
            }
        }
        return all
    }

    private static func words(_ text: some StringProtocol) -> [String] {
        var (words, word) = ([String](), [UInt8]())
        let latin = latin
        for scalar in text.unicodeScalars.prefix(200) {
            let isMark = (0x300..<0x370).contains(scalar.value)
            for byte in scalar.value < 0x250 ? latin[Int(scalar.value)] : isMark ? [] : fold(scalar) {
                if byte == 32 {
                    if !word.isEmpty { words.append(String(decoding: word, as: UTF8.self)) }
                    word.removeAll(keepingCapacity: true)
                } else if byte != 101 || ![97, 111, 117].contains(word.last ?? 0) {
                    // An "e" after "a", "o" or "u" is dropped, as Muenchen is München.
                    word.append(byte)
                }
            }
        }
        return word.isEmpty ? words : words + [String(decoding: word, as: UTF8.self)]
    }

    /// A space stands for whatever parts two words.
    private static func fold(_ scalar: UnicodeScalar) -> [UInt8] {
        guard !"'’‘ʻ`".unicodeScalars.contains(scalar) else { return [] }
        guard scalar.properties.isAlphabetic || scalar.properties.numericType != nil else { return [32] }
        let lower = scalar.properties.lowercaseMapping
        guard scalar.value < 0x250 || (0x1E00..<0x1F00).contains(scalar.value) else { return Array(lower.utf8) }
        let whole = ["ß": "ss", "æ": "a", "œ": "o", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"][lower]
        return (whole ?? lower.decomposedStringWithCanonicalMapping).utf8.filter { $0 < 128 }
    }
}
