/// Finds the places that one sentence names. `MentionFinder+Streets.swift` finds those on streets.
struct MentionFinder {
    /// The longest name that is looked for has this many words.
    private static let mostNameWords = 9
    /// A word of this many letters that ends in "kirche" or the like is a name by itself.
    private static let shortestCompoundName = 8

    let gazetteer: Gazetteer
    /// By the key of the name.
    let learned: [String: Reading]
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

        // A street is preferred to a shop that is named after it. An editor's word is preferred to the map's, unless
        // the sentence says more, as "1200 Main Street" does beside a learned "Main Street".
        let keptNames = names.filter { name in
            let rivals = onStreets.filter { $0.range.overlaps(name.range) }
            guard name.best.match.kind == .learned else { return rivals.isEmpty }
            return rivals.allSatisfy { $0.range.count <= name.range.count }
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
            if let reading = learned[key], isUsed(start..<end, asLearnedName: reading.match.name) {
                return Mention(start..<end, .clearName, readings: [reading])
            }

            let candidates = gazetteer.places.candidates(forKey: key)
            guard !candidates.isEmpty, let form = form(ofNameAt: start..<end, candidates: candidates) else { continue }
            // A neighbourhood's name means the neighbourhood, though a station or a pub may have it too.
            let localities = candidates.filter(\.place.isLocality)
            return Mention(start..<end, form, readings: (localities.isEmpty ? candidates : localities).readings)
        }
        return nil
    }

    /// A learned "the Mill" is not found in "a mill", nor "Washington" in "Mayor Washington" or "Denzel Washington".
    private func isUsed(_ range: Range<Int>, asLearnedName name: String) -> Bool {
        let firstLearnedWord = Word.split(name).first { !Vocabulary.nameFillers.contains($0.text) }
        let lacksCapital = firstLearnedWord?.isCapitalized == true && !words[range.lowerBound].isCapitalized
        guard !lacksCapital, !followsTitle(range.lowerBound) else { return false }

        let capitalsShowNames = !language.capitalizesNouns && !sentence.capitalizesEveryWord
        return range.count > 1 || !capitalsShowNames || !isPartOfLongerName(range)
    }

    /// Nil if the words are not used as the name of a place here.
    private func form(ofNameAt range: Range<Int>, candidates: [PlaceCandidate]) -> Mention.Form? {
        let name = PlaceName(words[range])
        guard hasCapitalsOfName(at: range, name, candidates), !followsTitle(range.lowerBound) else { return nil }
        return saysWhatItIs(name, candidates) ? .clearName : form(ofBareNameAt: range, name, candidates)
    }

    /// Only a word for the kind of place may have a small letter, as in "Clark park", unless the name is long.
    private func hasCapitalsOfName(at range: Range<Int>, _ name: PlaceName, _ candidates: [PlaceCandidate]) -> Bool {
        let beginsWithCapital = words[range.lowerBound].isCapitalized
        guard beginsWithCapital || name.stems.count > 1 else { return false }
        if beginsWithCapital, name.stems.count > 2, candidates.contains(where: \.isFullName) { return true }

        let ownWords = words[range].filter {
            !Vocabulary.placeKinds.contains($0.stem) && !Vocabulary.commonWords.contains($0.text)
        }
        return ownWords.allSatisfy { $0.isCapitalized || $0.startsWithDigit }
    }

    /// "Clark Park" and "Marienkirche" do. "Community Garden" says nothing else, so it does not count.
    private func saysWhatItIs(_ name: PlaceName, _ candidates: [PlaceCandidate]) -> Bool {
        guard name.namesKind, !name.isGeneric else { return false }
        if name.stems.count > 1 { return true }

        // A compound that several places have for a name, such as "Turnhalle", is an ordinary noun.
        let isCompound = language.capitalizesNouns && name.key.utf8.count >= Self.shortestCompoundName
        return isCompound && candidates.readings.weighed.count == 1
    }

    /// For a name that could be anything's, such as "Blue Kettle".
    private func form(ofBareNameAt range: Range<Int>, _ name: PlaceName, _ candidates: [PlaceCandidate])
        -> Mention.Form?
    {
        let isWholeName = language.capitalizesNouns || !isPartOfLongerName(range)
        guard isWholeName, !sentence.capitalizesEveryWord, words[range].allSatisfy(Self.isWrittenAsName) else {
            return nil
        }
        let isLandmark = candidates.contains(where: \.place.isLandmark)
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
