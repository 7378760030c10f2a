/// Reduces a street address to a key that is the same for every flat and office in a building.
///
/// "1 N. Main Street, Suite 200" and "1 North Main St" both give "1nmainst". ``Households`` uses the key to count a
/// building once, however many contacts are in it.
enum BuildingKey {
    /// The short form of each word. Words are looked up as ``Spelling/words(in:)`` gives them. That drops an "e" after
    /// a "u" (so that the German "ue" matches "ü"), which is why "avenue" is listed as "avenu".
    private static let abbreviations = [
        "street": "st", "saint": "st", "avenu": "ave", "av": "ave", "road": "rd", "drive": "dr", "lane": "ln",
        "boulevard": "blvd", "court": "ct", "place": "pl", "square": "sq",
        "north": "n", "south": "s", "east": "e", "west": "w",
    ]
    /// Words that are followed by the number of a part of a building.
    private static let unitWords: Set = [
        "apt", "apartment", "suite", "ste", "floor", "fl", "unit", "flat", "room", "rm",
    ]

    static func of(street: String) -> String {
        let lines = street.split { $0 == "," || $0.isNewline }.map(wordsWithoutUnit)
        // The key comes from the first line that has both a house number and a name. A firm's name may come before the
        // street, so the second line is tried too. If neither will do, all the lines are used.
        let firstTwoLines = lines.filter { !$0.isEmpty }.prefix(2)
        let words = firstTwoLines.first(where: hasNumberAndName) ?? lines.flatMap { $0 }
        return words.joined()
    }

    /// A line's words, abbreviated, without any unit such as "Suite 200". Everything from a "#" on is dropped too, as
    /// in "#4".
    private static func wordsWithoutUnit(in line: Substring) -> [String] {
        var kept: [String] = []
        var followsUnitWord = false
        for word in Spelling.words(in: line.prefix { $0 != "#" }) {
            let isUnitWord = unitWords.contains(word)
            if !isUnitWord, !followsUnitWord { kept.append(abbreviated(word)) }
            followsUnitWord = isUnitWord
        }
        return kept
    }

    private static func abbreviated(_ word: String) -> String {
        // "Hauptstrasse" is also written "Hauptstr."
        if word.hasSuffix("strasse") { return String(word.dropLast("asse".count)) }
        return abbreviations[word] ?? word
    }

    private static func hasNumberAndName(_ words: [String]) -> Bool {
        let hasNumber = words.contains { $0.first?.isNumber == true }
        // A single letter, as in "12b" or "n", is not a name.
        let hasName = words.contains { $0.count(where: \.isLetter) >= 2 }
        return hasNumber && hasName
    }
}
