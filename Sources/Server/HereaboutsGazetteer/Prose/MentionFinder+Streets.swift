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
    private static let mostWholeStreets = 50
    /// "The 1200 block of" and "at the corner of" have this many words, and so have the longest phrases like them.
    private static let mostLeadingWords = 4
    /// "4-8" is two words.
    private static let mostNumberWords = 2
    /// "Between the" has this many.
    private static let mostBetweenWords = 2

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
            rest = rest.dropFirst()
            guard let mention else { continue }

            mentions.append(mention)
            rest = rest.drop { mention.range.overlaps($0.range) }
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
        while end < min(start + Self.mostStreetWords, words.endIndex), mayContinueStreetName(at: end) {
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

    private func mayContinueStreetName(at index: Int) -> Bool {
        let word = words[index]
        guard word.gap < .pause else { return false }
        // Some towns name their streets by a grid, as in "East 300 South".
        if word.startsWithDigit, Vocabulary.directions[words[index - 1].text] != nil { return true }
        if word.isCapitalized || word.ordinal != nil || Vocabulary.streetTypes[word.text] != nil { return true }
        return Vocabulary.nameFillers.contains(word.text) && !Vocabulary.cornerWords.contains(word.text)
    }

    // MARK: Addresses and blocks

    private func numbered(_ street: StreetWords) throws -> Mention? {
        let before = sentence.clause(before: street.range.lowerBound, atMost: Self.mostLeadingWords)
        if let (number, start) = blockNumber(ending: before) {
            let readings = try gazetteer.numbered(number, isBlock: true, on: street.candidates)
            return Mention(start..<street.range.upperBound, .exact, readings: readings)
        }

        let found: (number: HouseNumber, range: Range<Int>)?
        if language.numberComesFirst {
            found = HouseNumber.trailing(before).map { ($0.number, $0.start..<street.range.upperBound) }
        } else {
            let after = sentence.clause(from: street.range.upperBound, atMost: Self.mostNumberWords)
            found = HouseNumber.leading(after).map { ($0.number, street.range.lowerBound..<$0.end) }
        }
        guard let (number, range) = found, !isDateOrCount(addressAt: range) else { return nil }

        let isFullName = street.candidates.contains(where: \.isFullName)
        guard isFullName || !isPartOfLongerName(range) || language.capitalizesNouns else { return nil }
        let factor = isFullName || followsPreposition(range.lowerBound) ? 1 : Self.bareAddressFactor
        let readings = try gazetteer.numbered(number, isBlock: false, on: street.candidates)
        return Mention(range, .exact, readings: readings.map { $0.scaled(by: factor) })
    }

    /// Whether the number belongs to the word on its other side, as in "on March 12 Main Street will close".
    private func isDateOrCount(addressAt range: Range<Int>) -> Bool {
        let neighbor =
            language.numberComesFirst
            ? word(before: range.lowerBound) : sentence.clause(from: range.upperBound, atMost: 1).first
        return neighbor.map { language.countingWords.contains($0.text) } == true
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
        let lead = sentence.clause(before: first.range.lowerBound, atMost: Self.mostLeadingWords)
        let saysCorner = language.crossingWords.occurs(in: gap) || language.crossingWords.occurs(in: lead)

        var factor = isJoined || saysCorner ? 1 : Self.unjoinedCornerFactor
        // A bare name that nothing joins to the other street may be a person's: "Washington lives on Broad Street".
        guard isJoined || saysCorner || (first.isPlain && second.isPlain) else { return nil }
        let areBothBare = !first.isPlain && !second.isPlain
        if areBothBare, !saysCorner, !followsPreposition(first.range.lowerBound) { factor *= Self.bareCornerFactor }

        let isPerson = [first, second].contains {
            !$0.isPlain && isPartOfLongerName($0.range) && !sentence.capitalizesEveryWord
        }
        guard !isPerson || language.capitalizesNouns else { return nil }
        // A house number on the second street is more exact than the corner.
        guard try numbered(second) == nil else { return nil }

        let readings = try gazetteer.corners.corners(of: first.candidates, and: second.candidates)
        return Mention(
            first.range.lowerBound..<second.range.upperBound, .exact, readings: readings.map { $0.scaled(by: factor) })
    }

    /// Reads "Main Street between 1st and 2nd", or "between 1st and 2nd on Main Street".
    private func stretch(among streets: ArraySlice<StreetWords>) throws -> Mention? {
        guard streets.count == 3 else { return nil }
        let three = Array(streets)

        func followsBetween(_ street: StreetWords) -> Bool {
            sentence.clause(before: street.range.lowerBound, atMost: Self.mostBetweenWords).contains {
                language.betweenWords.contains($0.text)
            }
        }
        let road: StreetWords
        let ends: (StreetWords, StreetWords)
        if followsBetween(three[1]) {
            (road, ends) = (three[0], (three[1], three[2]))
        } else if followsBetween(three[0]) {
            (road, ends) = (three[2], (three[0], three[1]))
        } else {
            return nil
        }

        let readings = try gazetteer.corners.stretches(
            of: road.candidates, between: ends.0.candidates, and: ends.1.candidates)
        return Mention(three[0].range.lowerBound..<three[2].range.upperBound, .exact, readings: readings)
    }

    // MARK: Whole streets

    private func wholeStreet(_ street: StreetWords) throws -> Mention? {
        // Some streets have no type, as "Cheapside" has none. Such a name is a street only where a sentence puts a place.
        let fullNames = street.candidates.filter(\.isFullName)
        let isPlaced =
            followsPreposition(street.range.lowerBound) || (language.capitalizesNouns && street.range.count > 1)
        guard street.isPlain || isPlaced else { return nil }

        let readings = try gazetteer.wholeStreets(fullNames.prefix(Self.mostWholeStreets))
        return Mention(street.range, street.isPlain ? .street : .doubtfulName, readings: readings)
    }
}
