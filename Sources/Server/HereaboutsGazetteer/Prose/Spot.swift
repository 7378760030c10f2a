import Foundation

/// A mention, with where it stands in its post and what the words round it say.
struct ScoredMention {
    var mention: Mention
    let sentence: Sentence
    /// 0 for the title, and 1 for the first sentence of the text.
    let sentenceNumber: Int
    let isPassing: Bool
    /// The score that ``Relevance`` gives it, wherever in the post it stands.
    let wordsScore: Double
    /// How often the post goes on to call it only "the park" or the like.
    var laterReferenceCount = 0

    var lastWord: Word { sentence.words[mention.range.upperBound - 1] }
    var score: Double { wordsScore + Relevance.weight(ofSentenceNumber: sentenceNumber) }
}

/// The mentions in one post of one spot on the map.
struct Spot {
    /// A further mention of a spot multiplies its odds by this, up to `mostRepeats` times.
    private static let repeatFactor = 1.8
    private static let mostRepeats = 4
    /// In choosing which mention of a spot to show, a circle 16 times as wide counts for half.
    private static let widthExponent = 0.25

    /// The mention that names it most exactly.
    let lead: ScoredMention
    /// The odds that the post is about it, as against being about no place that it names.
    let odds: Double

    /// Whether it would have a better than even chance if the post named nothing else.
    private var isLikely: Bool { odds * lead.mention.best.match.confidence > 1 }

    /// The spots that some mentions name, in the order in which the post first names them.
    static func all(of mentions: [ScoredMention]) -> [Spot] {
        var groups: [[ScoredMention]] = []
        for scored in mentions {
            if let index = groups.firstIndex(where: { isSameSpot(lead(of: $0), scored) }) {
                groups[index].append(scored)
            } else {
                groups.append([scored])
            }
        }

        var spots: [Spot] = []
        for group in groups {
            let bestScore = group.map(\.score).max() ?? 0
            let score = bestScore + Relevance.weight(ofEarlierPlaces: spots.count(where: \.isLikely))
            let odds = exp(score) * pow(repeatFactor, Double(repeatCount(in: group)))
            spots.append(Spot(lead: lead(of: group), odds: odds))
        }
        return spots
    }

    /// A post that comes back to a place is about it, however late it does so.
    private static func repeatCount(in group: [ScoredMention]) -> Int {
        let inEarnest = group.filter { $0.wordsScore > 0 }
        let count = inEarnest.reduce(0) { sum, scored in sum + 1 + scored.laterReferenceCount }
        return min(max(count - 1, 0), mostRepeats)
    }

    /// A street is the same spot as an address or a corner on it, and a park as anything at its edge.
    private static func isSameSpot(_ one: ScoredMention, _ other: ScoredMention) -> Bool {
        if one.mention.best.isAtSameSpot(as: other.mention.best) { return true }
        return isNarrowed(one, by: other) || isNarrowed(other, by: one)
    }

    /// Whether one mention says where in another the story is. An office that happens to be on its street does not.
    private static func isNarrowed(_ wide: ScoredMention, by narrow: ScoredMention) -> Bool {
        guard !narrow.isPassing else { return false }
        let outer = wide.mention.best.match
        let inner = narrow.mention.best.match

        if outer.kind == .street { return inner.kind != .street && inner.name.contains(outer.name) }
        return outer.kind == .place && outer.circle.edgeDistance(from: inner.circle.center) <= 0
            && outer.circle.radiusMeters > inner.circle.radiusMeters
    }

    /// The mention that is both likely to be read rightly and not made in passing. A smaller place is preferred.
    private static func lead(of group: [ScoredMention]) -> ScoredMention {
        func merit(_ scored: ScoredMention) -> Double {
            let match = scored.mention.best.match
            let chanceOfMattering = 1 / (1 + exp(-scored.score))
            return match.confidence * chanceOfMattering / pow(match.circle.radiusMeters, widthExponent)
        }
        let inEarnest = group.filter { !$0.isPassing }
        let choices = inEarnest.isEmpty ? group : inEarnest
        return choices.max { merit($0) < merit($1) } ?? group[0]
    }
}
