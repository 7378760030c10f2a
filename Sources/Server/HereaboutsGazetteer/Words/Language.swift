import Foundation
import HereaboutsLanguages

/// The words by which places are named in one language. Each language is a file in `HereaboutsLanguages`.
///
/// Words are in lower case, with `letters` applied and no other accents. In a list of spellings, the full one is first.
struct Language: Decodable, Sendable {
    /// Phrases that show whether a post is about a place that it names.
    struct Cues: Decodable, Sendable {
        /// These begin a line that is no part of the story, such as a byline or a photo's credit.
        var credit: Phrases
        /// Before a place, these show that it is named in passing: as someone's office, a detour or a comparison.
        var passingBefore: Phrases
        /// These do so too, unless an event follows them: "who lives by the park", but not "who was shot in the park".
        var weakPassingBefore: Phrases
        /// After a place, these show that it is named in passing.
        var passingAfter: Phrases
        /// These show that something happens where the sentence says.
        var event: Phrases
        /// These come before a person's name.
        var title: Phrases
    }

    /// English comes first. The files are built into the program, and every test of this module reads them.
    static let all: [Language] = {
        let json = Data(String(cString: hereabouts_languages_json()).utf8)
        do {
            return try JSONDecoder().decode([Language].self, from: json)
        } catch {
            preconditionFailure("A built-in language file is invalid: \(error)")
        }
    }()

    /// How letters are written without their accents, where that is more than dropping the accent.
    var letters: [String: String]
    /// The spellings of each kind of street, such as "avenue", "ave" and "av".
    var streetTypes: [[String]]
    /// The spellings that may be joined to a street's name, as in "Parkstr."
    var joinedStreetTypes: [String]
    var directions: [[String]]
    /// Other words that have several spellings.
    var synonyms: [[String]]
    /// The numbers that "first" and the like stand for.
    var ordinals: [String: Int]
    /// The first halves of ordinals such as "twenty-first".
    var tens: [String: Int]
    /// What follows the digits of an ordinal.
    var ordinalEndings: Set<String>
    /// After one of these, a number with a full stop is an ordinal, as in "am 3. Mai".
    var wordsBeforeOrdinals: Set<String>
    /// Months, measures and the like. A number beside one is no house number.
    var countingWords: Set<String>
    /// What grammar adds to a word of a name, the longest first.
    var endings: [String]
    /// A full stop after one of these does not end a sentence.
    var abbreviations: Set<String>
    /// The most frequent words, which show that a post is in this language.
    var commonWords: Set<String>
    var articles: Set<String>
    /// Words in the name of a place that people leave out or add.
    var nameFillers: Set<String>
    /// Words that follow a surname, in full.
    var nameSuffixes: Set<String>
    /// Words that say what kind of place a name is of.
    var placeKinds: [String]
    /// Those that may end a longer word, as in "Stadtpark".
    var joinedPlaceKinds: [String]
    /// Words for a part of a building.
    var unitWords: Set<String>
    var blockWords: Set<String>

    /// Patterns for the names of matches.
    var blockName: String
    var addressName: String
    var stretchName: String

    /// Whether a house number stands before its street.
    var numberComesFirst: Bool
    /// If so, a capital letter is no sign of a name.
    var capitalizesNouns: Bool
    /// One of these alone between two streets makes a corner.
    var cornerWords: Set<String>
    /// These make a corner of two streets that are further apart in a sentence.
    var crossingWords: Phrases
    /// These come before the two streets that bound a stretch of a third.
    var betweenWords: Set<String>
    /// Words that say where something is.
    var prepositions: Set<String>
    /// These join a person to their street, as in "Ann Lee of Elm Street".
    var homePrepositions: Set<String>
    /// Those that come before a town.
    var townPrepositions: Set<String>
    var cues: Cues

    /// The language that has the most common words among these.
    static func detect(in words: some Collection<Word>) -> Language {
        best { language in words.count { language.commonWords.contains($0.text) } }
    }

    /// The language that has a kind of street. Nil if none has.
    static func having(streetType: String?) -> Language? {
        all.first { $0.has(streetType: streetType) }
    }

    /// The language that has the most of these kinds of street.
    static func detect(inStreetTypes types: [String]) -> Language {
        let countsByType = Dictionary(grouping: types, by: \.self).mapValues(\.count)
        return best { language in
            countsByType.filter { language.has(streetType: $0.key) }.values.reduce(0, +)
        }
    }

    private func has(streetType: String?) -> Bool {
        streetTypes.contains { $0.first == streetType }
    }

    /// Of languages with equal scores, the first wins.
    private static func best(by score: (Language) -> Int) -> Language {
        let scores = all.map(score)
        let index = scores.indices.max { scores[$0] < scores[$1] } ?? 0
        return all[index]
    }
}

/// A list of phrases, each of one word or more.
struct Phrases: Decodable, Sendable {
    private let phrasesByFirstWord: [String: [[String]]]

    init(from decoder: any Decoder) throws {
        let phrases = try [String](from: decoder).map { $0.split(separator: " ").map(String.init) }
        phrasesByFirstWord = Dictionary(grouping: phrases) { $0[0] }
    }

    func begins(_ words: ArraySlice<Word>) -> Bool {
        guard let first = words.first, let phrases = phrasesByFirstWord[first.text] else { return false }
        return phrases.contains { phrase in words.starts(with: phrase) { $0.text == $1 } }
    }

    func occurs(in words: ArraySlice<Word>) -> Bool {
        words.indices.contains { begins(words[$0...]) }
    }
}
