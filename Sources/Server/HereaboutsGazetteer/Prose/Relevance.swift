import Foundation

/// Judges from the words round a mention whether the post is about that place.
///
/// A score is the logarithm of the odds that it is, as against the post being about no place that it names. So 0 is an
/// even chance, and each further 1 multiplies the odds by 2.7. The weights below are added up. They were set by
/// judgement, and checked on the benchmark's posts.
struct Relevance {
    // Nobody gives an exact spot without reason, whereas names and whole streets often come up in passing.
    private static let exactWeight = 2.2
    private static let clearNameWeight = 1.6
    private static let streetWeight = 1.3
    private static let doubtfulNameWeight = -0.3

    private static let prepositionWeight = 0.6
    private static let eventWeight = 0.5
    private static let titleWeight = 0.7
    /// News puts what matters in its first few sentences. After those, this is added each time that the sentence's
    /// number doubles.
    private static let latenessWeight = -0.8
    private static let leadSentenceCount = 3.0
    /// This is for each different place that was named earlier, up to `mostEarlierPlaces`.
    private static let earlierPlaceWeight = -1.1
    private static let mostEarlierPlaces = 3

    private static let passingWeight = -3.2
    private static let creditWeight = -7.0
    private static let otherTownWeight = -5.0

    /// How many words before and after a mention are searched for signs that it is named in passing.
    private static let wordsBefore = 7
    private static let wordsAfter = 4
    /// A line such as a byline or a credit is no longer than this.
    private static let longestCreditWords = 20
    /// A label such as "Mehr zum Thema:" is no longer than this.
    private static let longestLabelWords = 3

    let gazetteer: Gazetteer
    let language: Language

    /// Whether the words beside a mention show that it is someone's office, a detour, a comparison or the like.
    ///
    /// - Parameter earlierEnd: The index after the sentence's previous mention, whose words say nothing of this one.
    func isPassing(_ mention: Mention, in sentence: Sentence, earlierEnd: Int?) -> Bool {
        var before = sentence.clause(before: mention.range.lowerBound, atMost: Self.wordsBefore)
        if let earlierEnd, before.indices.contains(earlierEnd) { before = before[earlierEnd...] }
        let after = sentence.clause(from: mention.range.upperBound, atMost: Self.wordsAfter)

        if mention.form == .street, isPersonsHome(before) { return true }
        let cues = language.cues
        if cues.passingBefore.occurs(in: before) || cues.passingAfter.occurs(in: after) { return true }
        return cues.weakPassingBefore.occurs(in: before) && !cues.event.occurs(in: before)
    }

    /// Whether some words end as "Ann Lee of" does.
    private func isPersonsHome(_ words: ArraySlice<Word>) -> Bool {
        guard let last = words.last, language.homePrepositions.contains(last.text) else { return false }
        let name = words.dropLast().suffix(2)
        return name.count == 2 && name.allSatisfy(\.isCapitalized)
    }

    /// - Parameter sentenceNumber: 0 for the title, and 1 for the first sentence of the text.
    func score(of mention: Mention, in sentence: Sentence, sentenceNumber: Int, isPassing: Bool) -> Double {
        // An article may stand between the preposition and the place.
        let before = sentence.clause(before: mention.range.lowerBound, atMost: 2)
        let hasPreposition = before.contains { language.prepositions.contains($0.text) }
        let signs: [(isPresent: Bool, weight: Double)] = [
            (hasPreposition, Self.prepositionWeight),
            (language.cues.event.occurs(in: sentence.words), Self.eventWeight),
            (sentenceNumber == 0, Self.titleWeight),
            (isPassing, Self.passingWeight),
            (sentenceNumber > 0 && isCredit(sentence), Self.creditWeight),
            (isInOtherTown(mention, in: sentence), Self.otherTownWeight),
        ]

        return Self.weight(of: mention.form) + signs.filter(\.isPresent).map(\.weight).reduce(0, +)
    }

    /// What is added to the score of a mention for how far down the post it is.
    static func weight(ofSentenceNumber number: Int) -> Double {
        latenessWeight * log2(max(Double(number) / leadSentenceCount, 1))
    }

