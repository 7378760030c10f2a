// Offers places while someone is still typing.
extension Gazetteer {
    /// A match of the whole text that is less likely than this comes after the completions.
    private static let likelyConfidence = 0.4
    /// A completion is only a guess at what will be typed.
    private static let completionFit = 0.5

    /// The places that someone who is still typing may mean, the best first.
    package func complete(_ text: String, limit: Int) throws -> [PlaceMatch] {
        let whole = try geocode(text)
        let completed =
            try Query(text, postcodes: postcodes).parts.first.map { try completions(of: $0, limit: limit) } ?? []
        let likelyCount = whole.count { $0.confidence >= Self.likelyConfidence }

        var matches: [PlaceMatch] = []
        for match in whole.prefix(likelyCount) + completed + whole.dropFirst(likelyCount) {
            let isRepeat = matches.contains { $0.name == match.name && Reading($0).isAtSameSpot(as: Reading(match)) }
            if !isRepeat { matches.append(match) }
        }
        return Array(matches.prefix(max(limit, 0)))
    }

    private func completionIndex() -> CompletionIndex {
        completions.withLock { known in
            let index = known ?? CompletionIndex(roads: roads.index.roads, places: places.places)
            known = index
            return index
        }
    }

    private func completions(of words: ArraySlice<Word>, limit: Int) throws -> [PlaceMatch] {
        let index = completionIndex()
        let count = max(limit, 0)

        func roadCandidates(beginningWith words: ArraySlice<Word>) -> [RoadCandidate] {
            index.targets(beginningWith: words).compactMap { target in
                guard case .road(let id) = target else { return nil }
                return RoadCandidate(road: roads.index.roads[id], fit: Self.completionFit, isFullName: false)
            }
        }

        var readings: [Reading] = []
        if let (number, end) = HouseNumber.leading(words) {
            let candidates = Array(roadCandidates(beginningWith: words[end...]).prefix(count))
            readings += try numbered(number, isBlock: false, on: candidates)
        } else if let joint = words.lastIndex(where: { Vocabulary.cornerWords.contains($0.text) }) {
            readings += try corners.corners(
                of: roads.index.candidates(for: words[..<joint]),
                and: roadCandidates(beginningWith: words[(joint + 1)...]))
        }
        readings.sort { $0.confidenceAlone > $1.confidenceAlone }

        for target in index.targets(beginningWith: words).prefix(count) {
            switch target {
            case .road(let id):
                let candidate = RoadCandidate(road: roads.index.roads[id], fit: Self.completionFit, isFullName: false)
                readings += try wholeStreets([candidate])
            case .place(let index):
                readings.append(
                    PlaceCandidate(place: places.places[index], fit: Self.completionFit, isFullName: false).reading)
            }
        }
        return try readings.prefix(count).map(match)
    }
}
