import HereaboutsText

/// Words by which an editor says that a place is known, checked to be fit for learning.
package struct NameToLearn {
    /// Anything shorter would be found in too many posts, and anything longer is a sentence.
    private static let lengths = 3...100
    static let houseNumberProblem = "a house number is not remembered as a name. Clear the name, and place it again"

    let text: String

    /// Throws if the words cannot be a name. ``PlaceSuggester/name(from:)`` also holds them against the map's addresses.
    init(_ words: String) throws(FieldError) {
        text = words.split(whereSeparator: \.isWhitespace).joined(separator: " ").withoutControlCharacters
        if let problem = Self.problem(with: text) { throw FieldError(problem, field: "name") }
    }

    /// Why some words cannot be a name. Nil if they can.
    static func problem(with words: String) -> String? {
        guard lengths.contains(words.unicodeScalars.count), words.contains(where: \.isLetter) else {
            return "a name must be words of \(lengths.lowerBound) to \(lengths.upperBound) characters"
        }
        // This finds "12 Elm St", "12a Elm St" and "12-14 Elm St", and not "30th Street Station".
        let startsWithHouseNumber = words.prefixMatch(of: /\d+(-\d+)?[A-Za-z]?,?\s/) != nil
        return startsWithHouseNumber ? houseNumberProblem : nil
    }
}