    /// What is added to the score of a place that so many other likely ones come before.
    static func weight(ofEarlierPlaces count: Int) -> Double {
        earlierPlaceWeight * Double(min(count, mostEarlierPlaces))
    }

    /// What is added to every score of a post, given its first sentence. A dateline from another town, as in
    /// "BOSTON — ", means that its streets are that town's.
    func weight(ofDatelineIn sentence: Sentence) -> Double {
        let dateline = Self.dateline(of: sentence) ?? Self.townBeforeDashOrBracket(in: sentence)
        return dateline.map(gazetteer.isOtherTown) == true ? Self.otherTownWeight : 0
    }

    /// A dateline that is not in capitals, as in "Köln (dpa) – ".
    private static func townBeforeDashOrBracket(in sentence: Sentence) -> ArraySlice<Word>? {
        guard sentence.beginsParagraph, let town = WorldTowns.name(beginning: sentence.words), let last = town.last
        else { return nil }
        let sign = sentence.paragraph.unicodeScalars[last.range.upperBound...].first { $0 != " " }
        return sign.map("(–—".unicodeScalars.contains) == true ? town : nil
    }

    /// The words in capitals with which a paragraph begins, if punctuation sets them apart.
    static func dateline(of sentence: Sentence) -> ArraySlice<Word>? {
        let capitals = sentence.words.prefix(while: \.isInCapitals)
        guard sentence.beginsParagraph, !capitals.isEmpty else { return nil }

        if let next = sentence.words[capitals.endIndex...].first { return next.gap == .space ? nil : capitals }
        // A full stop makes the dateline a sentence of its own. A whole paragraph in capitals is a heading.
        return sentence.range.upperBound == sentence.paragraph.endIndex ? nil : capitals
    }

    private static func weight(of form: Mention.Form) -> Double {
        switch form {
        case .exact: exactWeight
        case .clearName: clearNameWeight
        case .street: streetWeight
        case .doubtfulName: doubtfulNameWeight
        }
    }

    /// Whether it is a byline, a photo's credit, a link to another story or the like.
    private func isCredit(_ sentence: Sentence) -> Bool {
        guard sentence.words.count <= Self.longestCreditWords, language.cues.credit.begins(sentence.words) else {
            return false
        }
        // "By Monday, the road was open" goes on as a sentence. "Photo: the road" and "By Ann Lee, reporter" do not.
        let isLabel = sentence.words.prefix(Self.longestLabelWords).contains(where: sentence.hasColon)
        let rest = sentence.words.dropFirst()
        let firstClause = rest.prefix { $0.gap < .pause }
        let isFullName = firstClause.count > 1 && firstClause.allSatisfy(\.isCapitalized)
        let smallWordCount = rest.count { !$0.isCapitalized && !language.commonWords.contains($0.text) }
        return isLabel || isFullName || smallWordCount <= 1
    }

    /// Whether "in Boston" or ", Boston" follows the mention, or its sentence begins with "In Boston".
    private func isInOtherTown(_ mention: Mention, in sentence: Sentence) -> Bool {
        let after = sentence.words[mention.range.upperBound...]
        let towns = [
            townAfterPreposition(in: after), townAfterComma(in: after), townAfterPreposition(in: sentence.words),
        ]
        return towns.contains { $0.map(gazetteer.isOtherTown) == true }
    }

    private func townAfterPreposition(in words: ArraySlice<Word>) -> ArraySlice<Word>? {
        guard let first = words.first, language.townPrepositions.contains(first.text),
            let town = WorldTowns.name(beginning: words.dropFirst())
        else { return nil }
        // "In Lincoln Park" names no town.
        let next = words[town.endIndex...].first
        let nameGoesOn = next.map { $0.gap == .space && $0.isCapitalized && !language.capitalizesNouns } == true
        return nameGoesOn ? nil : town
    }

    /// The town must end its clause, since "at the park, Jackson added" names a person.
    private func townAfterComma(in words: ArraySlice<Word>) -> ArraySlice<Word>? {
        guard words.first?.gap == .pause, let town = WorldTowns.name(beginning: words) else { return nil }
        guard let next = words[town.endIndex...].first else { return town }
        return next.gap > .hyphen || next.isInCapitals ? town : nil
    }
}
