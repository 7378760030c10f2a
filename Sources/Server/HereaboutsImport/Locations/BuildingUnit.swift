/// Takes a floor, a suite or an apartment out of a street address, for ``Address``.
///
/// A unit is in the same place as its building, and naming it makes geocoders (services that find an address's
/// position) fail.
enum BuildingUnit {
    private static let unitWords: Set<Substring> = [
        "apt", "apartment", "suite", "ste", "unit", "floor", "fl", "flr", "room", "rm",
    ]
    /// After one of these, "#1" numbers a road.
    private static let roadWords: Set = ["route", "rte", "highway", "hwy"]
    /// A unit's number is shorter than a ZIP code, so that "FL 33101" is Florida and not a floor.
    private static let longestUnitNumber = 4

    /// Returns the text before the unit, or the text after it if the unit comes first.
    ///
    /// - Parameter part: A piece of an address that has no comma in it.
    static func removing(from part: String) -> String {
        let words = part.split(separator: " ")
        guard let markIndex = words.indices.first(where: { marksUnit(at: $0, in: words) }) else { return part }
        if markIndex == 0 { return removingLeadingUnit(from: part, words: words) }
        if roadWords.contains(words[markIndex - 1].lowercased()) { return part }

        // In "2nd Floor", the unit starts a word earlier, with its number.
        let followsItsNumber = markIndex == words.count - 1 && !words[markIndex].hasPrefix("#")
        let unitStart = followsItsNumber ? markIndex - 1 : markIndex
        return words[..<unitStart].joined(separator: " ")
    }

    /// Whether a word is like "#2", the "Apt." of "Apt. 2B", or the "Floor" of a final "2nd Floor".
    private static func marksUnit(at index: Int, in words: [Substring]) -> Bool {
        // Leading dots are skipped and the word is cut at its next dot, so "Apt." becomes "apt".
        let bareWord = words[index].lowercased().drop { $0 == "." }.prefix { $0 != "." }
        if bareWord.hasPrefix("#") { return true }
        guard unitWords.contains(bareWord) else { return false }

        // A number must stand beside the word, since "Unit Street" is a street.
        if index + 1 < words.count { return isUnitNumber(words[index + 1]) }
        return index > 0 && words[index - 1].first?.isNumber == true
    }

    /// Whether a word is like "B", "200" or "2B".
    private static func isUnitNumber(_ word: Substring) -> Bool {
        word.count == 1 || (word.count <= longestUnitNumber && word.contains(where: \.isNumber))
    }

    /// Keeps the street that follows a unit, as in "Suite 200 1500 Market St".
    private static func removingLeadingUnit(from part: String, words: [Substring]) -> String {
        // The unit is either one word, like "#200", or two, like "Suite 200".
        let isOneWord = words[0].hasPrefix("#") && words[0].count > 1
        let street = words.dropFirst(isOneWord ? 1 : 2).joined(separator: " ")
        // In "#12 Pine St" the street has no other number, so 12 is the house's and only the sign goes.
        if isOneWord, street.first?.isLetter == true { return String(part.dropFirst()) }
        return street
    }
}
