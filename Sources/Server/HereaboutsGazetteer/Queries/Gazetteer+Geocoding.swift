import HereaboutsGeo

// Finds what someone has typed. Each part of the query is read in every way that it can be: as an address, a block, a
// corner, a place's name and a street. The readings are then weighed against each other.
extension Gazetteer {
    private static let mostMatches = 5
    /// Once a reading fits this well, no worse kind of reading is looked for.
    private static let goodFit = 0.8
    /// A street's name is tried without up to this many words at its end, which may be a town with no comma before it.
    private static let mostTrailingWords = 4
    /// Words that were left out, and are no town on the map, may have named another town.
    private static let unknownWordsFactor = 0.75
    /// A later part is read only for want of a better one, as the town is when its street is not on the map.
    private static let laterPartFactor = 0.95
    /// A street is a poor answer to an address or a corner that could not be found on it.
    private static let bareStreetFactor = 0.3
    /// A reading this far outside the town that was typed is probably in another.
    private static let townMarginMeters = 4000.0
    private static let townAsPointMarginMeters = 30_000.0
    private static let otherTownFactor = 0.7
    /// A state's or a country's code has at most this many letters.
    private static let longestRegionCode = 3

    /// The places that an address, a corner, a block or a name may mean, the best first.
    package func geocode(_ text: String) throws -> [PlaceMatch] {
        let query = Query(text, postcodes: postcodes)
        var readings: [Reading] = []
        for (index, part) in query.parts.enumerated() {
            let ofPart = try self.readings(of: part).map { reading in
                let factor = factor(for: reading, before: query.parts[(index + 1)...], postcode: query.postcode)
                return reading.scaled(by: index == 0 ? factor : factor * Self.laterPartFactor)
            }
            readings += readings.isEmpty ? ofPart : ofPart.filter(Self.isOnStreet)
            if readings.bestFit >= Self.goodFit { break }
        }
        return try readings.weighed.prefix(Self.mostMatches).map(match)
    }

    /// A town that follows an address or a name is no rival to it, but an address that follows a name is.
    private static func isOnStreet(_ reading: Reading) -> Bool {
        [.address, .block, .corner].contains(reading.match.kind)
    }

    /// The readings of words as they are spelt, and with corrections unless one of those fits well.
    private func readings(of words: ArraySlice<Word>) throws -> [Reading] {
        let asSpelt = try readings(of: words, correctsSpelling: false)
        if asSpelt.bestFit >= Self.goodFit { return asSpelt }
        return asSpelt + (try readings(of: words, correctsSpelling: true))
    }

    private func readings(of words: ArraySlice<Word>, correctsSpelling: Bool) throws -> [Reading] {
        let name = PlaceName(words)
        var readings = places.candidates(forKey: name.key).readings
        readings += try numberedReadings(of: words, correctsSpelling: correctsSpelling)
        readings += try cornerReadings(of: words, correctsSpelling: correctsSpelling)

        let hasNumber = HouseNumber.leading(words) != nil || HouseNumber.trailing(words) != nil
        let namesSpot = hasNumber || words.dropFirst().contains(where: Self.joinsStreets)
        let streets = roadCandidates(for: words, correctsSpelling: correctsSpelling).prefix(Self.mostMatches)
        readings += try wholeStreets(streets).map { $0.scaled(by: namesSpot ? Self.bareStreetFactor : 1) }

        if correctsSpelling, !readings.contains(where: Self.isOnStreet) {
            readings += places.looseCandidates(for: name).readings.map {
                $0.scaled(by: hasNumber ? Self.bareStreetFactor : 1)
            }
        }
        return readings
    }

    private static func joinsStreets(_ word: Word) -> Bool {
        Vocabulary.cornerWords.contains(word.text)
    }

    private func numberedReadings(of allWords: ArraySlice<Word>, correctsSpelling: Bool) throws -> [Reading] {
        // A cross street or a second address may follow an address that begins with its number.
        let beginsWithNumber = allWords.first?.startsWithDigit == true
        let words = beginsWithNumber ? allWords.prefix { !Self.joinsStreets($0) } : allWords

        guard let (number, isBlock, street) = Self.splitNumber(from: words) else { return [] }
        let candidates = roadCandidates(for: street, correctsSpelling: correctsSpelling)
        return try numbered(number, isBlock: isBlock, on: candidates)
    }

    /// Splits an address or a block into its number and its street. Nil if the words have no house number.
    private static func splitNumber(from allWords: ArraySlice<Word>)
        -> (number: HouseNumber, isBlock: Bool, street: ArraySlice<Word>)?
    {
        let words = allWords.drop { Vocabulary.articlesBeforeNumbers.contains($0.text) }
        if let number = words.first.flatMap(HouseNumber.maskedBlock) {
            return (number, true, droppingBlockWords(words.dropFirst()))
        }
        if let (number, end) = HouseNumber.leading(words) {
            let rest = words[end...]
            let isBlock = rest.first.map { Vocabulary.blockWords.contains($0.text) } == true
            return (number, isBlock, isBlock ? droppingBlockWords(rest) : rest)
        }

        // The number follows its street, and a town may follow the number.
        guard let start = words.firstIndex(where: \.startsWithDigit), let found = HouseNumber.leading(words[start...])
        else { return nil }
        let street = words[..<start]
        let isCrossStreet = street.last.map(joinsStreets) == true
        return isCrossStreet ? nil : (found.number, false, street)
    }

