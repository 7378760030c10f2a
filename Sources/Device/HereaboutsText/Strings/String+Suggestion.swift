// "Did you mean…?" for a mistyped command, option, setting or id.

extension String {
    /// How much of the typed text is compared, since the work grows with its length.
    private static let maxComparedCharacters = 60
    /// A text shorter than this is the start of too many words to count as an abbreviation.
    private static let minAbbreviationCharacters = 3
    /// A word counts as close if the typed text has at most one mistake for every three of its characters. A text of
    /// fewer than three characters is still allowed one mistake.
    private static let charactersPerMistake = 3

    /// A sentence for someone who typed this text in place of one of `words`.
    ///
    /// The sentence names the closest word, or lists all the words if none is close.
    package func suggestion(among words: [String]) -> String {
        if let word = closest(among: words) { return "Did you mean \(word)?" }
        return "The choices are \(words.joined(separator: ", "))."
    }

    /// The word that this text most likely misspells or abbreviates, or nil if no word is close.
    ///
    /// Letter case and leading hyphens are ignored. Of words that are equally close, the first wins.
    package func closest(among words: [String]) -> String? {
        let typed = Self.comparableCharacters(of: prefix(Self.maxComparedCharacters))
        let allowedMistakes = Swift.max(typed.count / Self.charactersPerMistake, 1)
        var closestWord: String?
        var fewestMistakes = Int.max
        for word in words {
            let letters = Self.comparableCharacters(of: word)
            let isAbbreviation = typed.count >= Self.minAbbreviationCharacters && letters.starts(with: typed)
            // An abbreviation, such as "sim" for "simulate", counts as one mistake however much it leaves out.
            let mistakes = isAbbreviation ? 1 : typed.editDistance(to: letters)
            if mistakes <= allowedMistakes, mistakes < fewestMistakes {
                closestWord = word
                fewestMistakes = mistakes
            }
        }
        return closestWord
    }

    private static func comparableCharacters(of text: some StringProtocol) -> [Character] {
        Array(text.lowercased().drop { $0 == "-" })
    }
}
