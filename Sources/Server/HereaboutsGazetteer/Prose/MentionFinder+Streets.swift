// Finds the addresses, blocks, corners and streets that a sentence names. First the names of streets are found, and then
// the words round and between them say what is meant.
extension MentionFinder {
    /// Some words that may name a road.
    struct StreetWords {
        let range: Range<Int>
        let candidates: [RoadCandidate]
        /// Whether they are plainly a street: "Main Street" is, and "Main" might be anything.
        let isPlain: Bool
    }

    private static let mostStreetWords = 6
    /// In prose, a name that fits worse than this is more likely another street than a mistake.
    private static let leastFit = 0.6
    /// Two streets make a corner only if at most this many words are between them.
    private static let widestCornerGap = 10
    /// Two streets that cross, and are named together with no word for a corner, may be two places.
    private static let unjoinedCornerFactor = 0.7
    /// Two bare names that "and" joins may be two people, unless "at" or the like comes first.
    private static let bareCornerFactor = 0.5
    /// A number that could be a year or a count is doubted before a bare name, as in "in 1999 Washington".
    private static let bareAddressFactor = 0.6
    /// Of the roads that a street's name alone may mean, only so many are offered.
    private static let mostWholeStreets = 10

    /// The longest name of a road at each position.
    func streetNames() -> [StreetWords] {
        var found: [StreetWords] = []
        var start = words.startIndex
        while start < words.endIndex {
            let street = longestStreetName(from: start)
            found += street.map { [$0] } ?? []
            start = street?.range.upperBound ?? start + 1
        }
        return found
    }

    func mentions(on streets: [StreetWords]) throws -> [Mention] {
        var mentions: [Mention] = []
        var rest = streets[...]
        while let street = rest.first {
            let mention =
                try stretch(among: rest.prefix(3)) ?? numbered(street) ?? corner(among: rest.prefix(2))
                ?? wholeStreet(street)
            mentions += mention.map { [$0] } ?? []
            rest = rest.dropFirst().drop { $0.range.lowerBound < mention?.range.upperBound ?? 0 }
        }
        return mentions
    }

    // MARK: Names

    private func longestStreetName(from start: Int) -> StreetWords? {
        let first = words[start]
        // A name such as "Am Markt" has a small letter inside a sentence.
        let mayBeLeadingPreposition = language.capitalizesNouns && language.prepositions.contains(first.text)
        guard first.isCapitalized || first.startsWithDigit || mayBeLeadingPreposition, !followsTitle(start) else {
            return nil
        }

        var end = start + 1
        while end < min(start + Self.mostStreetWords, words.endIndex), mayContinueStreetName(words[end]) {
            end += 1
        }

        for last in (start..<end).reversed() {
            let name = words[start...last]
            let candidates = gazetteer.roads.index.candidates(for: name).filter { $0.fit >= Self.leastFit }
            guard let best = candidates.first else { continue }

            let hasType = StreetName(name)?.type != nil && candidates.contains(where: \.isFullName)
            // A bare number is a street only as an ordinal. Otherwise it is a count or a house number.
            if best.road.name.isNumbered, !name.contains(where: { $0.ordinal != nil }),
                !(hasType && words[last].isCapitalized)
            {
                continue
            }
            return StreetWords(range: start..<(last + 1), candidates: candidates, isPlain: hasType)
        }
        return nil
    }

    private func mayContinueStreetName(_ word: Word) -> Bool {
        guard word.gap < .pause else { return false }
        if word.isCapitalized || word.ordinal != nil || Vocabulary.streetTypes[word.text] != nil { return true }
        return Vocabulary.nameFillers.contains(word.text) && !Vocabulary.cornerWords.contains(word.text)
    }

    // MARK: Addresses and blocks