    /// Leaves out "block of".
    private static func droppingBlockWords(_ words: ArraySlice<Word>) -> ArraySlice<Word> {
        words.drop { Vocabulary.blockWords.contains($0.text) || Vocabulary.nameFillers.contains($0.text) }
    }

    private func cornerReadings(of words: ArraySlice<Word>, correctsSpelling: Bool) throws -> [Reading] {
        /// The roads on one side of "and", without any "corner of" before them.
        func candidates(for side: ArraySlice<Word>) -> [RoadCandidate] {
            let language = Language.all.first { $0.crossingWords.begins(side) }
            let name = language == nil ? side : side.dropFirst().drop { Vocabulary.commonWords.contains($0.text) }
            let whole = roadCandidates(for: side, correctsSpelling: correctsSpelling)
            return whole.isEmpty ? roadCandidates(for: name, correctsSpelling: correctsSpelling) : whole
        }

        let joints = words.indices.dropFirst().filter { Self.joinsStreets(words[$0]) }
        var readings: [Reading] = []
        for joint in joints {
            readings += try corners.corners(
                of: candidates(for: words[..<joint]), and: candidates(for: words[(joint + 1)...]))

            let between = words[..<joint].firstIndex { word in
                Language.all.contains { $0.betweenWords.contains(word.text) }
            }
            guard let between else { continue }
            readings += try corners.stretches(
                of: candidates(for: words[..<between]), between: candidates(for: words[(between + 1)..<joint]),
                and: candidates(for: words[(joint + 1)...]))
        }
        return readings
    }

    /// The roads that the words name, or else that their beginning does.
    private func roadCandidates(for words: ArraySlice<Word>, correctsSpelling: Bool) -> [RoadCandidate] {
        let fewestWords = max(words.count - Self.mostTrailingWords, 1)
        for count in stride(from: words.count, through: fewestWords, by: -1) {
            let name = words.prefix(count)
            let rest = words.dropFirst(count)
            // A flat's number, a cross street or a local town may follow any name. Other words may follow only a type.
            let endsWithType = StreetName(name)?.type != nil
            let isRestKnown =
                rest.allSatisfy(\.startsWithDigit) || rest.prefix(1).contains(where: Self.joinsStreets) || isLocal(rest)
            guard endsWithType || isRestKnown else { continue }

            var candidates = roads.index.candidates(for: name)
            if correctsSpelling { candidates += roads.index.correctedCandidates(for: name) }
            guard !candidates.isEmpty else { continue }

            for index in candidates.indices where !isRestKnown {
                candidates[index].fit *= Self.unknownWordsFactor
            }
            return candidates
        }
        return []
    }

    // MARK: The town and the postcode

    /// Whether words are a town or a neighbourhood on the map, perhaps with a state's code after it.
    private func isLocal(_ words: ArraySlice<Word>) -> Bool {
        places.isLocality(PlaceName(words)) || places.isLocality(PlaceName(Self.droppingRegionCode(words)))
    }

    private static func droppingRegionCode(_ words: ArraySlice<Word>) -> ArraySlice<Word> {
        guard words.count > 1, let last = words.last, last.text.count <= longestRegionCode else { return words }
        return words.dropLast()
    }

    /// What the parts after a reading's own, and the postcode, say for or against it.
    private func factor(for reading: Reading, before parts: ArraySlice<ArraySlice<Word>>, postcode: String?) -> Double {
        let postcodeFactor = postcode.map { postcodes.factor(for: reading, inDistrict: $0) } ?? 1
        if let town = parts.first(where: isLocal) {
            let names = [PlaceName(town), PlaceName(town.dropLast())]
            let localities = names.flatMap { places.candidates(forKey: $0.key) }.filter(\.place.isLocality)
            return postcodeFactor * Self.factor(for: reading, in: localities)
        }

        let namesOtherTown = parts.contains { isOtherTown($0) || isOtherTown(Self.droppingRegionCode($0)) }
        return postcodeFactor * (namesOtherTown ? Self.otherTownFactor : 1)
    }

    /// A town that is mapped as a point says too little about its size to rule anything out, but the nearer of two
    /// readings is still preferred.
    private static func factor(for reading: Reading, in localities: [PlaceCandidate]) -> Double {
        let distances = localities.map { $0.place.bounds.edgeDistance(from: reading.match.circle.center) }
        guard let meters = distances.min(), meters > 0 else { return 1 }

        let hasOutline = localities.contains { $0.place.bounds.radiusMeters > 0 }
        let marginMeters = hasOutline ? townMarginMeters : townAsPointMarginMeters
        return 1 - (1 - otherTownFactor) * min(meters / marginMeters, 1)
    }
}
