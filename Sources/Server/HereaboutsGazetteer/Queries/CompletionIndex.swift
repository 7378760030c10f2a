import HereaboutsModel
import HereaboutsOSM

/// Every name on a map, sorted by each of its words, for finding the names that begin as something does.
struct CompletionIndex: Sendable {
    enum Target: Hashable, Sendable {
        case road(id: Int)
        case place(index: Int)
    }

    private struct Entry {
        /// The name from one of its words onwards.
        let text: String
        let target: Target
        /// The lower, the sooner it is offered.
        let rank: Int
    }

    /// No more than this many names that begin alike are ranked.
    private static let mostExamined = 2000
    /// A name's rank is its length, plus this if what was typed is not its beginning, and again if it is a minor place.
    private static let rankPenalty = 30

    private let entries: [Entry]

    init(roads: [Road], places: [MapPlace]) {
        let roadEntries = roads.flatMap { Self.entries(for: $0.displayName, .road(id: $0.id), isMinor: $0.isPath) }
        let placeEntries = places.enumerated().flatMap { index, place in
            Self.entries(for: place.name, .place(index: index), isMinor: !place.isLandmark)
        }
        entries = (roadEntries + placeEntries).sorted { $0.text < $1.text }
    }

    /// What has a name that begins with some words, or has them later on. The best is first.
    func targets(beginningWith words: ArraySlice<Word>) -> [Target] {
        guard let last = words.last else { return [] }
        // The last word may be unfinished, so it is not taken for an abbreviation.
        let prefix = (words.dropLast().map(Self.fullSpelling) + [last.text]).joined(separator: " ")

        let start = entries.partitionPoint { $0.text >= prefix }
        let found = entries[start...].prefix(Self.mostExamined).prefix { $0.text.hasPrefix(prefix) }
        var seen: Set<Target> = []
        return found.sorted { $0.rank < $1.rank }.map(\.target).filter { seen.insert($0).inserted }
    }

    private static func entries(for name: String, _ target: Target, isMinor: Bool) -> [Entry] {
        let words = Word.split(name).map(fullSpelling)
        return words.indices.map { start in
            let penalty = (start > 0 ? rankPenalty : 0) + (isMinor ? rankPenalty : 0)
            return Entry(text: words[start...].joined(separator: " "), target: target, rank: name.count + penalty)
        }
    }

    private static func fullSpelling(of word: Word) -> String {
        Vocabulary.directions[word.text] ?? Vocabulary.synonyms[word.text] ?? word.text
    }
}
