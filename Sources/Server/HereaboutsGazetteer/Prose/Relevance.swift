import Foundation

/// Judges from the words round a mention whether the post is about that place.
///
/// A score is the logarithm of the odds that it is, as against the post being about no place that it names. So 0 is an
/// even chance, and each further 1 multiplies the odds by 2.7. The weights below are added up. They were set by
/// judgement, and checked on the benchmark's posts.
struct Relevance {
    // Nobody gives an exact spot without reason, whereas names and whole streets often come up in passing.
    private static let spotWeight = 2.2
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

    let gazetteer: Gazetteer
    let language: Language

    /// - Parameters:
    ///   - sentenceNumber: 0 for the title, and 1 for the first sentence of the text.
    ///   - earlierEnd: The index after the mention before this one in the sentence, whose words say nothing of this one.
    func score(of mention: Mention, in sentence: Sentence, sentenceNumber: Int, earlierEnd: Int?) -> Double {
        var before = sentence.clause(before: mention.range.lowerBound, atMost: Self.wordsBefore)
        if let earlierEnd, before.indices.contains(earlierEnd) { before = before[earlierEnd...] }
        let after = sentence.clause(from: mention.range.upperBound, atMost: Self.wordsAfter)

        let hasPreposition = before.suffix(2).contains { language.prepositions.contains($0.text) }
        let isPassing = language.cues.passingBefore.occurs(in: before) || language.cues.passingAfter.occurs(in: after)
        let signs: [(isPresent: Bool, weight: Double)] = [
            (hasPreposition, Self.prepositionWeight),
            (language.cues.event.occurs(in: sentence.words), Self.eventWeight),
            (sentenceNumber == 0, Self.titleWeight),
            (isPassing, Self.passingWeight),
            (sentenceNumber > 0 && isCredit(sentence), Self.creditWeight),
            (isInOtherTown(mention, in: sentence), Self.otherTownWeight),
        ]

        let lateness = Self.latenessWeight * log2(max(Double(sentenceNumber) / Self.leadSentenceCount, 1))
        return Self.weight(of: mention.form) + lateness + signs.filter(\.isPresent).map(\.weight).reduce(0, +)
    }

    /// What is added to the score of a place that so many other likely ones come before.
    static func weight(ofEarlierPlaces count: Int) -> Double {
        earlierPlaceWeight * Double(min(count, mostEarlierPlaces))
    }

    /// What is added to every score of a post, given its first sentence. A dateline from another town, as in
    /// "BOSTON — ", means that its streets are that town's.
    func weight(ofDatelineIn sentence: Sentence) -> Double {
        guard let dateline = Self.dateline(of: sentence), gazetteer.isOtherTown(dateline) else { return 0 }
        return Self.otherTownWeight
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
        case .spot: spotWeight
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
        // "By Monday the road was open" goes on as a sentence, and "By Ann Lee" and "Photo: the road" do not.
        let rest = sentence.words.dropFirst()
        let isLabel = rest.prefix(3).contains { $0.gap == .pause }
        let smallWordCount = rest.count { !$0.isCapitalized && !language.commonWords.contains($0.text) }
        return isLabel || smallWordCount <= 1
    }

    /// Whether "in Boston" or ", Boston" follows the mention.
    private func isInOtherTown(_ mention: Mention, in sentence: Sentence) -> Bool {
        let after = sentence.words[mention.range.upperBound...]
        guard let next = after.first else { return false }

        let isAfterPreposition = language.townPrepositions.contains(next.text)
        guard isAfterPreposition || next.gap == .pause else { return false }
        return WorldTowns.name(beginning: isAfterPreposition ? after.dropFirst() : after).map(gazetteer.isOtherTown)
            == true
    }
}
