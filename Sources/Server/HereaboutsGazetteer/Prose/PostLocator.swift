import Foundation
import HereaboutsGeo
import HereaboutsText

/// Finds the places that a post names, and ranks them by whether the post is about them.
///
/// 1. ``MentionFinder`` finds the places in each sentence.
/// 2. ``Relevance`` scores each mention by the words round it.
/// 3. The mentions of one ``Spot`` are put together, and the spots compete: a confidence is a spot's share of the odds.
package struct PostLocator: Sendable {
    private static let mostSuggestions = 5
    /// A less likely place is not worth an editor's glance.
    private static let leastConfidence = 0.02
    /// Anything after this is not read. It is some 10,000 words.
    private static let mostBytes = 64_000
    /// Nor are more mentions than this, which only a list of addresses has.
    private static let mostMentions = 200
    /// So many of the towns and neighbourhoods that a post names help to choose between streets of one name.
    private static let mostLocalities = 2
    /// A quote has at most this many characters on each side of the words, even if its sentence has more.
    private static let longestContext = 400
    private static let learnedConfidence = 0.98
    /// The other readings of a mention that are offered too, as when two streets cross twice.
    private static let mostReadings = 3

    private let gazetteer: Gazetteer
    private let learned: [String: Reading]
    private let boilerplate: Boilerplate

    package init(
        gazetteer: Gazetteer, learnedNames: [LearnedName] = [], boilerplate: Boilerplate = Boilerplate(texts: [])
    ) {
        self.gazetteer = gazetteer
        self.boilerplate = boilerplate

        let readings = learnedNames.map { learned in
            let match = PlaceMatch(
                name: learned.name, kind: .learned, circle: learned.area.bounds, outline: learned.area.polygons,
                confidence: Self.learnedConfidence)
            return (PlaceName(learned.name).key, Reading(match))
        }
        learned = Dictionary(readings) { _, later in later }
    }

    /// The places that a post may be about, the likeliest first.
    ///
    /// - Parameter text: Plain text, with one paragraph on each line.
    package func locate(title: String, text: String) throws -> [PlaceSuggestion] {
        let spots = Spot.all(of: try scoredMentions(title: title, text: text))
        // The 1 stands for the post being about none of them.
        let totalOdds = 1 + spots.reduce(0) { sum, spot in sum + spot.odds * spot.lead.mention.fit }

        let readings = spots.flatMap { spot in
            spot.lead.mention.readings.prefix(Self.mostReadings).map { reading in
                (reading: reading.scaled(by: spot.odds / totalOdds), source: spot.lead)
            }
        }
        let likely = readings.filter { $0.reading.match.confidence >= Self.leastConfidence }
        let best = likely.sorted { $0.reading.match.confidence > $1.reading.match.confidence }.prefix(
            Self.mostSuggestions)
        return try best.map { try suggestion(of: $0.reading, from: $0.source) }
    }

    private func scoredMentions(title: String, text: String) throws -> [ScoredMention] {
        let titles = Sentence.split(Self.shortened(title))
        let body = Sentence.split(Self.shortened(text)).filter { !boilerplate.contains($0) }
        let language = Language.detect(in: (titles + body).flatMap(\.words))
        let relevance = Relevance(gazetteer: gazetteer, language: language)
        // A byline may come before the dateline.
        let datelineWeight = body.prefix(2).map(relevance.weight).min() ?? 0

        let numbered = titles.map { (number: 0, sentence: $0) } + zip(1..., body).map { (number: $0, sentence: $1) }
        var scored: [ScoredMention] = []
        var localities: [GeoCircle] = []
        for (number, sentence) in numbered where scored.count < Self.mostMentions {
            let finder = MentionFinder(gazetteer: gazetteer, learned: learned, language: language, sentence: sentence)
            let dateline = number > 0 ? Relevance.dateline(of: sentence) : nil

            Self.countReferences(in: sentence, language: language, to: &scored)

            var earlierEnd: Int?
            for mention in try finder.mentions() {
                let isDateline = dateline?.indices.overlaps(mention.range) == true
                if mention.best.match.kind == .locality {
                    localities.append(mention.best.match.circle)
                    continue
                }
                if isDateline { continue }

                let isPassing = relevance.isPassing(mention, in: sentence, earlierEnd: earlierEnd)
                let score = relevance.score(of: mention, in: sentence, sentenceNumber: number, isPassing: isPassing)
                scored.append(
                    ScoredMention(
                        mention: mention, sentence: sentence, sentenceNumber: number, isPassing: isPassing,
                        wordsScore: score + datelineWeight))
                earlierEnd = mention.range.upperBound
            }
        }

        // A post names its own neighbourhood early, and others later.
        let earlyLocalities = Array(localities.prefix(Self.mostLocalities))
        for index in scored.indices {
            scored[index].mention.preferReadings(near: earlyLocalities)
        }
        return scored
    }

    /// Credits each "the park" in a sentence to the park that the post named last, and so on for other kinds of place.
    private static func countReferences(in sentence: Sentence, language: Language, to scored: inout [ScoredMention]) {
        for (article, noun) in zip(sentence.words, sentence.words.dropFirst()) {
            let mayBeCommonNoun = !noun.isCapitalized || language.capitalizesNouns
            guard language.articles.contains(article.text), mayBeCommonNoun else { continue }
            let kind = noun.stem
            guard Vocabulary.placeKinds.contains(kind) else { continue }

            let index = scored.lastIndex { $0.mention.best.match.kind == .place && $0.lastWord.stem.hasSuffix(kind) }
            if let index { scored[index].laterReferenceCount += 1 }
        }
    }

    // MARK: Text

    private func suggestion(of reading: Reading, from source: ScoredMention) throws -> PlaceSuggestion {
        let sentence = source.sentence
        let start = sentence.words[source.mention.range.lowerBound].range.lowerBound
        let end = sentence.words[source.mention.range.upperBound - 1].range.upperBound
        let scalars = sentence.paragraph.unicodeScalars

        let before = String(scalars[sentence.range.lowerBound..<start].suffix(Self.longestContext))
        let after = String(scalars[end..<sentence.range.upperBound].prefix(Self.longestContext))
        return PlaceSuggestion(
            match: try gazetteer.match(for: reading),
            textBefore: String(before.drop(while: \.isWhitespace)),
            words: String(scalars[start..<end]),
            textAfter: String(after.dropLast(after.reversed().prefix(while: \.isWhitespace).count)),
            isUnambiguous: source.mention.form == .clearName && source.mention.readings.count == 1)
    }

    private static func shortened(_ text: String) -> String {
        String(decoding: text.utf8.prefix(mostBytes), as: UTF8.self)
    }
}
