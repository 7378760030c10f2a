import Foundation
import HereaboutsGeo
import HereaboutsText

/// Finds the places that a post names, and ranks them by whether the post is about them.
///
/// 1. ``MentionFinder`` finds the places in each sentence.
/// 2. ``Relevance`` scores each mention by the words round it.
/// 3. The mentions of one spot are put together, and the spots compete: a confidence is a spot's share of the odds.
package struct PostLocator: Sendable {
    /// A mention, with where it stands and its score.
    private struct ScoredMention {
        let mention: Mention
        let sentence: Sentence
        let score: Double
    }

    /// The mentions of one spot.
    private struct Spot {
        /// The one that names it most exactly.
        var lead: ScoredMention
        var odds: Double
    }

    private static let mostSuggestions = 5
    /// A less likely place is not worth an editor's glance.
    private static let leastConfidence = 0.02
    /// Anything after this is not read. It is some 10,000 words.
    private static let mostBytes = 64_000
    /// Nor are more mentions than this, which only a list of addresses has.
    private static let mostMentions = 200
    /// A further mention of a spot multiplies its odds by this, up to `mostRepeats` times.
    private static let repeatFactor = 1.8
    private static let mostRepeats = 4
    /// A quote has at most this many characters on each side of the words, even if its sentence has more.
    private static let longestContext = 400
    private static let learnedConfidence = 0.98
    /// The other readings of a mention that are offered too, as when two streets cross twice.
    private static let mostReadings = 3

    private let gazetteer: Gazetteer
    private let learned: [String: Finding]
    private let boilerplate: Boilerplate

    package init(
        gazetteer: Gazetteer, learnedNames: [LearnedName] = [], boilerplate: Boilerplate = Boilerplate(texts: [])
    ) {
        self.gazetteer = gazetteer
        self.boilerplate = boilerplate

        let findings = learnedNames.map { learned in
            let match = PlaceMatch(
                name: learned.name, kind: .learned, circle: learned.area.bounds, outline: learned.area.polygons,
                confidence: Self.learnedConfidence)
            return (PlaceName(learned.name).key, Finding(match))
        }
        learned = Dictionary(findings) { _, later in later }
    }

    /// The places that a post may be about, the likeliest first.
    ///
    /// - Parameter text: Plain text, with one paragraph on each line.
    package func locate(title: String, text: String) throws -> [PlaceSuggestion] {
        let spots = Self.spots(of: try scoredMentions(title: title, text: text))
        // The 1 stands for the post being about none of them.
        let totalOdds = 1 + spots.reduce(0) { sum, spot in sum + spot.odds * spot.lead.mention.fit }

        let readings = spots.flatMap { spot in
            spot.lead.mention.findings.prefix(Self.mostReadings).map { finding in
                (finding: finding.scaled(by: spot.odds / totalOdds), source: spot.lead)
            }
        }
        let likely = readings.filter { $0.finding.match.confidence >= Self.leastConfidence }
        let best = likely.sorted { $0.finding.match.confidence > $1.finding.match.confidence }.prefix(
            Self.mostSuggestions)
        return try best.map { try suggestion(of: $0.finding, from: $0.source) }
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
        for (number, sentence) in numbered where scored.count < Self.mostMentions {
            let finder = MentionFinder(gazetteer: gazetteer, learned: learned, language: language, sentence: sentence)
            let dateline = number > 0 ? Relevance.dateline(of: sentence) : nil

            var earlierEnd: Int?
            for mention in try finder.mentions() {
                let isDateline = dateline?.indices.overlaps(mention.range) == true
                guard mention.best.match.kind != .locality, !isDateline else { continue }

                let score = relevance.score(of: mention, in: sentence, sentenceNumber: number, earlierEnd: earlierEnd)
                scored.append(ScoredMention(mention: mention, sentence: sentence, score: score + datelineWeight))
                earlierEnd = mention.range.upperBound
            }
        }
        return scored
    }

    // MARK: From mentions to spots

    /// In the order in which the post first names them.
    private static func spots(of mentions: [ScoredMention]) -> [Spot] {
        var groups: [[ScoredMention]] = []
        for scored in mentions {
            if let index = groups.firstIndex(where: { isSameSpot(lead(of: $0).mention, scored.mention) }) {
                groups[index].append(scored)
            } else {
                groups.append([scored])
            }
        }

        var earlierCount = 0
        return groups.map { group in
            let bestScore = group.map(\.score).max() ?? 0
            let repeatCount = min(max(group.count { $0.score > 0 } - 1, 0), mostRepeats)
            let odds =
                exp(bestScore + Relevance.weight(ofEarlierPlaces: earlierCount))
                * pow(repeatFactor, Double(repeatCount))

            let spot = Spot(lead: lead(of: group), odds: odds)
            if odds * spot.lead.mention.best.match.confidence > 1 { earlierCount += 1 }
            return spot
        }
    }

    /// A street is the same spot as an address or a corner on it, and a park as anything at its edge.
    private static func isSameSpot(_ one: Mention, _ other: Mention) -> Bool {
        if one.best.isAtSameSpot(as: other.best) { return true }
        return holds(one.best.match, other.best.match) || holds(other.best.match, one.best.match)
    }

    private static func holds(_ outer: PlaceMatch, _ inner: PlaceMatch) -> Bool {
        if outer.kind == .street { return inner.kind != .street && inner.name.contains(outer.name) }
        return outer.kind == .place && outer.circle.edgeDistance(from: inner.circle.center) <= 0
            && outer.circle.radiusMeters > inner.circle.radiusMeters
    }

    /// The mention that is both likely to be read rightly and not made in passing. A smaller place is preferred.
    private static func lead(of group: [ScoredMention]) -> ScoredMention {
        func merit(_ scored: ScoredMention) -> Double {
            let match = scored.mention.best.match
            let chanceOfMattering = 1 / (1 + exp(-scored.score))
            return match.confidence * chanceOfMattering / match.circle.radiusMeters.squareRoot().squareRoot()
        }
        return group.max { merit($0) < merit($1) } ?? group[0]
    }

    // MARK: Text

    private func suggestion(of finding: Finding, from source: ScoredMention) throws -> PlaceSuggestion {
        let sentence = source.sentence
        let start = sentence.words[source.mention.range.lowerBound].range.lowerBound
        let end = sentence.words[source.mention.range.upperBound - 1].range.upperBound
        let scalars = sentence.paragraph.unicodeScalars

        let before = String(scalars[sentence.range.lowerBound..<start].suffix(Self.longestContext))
        let after = String(scalars[end..<sentence.range.upperBound].prefix(Self.longestContext))
        return PlaceSuggestion(
            match: try gazetteer.match(for: finding),
            textBefore: String(before.drop(while: \.isWhitespace)),
            words: String(scalars[start..<end]),
            textAfter: String(after.dropLast(after.reversed().prefix(while: \.isWhitespace).count)))
    }

    private static func shortened(_ text: String) -> String {
        String(decoding: text.utf8.prefix(mostBytes), as: UTF8.self)
    }
}
