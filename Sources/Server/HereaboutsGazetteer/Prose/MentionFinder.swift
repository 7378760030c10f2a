/// Finds the places that one sentence names. `MentionFinder+Streets.swift` finds those on streets.
struct MentionFinder {
    /// The longest name that is looked for has this many words.
    private static let mostNameWords = 9
    /// A word of this many letters that ends in "kirche" or the like is a name by itself.
    private static let shortestCompoundName = 8

    let gazetteer: Gazetteer
    /// By the key of the name.
    let learned: [String: Finding]
    let language: Language
    let sentence: Sentence

    var words: ArraySlice<Word> { sentence.words }

    /// In the order of the sentence. No two overlap.
    func mentions() throws -> [Mention] {
        let names = nameMentions()
        // "Main Street Station" names no street.
        let streets = streetNames().filter { street in
            !names.contains { $0.range.overlaps(street.range) && $0.range.count > street.range.count }
        }
        let onStreets = try mentions(on: streets)

        // An editor's word is preferred to the map's, and a street to a shop that is named after it.
        let keptNames = names.filter { name in
            name.best.match.kind == .learned || !onStreets.contains { $0.range.overlaps(name.range) }
        }
        let keptStreets = onStreets.filter { street in !keptNames.contains { $0.range.overlaps(street.range) } }
        return (keptNames + keptStreets).sorted { $0.range.lowerBound < $1.range.lowerBound }
    }

    // MARK: Named places

    private func nameMentions() -> [Mention] {
        var mentions: [Mention] = []
        var start = words.startIndex
        while start < words.endIndex {
            let mention = mayBeginName(words[start]) ? longestName(from: start) : nil
            mentions += mention.map { [$0] } ?? []
            start = mention?.range.upperBound ?? start + 1
        }
        return mentions
    }

    private func mayBeginName(_ word: Word) -> Bool {
        if Vocabulary.nameFillers.contains(word.text) { return false }
        return word.isCapitalized || word.startsWithDigit || !learned.isEmpty
    }

    private func longestName(from start: Int) -> Mention? {
        var keys: [(key: String, end: Int)] = []
        var key = ""
        for index in start..<min(start + Self.mostNameWords, words.endIndex) {
            let word = words[index]
            if index > start, word.gap >= .pause { break }
            if Vocabulary.nameFillers.contains(word.text) { continue }
            key += word.stem
            keys.append((key, index + 1))
        }

        for (key, end) in keys.reversed() {
            if let finding = learned[key] { return Mention(start..<end, .clearName, readings: [finding]) }

            let candidates = gazetteer.places.candidates(forKey: key)
            guard !candidates.isEmpty, let form = form(ofNameAt: start..<end, candidates: candidates) else { continue }
            // A neighbourhood's name means the neighbourhood, though a station or a pub may have it too.
            let localities = candidates.filter(\.place.isLocality)
            return Mention(start..<end, form, readings: (localities.isEmpty ? candidates : localities).findings)
        }
        return nil
    }

    /// Nil if the words are not used as the name of a place here.
    private func form(ofNameAt range: Range<Int>, candidates: [PlaceCandidate]) -> Mention.Form? {
        let nameWords = words[range]
        let name = PlaceName(nameWords)
        guard nameWords.first?.isCapitalized == true || name.stems.count > 1, !followsTitle(range.lowerBound) else {
            return nil
        }
        // Only a word for the kind of place may have a small letter, as in "Clark park", unless the name is long.
        let ownWords = nameWords.filter {
            !Vocabulary.placeKinds.contains($0.stem) && !Vocabulary.commonWords.contains($0.text)
        }
        let isLongFullName =
            name.stems.count > 2 && nameWords.first?.isCapitalized == true && candidates.contains(where: \.isFullName)
        guard isLongFullName || ownWords.allSatisfy({ $0.isCapitalized || $0.startsWithDigit }) else { return nil }

        let isLandmark = candidates.contains(where: \.place.isLandmark)
        // A compound that several places have for a name, such as "Turnhalle", is an ordinary noun.
        let isCompound =
            language.capitalizesNouns && name.key.utf8.count >= Self.shortestCompoundName
            && candidates.findings.weighed.count == 1
        let saysWhatItIs = name.namesKind && !name.isGeneric && (name.stems.count > 1 || isCompound)
        if saysWhatItIs { return .clearName }

        let isWholeName = language.capitalizesNouns || !isPartOfLongerName(range)
        guard isWholeName, !sentence.capitalizesEveryWord, nameWords.allSatisfy(Self.isWrittenAsName) else {
            return nil
        }
        if name.stems.count > 1, candidates.contains(where: \.isFullName) {
            return isLandmark || followsPreposition(range.lowerBound) ? .clearName : .doubtfulName
        }

        // One word, or part of a name, is a place only where a sentence puts a place.
        let followsArticle = word(before: range.lowerBound).map { language.articles.contains($0.text) } == true
        let isPlaced = followsPreposition(range.lowerBound) || (followsArticle && isLandmark)
        let mayBeAnyNoun = language.capitalizesNouns && !isLandmark
        return isPlaced && !mayBeAnyNoun ? .doubtfulName : nil
    }

    private static func isWrittenAsName(_ word: Word) -> Bool {
        word.isCapitalized || word.startsWithDigit || Vocabulary.commonWords.contains(word.text) || word.text == "&"
    }

    // MARK: The words round a name

    /// Nil at the start of a clause.
    func word(before index: Int) -> Word? {
        sentence.clause(before: index, atMost: 1).first
    }

    /// Whether "at" or the like comes before a word, perhaps with an article between.
    func followsPreposition(_ index: Int) -> Bool {
        let before = sentence.clause(before: index, atMost: 2).last { !language.articles.contains($0.text) }
        return before.map { language.prepositions.contains($0.text) } == true
    }

    /// Whether "Mayor" or the like comes before a word, which makes it a person's name.
    func followsTitle(_ index: Int) -> Bool {
        sentence.clause(before: index, atMost: 1).contains { $0.isCapitalized }
            && language.cues.title.begins(words[(index - 1)..<index])
    }

    /// Whether a capitalised word touches the words, as in "Denzel Washington" or "Washington Post".
    func isPartOfLongerName(_ range: Range<Int>) -> Bool {
        let neighbors =
            sentence.clause(before: range.lowerBound, atMost: 1) + sentence.clause(from: range.upperBound, atMost: 1)
        return neighbors.contains {
            $0.isCapitalized && !language.commonWords.contains($0.text) && !language.prepositions.contains($0.text)
        }
    }
}
