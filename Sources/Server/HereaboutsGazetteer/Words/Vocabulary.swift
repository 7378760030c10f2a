/// The words of names in every ``Language`` together. A map's names are indexed by these, so that one index serves
/// posts in any language.
enum Vocabulary {
    /// What is left of a word without its ending has at least this many letters.
    private static let shortestStem = 3

    static let letters = merged(Language.all.map(\.letters))
    static let ordinals = merged(Language.all.map(\.ordinals))
    static let tens = merged(Language.all.map(\.tens))
    static let ordinalEndings = Set(Language.all.flatMap(\.ordinalEndings))

    /// Each of these maps a spelling to the full one.
    static let streetTypes = fullSpellings(Language.all.flatMap(\.streetTypes))
    static let directions = fullSpellings(Language.all.flatMap(\.directions))
    static let synonyms = fullSpellings(Language.all.flatMap(\.synonyms))

    /// Every spelling of each kind of street, by the full one.
    static let streetTypeSpellings = Dictionary(grouping: streetTypes.keys) { streetTypes[$0] ?? $0 }
    static let joinedStreetTypes = Language.all.flatMap(\.joinedStreetTypes)
    static let joinedPlaceKinds = Language.all.flatMap(\.joinedPlaceKinds).map(stem)
    /// As stems.
    static let placeKinds = Set(Language.all.flatMap(\.placeKinds).map { stem(synonyms[$0] ?? $0) })
    static let nameFillers = Set(Language.all.flatMap(\.nameFillers))
    static let nameSuffixes = Set(Language.all.flatMap(\.nameSuffixes))
    static let commonWords = Set(Language.all.flatMap(\.commonWords))
    static let abbreviations = Set(Language.all.flatMap(\.abbreviations))
    static let wordsBeforeOrdinals = Set(Language.all.flatMap(\.wordsBeforeOrdinals))
    /// The articles of languages that put a house number first, as in "the 300 block".
    static let articlesBeforeNumbers = Set(Language.all.filter(\.numberComesFirst).flatMap(\.articles))
    static let unitWords = Set(Language.all.flatMap(\.unitWords))
    static let blockWords = Set(Language.all.flatMap(\.blockWords))
    static let cornerWords = Set(Language.all.flatMap(\.cornerWords))

    private static let endings = Language.all.flatMap(\.endings).sorted { $0.count > $1.count }

    /// A word without the ending that grammar may have given it, so that "Alten" and "Alter" are alike.
    static func stem(_ word: String) -> String {
        let ending = endings.first { word.utf8.count >= $0.utf8.count + shortestStem && word.endsWithBytes(of: $0) }
        guard let ending else { return word }
        return String(decoding: word.utf8.dropLast(ending.utf8.count), as: UTF8.self)
    }

    /// Whether a word is short for another, so that a full stop after it need not end a sentence.
    static func isAbbreviation(_ word: String) -> Bool {
        if abbreviations.contains(word) { return true }
        if let full = streetTypes[word] ?? synonyms[word] { return full.utf8.count > word.utf8.count + 1 }
        return joinedStreetTypes.contains { streetTypes[$0] != $0 && word.endsWithBytes(of: $0) }
    }

    private static func fullSpellings(_ groups: [[String]]) -> [String: String] {
        let pairs = groups.flatMap { spellings in spellings.map { ($0, spellings[0]) } }
        return Dictionary(pairs) { first, _ in first }
    }

    private static func merged<Value>(_ dictionaries: [[String: Value]]) -> [String: Value] {
        dictionaries.reduce(into: [:]) { all, next in all.merge(next) { first, _ in first } }
    }
}

extension String {
    /// Like `hasSuffix`, but much quicker, since it does not look for the boundaries of characters.
    func endsWithBytes(of suffix: String) -> Bool {
        utf8.reversed().starts(with: suffix.utf8.reversed())
    }
}