    private func numbered(_ street: StreetWords) throws -> Mention? {
        let before = sentence.clause(before: street.range.lowerBound, atMost: 4)
        if let (number, start) = blockNumber(ending: before) {
            let findings = try gazetteer.numbered(number, isBlock: true, on: street.candidates)
            return Mention(start..<street.range.upperBound, .spot, readings: findings)
        }

        let found: (number: HouseNumber, range: Range<Int>)?
        if language.numberComesFirst {
            found = HouseNumber.trailing(before).map { ($0.number, $0.start..<street.range.upperBound) }
        } else {
            let after = sentence.clause(from: street.range.upperBound, atMost: 2)
            found = HouseNumber.leading(after).map { ($0.number, street.range.lowerBound..<$0.end) }
        }
        guard let (number, range) = found else { return nil }

        let isPlain = street.isPlain || street.candidates.contains(where: \.isFullName)
        guard isPlain || !isPartOfLongerName(range) || language.capitalizesNouns else { return nil }
        let factor = isPlain || followsPreposition(range.lowerBound) ? 1 : Self.bareAddressFactor
        let findings = try gazetteer.numbered(number, isBlock: false, on: street.candidates)
        return Mention(range, .spot, readings: findings.map { $0.scaled(by: factor) })
    }

    /// Reads "1200 block of", "1200-block" or "12XX" at the end of some words.
    private func blockNumber(ending words: ArraySlice<Word>) -> (number: HouseNumber, start: Int)? {
        if let number = words.last.flatMap(HouseNumber.maskedBlock) { return (number, words.endIndex - 1) }

        guard let index = words.lastIndex(where: { !Vocabulary.nameFillers.contains($0.text) }),
            language.blockWords.contains(words[index].text)
        else { return nil }
        return HouseNumber.trailing(words[..<index].suffix(1))
    }

    // MARK: Corners and stretches

    private func corner(among streets: ArraySlice<StreetWords>) throws -> Mention? {
        guard streets.count == 2, let first = streets.first, let second = streets.last else { return nil }
        let gap = words[first.range.upperBound..<second.range.lowerBound]
        guard gap.count <= Self.widestCornerGap else { return nil }

        let joining = gap.filter { !language.articles.contains($0.text) }
        let isJoined = joining.count == 1 && language.cornerWords.contains(joining[0].text)
        let lead = sentence.clause(before: first.range.lowerBound, atMost: 4)
        let saysCorner = language.crossingWords.occurs(in: gap) || language.crossingWords.occurs(in: lead)

        var factor = isJoined || saysCorner ? 1 : Self.unjoinedCornerFactor
        if !first.isPlain, !second.isPlain {
            guard isJoined || saysCorner else { return nil }
            if !saysCorner, !followsPreposition(first.range.lowerBound) { factor *= Self.bareCornerFactor }
        }
        let isPerson = [first, second].contains {
            !$0.isPlain && isPartOfLongerName($0.range) && !sentence.capitalizesEveryWord
        }
        guard !isPerson || language.capitalizesNouns else { return nil }
        // A house number on the second street is more exact than the corner.
        guard try numbered(second) == nil else { return nil }

        let findings = try gazetteer.corners.corners(of: first.candidates, and: second.candidates)
        return Mention(
            first.range.lowerBound..<second.range.upperBound, .spot, readings: findings.map { $0.scaled(by: factor) })
    }

    /// Reads "Main Street between 1st and 2nd", or "between 1st and 2nd on Main Street".
    private func stretch(among streets: ArraySlice<StreetWords>) throws -> Mention? {
        guard streets.count == 3 else { return nil }
        let three = Array(streets)

        func followsBetween(_ street: StreetWords) -> Bool {
            sentence.clause(before: street.range.lowerBound, atMost: 2).contains {
                language.betweenWords.contains($0.text)
            }
        }
        guard let startIndex = [1, 0].first(where: { followsBetween(three[$0]) }) else { return nil }
        let road = startIndex == 1 ? three[0] : three[2]

        let findings = try gazetteer.corners.stretches(
            of: road.candidates, between: three[startIndex].candidates, and: three[startIndex + 1].candidates)
        return Mention(three[0].range.lowerBound..<three[2].range.upperBound, .spot, readings: findings)
    }

    // MARK: Whole streets

    private func wholeStreet(_ street: StreetWords) throws -> Mention? {
        // Some streets have no type, as Broadway has none. Such a name is a street only where a sentence puts a place.
        let fullNames = street.candidates.filter(\.isFullName)
        let isPlaced =
            followsPreposition(street.range.lowerBound) || (language.capitalizesNouns && street.range.count > 1)
        guard street.isPlain || isPlaced else { return nil }

        let findings = try gazetteer.wholeStreets(fullNames.prefix(Self.mostWholeStreets))
        return Mention(street.range, street.isPlain ? .street : .doubtfulName, readings: findings)
    }
}
