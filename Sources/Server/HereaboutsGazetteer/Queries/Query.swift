/// What someone has typed as an address, in parts: "Town Hall, 12 Main St, Suite 4, Springfield, IL 62701".
struct Query {
    /// Anything after this many characters is ignored.
    private static let mostCharacters = 300
    private static let mostParts = 6

    /// The runs of words between commas and brackets, without any postcode or flat.
    private(set) var parts: [ArraySlice<Word>] = []
    /// The district of its postcode.
    private(set) var postcode: String?

    private let postcodes: Postcodes

    init(_ text: String, postcodes: Postcodes) {
        self.postcodes = postcodes
        let words = Word.split(String(text.unicodeScalars.prefix(Self.mostCharacters)))
        let starts = words.indices.filter { words[$0].gap >= .pause }
        for (start, end) in zip(starts, starts.dropFirst() + [words.endIndex]).prefix(Self.mostParts) {
            let part = Self.removingUnit(from: takePostcode(from: words[start..<end], isFirstPart: parts.isEmpty))
            guard !part.isEmpty else { continue }

            append(part, of: words)
        }
    }

    /// A number alone belongs to the street beside it, as in "12, Main Street". Before another number, it is a flat's.
    private mutating func append(_ part: ArraySlice<Word>, of words: [Word]) {
        guard let last = parts.last, last.endIndex == part.startIndex,
            HouseNumber(last) != nil || HouseNumber(part) != nil
        else {
            parts.append(part)
            return
        }

        let isFlat = HouseNumber(last) != nil && HouseNumber.leading(part) != nil
        parts[parts.count - 1] = isFlat ? part : words[last.startIndex..<part.endIndex]
    }

    /// Notes the first postcode in a part, and returns the words before it, or else the town after it.
    private mutating func takePostcode(from part: ArraySlice<Word>, isFirstPart: Bool) -> ArraySlice<Word> {
        for index in part.indices {
            guard let district = postcodes.district(of: part[index]) else { continue }
            let isAtStart = index == part.startIndex
            let endsWithStreetType = part.last.map { Vocabulary.streetTypes[$0.text] != nil } == true
            let isHouseNumber = isAtStart && (isFirstPart || endsWithStreetType)
            // "A46" is a road where the street is expected.
            let isRoadNumber = isFirstPart && !part[index].startsWithDigit
            if isHouseNumber || isRoadNumber { continue }

            postcode = postcode ?? district
            return isAtStart ? part.dropFirst().drop(while: \.startsWithDigit) : part[..<index]
        }
        return part
    }

    /// Leaves out "Suite 4" and "2nd floor".
    private static func removingUnit(from part: ArraySlice<Word>) -> ArraySlice<Word> {
        guard let index = part.firstIndex(where: { Vocabulary.unitWords.contains($0.text) }) else { return part }
        let following = part[(index + 1)...]

        if let label = following.first {
            guard label.text.contains(where: \.isNumber) || label.text.count == 1 else { return part }
            return index == part.startIndex ? following.dropFirst() : part[..<index]
        }
        let followsNumber =
            index > part.startIndex && (part[index - 1].startsWithDigit || part[index - 1].ordinal != nil)
        return followsNumber ? part[..<(index - 1)] : part
    }
}
