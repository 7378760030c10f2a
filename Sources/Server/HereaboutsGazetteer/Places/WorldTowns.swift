import HereaboutsGeo
import HereaboutsGuess

/// The names of the world's larger towns. One that is not on the local map shows that a street is
/// somewhere else.
enum WorldTowns {
    /// The names of smaller towns are too often ordinary words.
    private static let leastPopulation = 20_000.0
    /// The longest name that is looked for has this many words.
    private static let mostWords = 3

    private static let positionsByKey: [String: [Coordinate]] = {
        let towns = Towns.shared.all.filter { $0.population >= leastPopulation }
        let townsByKey = Dictionary(grouping: towns) { key(for: Word.split($0.name)[...]) }
        return townsByKey.mapValues { $0.map(\.coordinate) }
    }()

    /// Where the towns of a name are.
    static func positions(of words: ArraySlice<Word>) -> [Coordinate] {
        positionsByKey[key(for: words)] ?? []
    }

    /// The longest name of a town with which some words begin.
    static func name(beginning words: ArraySlice<Word>) -> ArraySlice<Word>? {
        let capitalized = words.prefix(mostWords).prefix(while: \.isCapitalized)
        return capitalized.indices.reversed().map { capitalized[...$0] }.first { !positions(of: $0).isEmpty }
    }

    private static func key(for words: ArraySlice<Word>) -> String {
        words.map(\.text).joined()
    }
}
