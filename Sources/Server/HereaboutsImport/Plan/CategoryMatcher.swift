import Foundation
import HereaboutsText

/// Finds the categories that mention one of a list of terms.
///
/// A category mentions a term if it has each of the term's words, in the singular or the plural. So "crime" finds
/// "Crime & Courts" and "News > Crimes", and does not find "Crimea".
package struct CategoryMatcher: Sendable {
    private struct Term {
        /// For each of its words, the forms that count as that word.
        let wordForms: [Set<String>]
        /// Its words with nothing between them, as a hashtag has them.
        let joined: String
        /// Whether it is in a script that puts no spaces between words.
        let isUnspaced: Bool
    }

    /// English endings, each with what the plain word has in its place.
    private static let endings = [("ies", "y"), ("es", ""), ("s", ""), ("ed", "")]
    /// A shorter word that is left by taking an ending off is likelier to be another word.
    private static let shortestStem = 3
    private static let abbreviations = ["obit": "obituary"]

    private let terms: [Term]

    package init(_ terms: [String]) {
        self.terms = terms.map(Self.words).filter { !$0.isEmpty }.map { words in
            Term(
                wordForms: words.map(Self.forms), joined: words.joined(),
                isUnspaced: words.allSatisfy { $0.allSatisfy { $0.isLetter && !$0.isCased } })
        }
    }

    package func matches(_ category: String) -> Bool {
        guard !terms.isEmpty else { return false }
        let words = Self.words(in: category)
        let joined = words.joined()
        let forms = words.reduce(into: Self.forms(of: joined)) { $0.formUnion(Self.forms(of: $1)) }
        return terms.contains { term in
            if term.isUnspaced { return joined.contains(term.joined) }
            return forms.contains(term.joined) || term.wordForms.allSatisfy { !$0.isDisjoint(with: forms) }
        }
    }

    /// Splits at anything but a letter or digit, and where a capital follows a small letter, as in "TrueCrime".
    private static func words(in text: String) -> [String] {
        var spaced = ""
        for character in text {
            if character.isUppercase, spaced.last?.isLowercase == true { spaced.append(" ") }
            spaced.append(character)
        }
        return spaced.searchable.split { !$0.isLetter && !$0.isNumber }.map(String.init)
    }

    private static func forms(of word: String) -> Set<String> {
        var forms: Set = [word]
        for (ending, replacement) in endings where word.hasSuffix(ending) {
            let stem = word.dropLast(ending.count) + replacement
            if stem.count >= shortestStem { forms.insert(String(stem)) }
        }
        return forms.union(forms.compactMap { abbreviations[$0] })
    }
}
