import Foundation
import HereaboutsOSM

/// Finds the named places of a map.
struct PlaceIndex: Sendable {
    private struct Entry {
        let placeIndex: Int
        let fit: Double
        let isFullName: Bool
    }

    private static let otherNameFit = 0.96
    /// A name that has only some of the words that were typed, or has more, fits at best this well.
    private static let bestOverlapFit = 0.88
    private static let leastOverlap = 0.45
    /// A word that more names than this have is too common to search by.
    private static let mostNamesPerWord = 2000
    private static let misspelledFit = 0.78
    /// A short form is this much less likely to be meant if the words are another place's full name.
    private static let secondBestFactor = 0.8

    let places: [MapPlace]
    private var entriesByKey: [String: [Entry]] = [:]
    private var fullNames: [(name: PlaceName, spelling: Spelling, placeIndex: Int)] = []
    /// Positions in `fullNames`.
    private var namesByStem: [String: [Int]] = [:]
    private var localityKeys: Set<String>

    /// - Parameter townNames: The towns that the map's addresses name.
    init(places: [MapPlace], townNames: [String]) {
        self.places = places
        let localities = places.filter(\.isLocality)
        let localityNames = townNames + localities.flatMap { [$0.name] + $0.otherNames }
        localityKeys = Set(localityNames.map { PlaceName($0).key })

        let towns = townNames + localities.filter { $0.value == "city" || $0.value == "town" }.map(\.name)
        let townStems = Set(towns.map(PlaceName.init).filter { $0.stems.count == 1 }.map(\.key))
        for (index, place) in places.enumerated() {
            add(PlaceName(place.name), ofPlaceAt: index, fit: 1, townStems: townStems)
            for otherName in place.otherNames {
                add(PlaceName(otherName), ofPlaceAt: index, fit: Self.otherNameFit, townStems: townStems)
            }
        }
    }

    /// Whether a town or a neighbourhood on the map has this name.
    func isLocality(_ name: PlaceName) -> Bool {
        localityKeys.contains(name.key)
    }

    /// The places that have a name, or a short form of it.
    func candidates(forKey key: String) -> [PlaceCandidate] {
        guard let entries = entriesByKey[key] else { return [] }
        let hasFullName = entries.contains { $0.isFullName && places[$0.placeIndex].isLandmark }
        return entries.map { entry in
            let factor = hasFullName && !entry.isFullName ? Self.secondBestFactor : 1
            return PlaceCandidate(
                place: places[entry.placeIndex], fit: entry.fit * factor, isFullName: entry.isFullName)
        }
    }

    /// The places whose names share most of their words with a name, or are spelt almost like it.
    func looseCandidates(for name: PlaceName) -> [PlaceCandidate] {
        let spelling = Spelling(name.key)
        let misspelled = fullNames.filter { spelling.mistakes(from: $0.spelling) != nil }.map {
            PlaceCandidate(place: places[$0.placeIndex], fit: Self.misspelledFit, isFullName: false)
        }

        let telling = name.stems.filter { !Vocabulary.placeKinds.contains($0) }
        let lists = telling.compactMap { namesByStem[$0] }.filter { $0.count <= Self.mostNamesPerWord }
        let overlapping = Set(lists.joined()).sorted().compactMap { index -> PlaceCandidate? in
            let overlap = overlap(of: name, and: fullNames[index].name)
            guard overlap >= Self.leastOverlap else { return nil }
            let place = places[fullNames[index].placeIndex]
            return PlaceCandidate(place: place, fit: Self.bestOverlapFit * overlap, isFullName: false)
        }
        return misspelled + overlapping
    }

    /// The share of two names' words that both have (Dice's coefficient), in which a rare word counts for more.
    private func overlap(of name: PlaceName, and other: PlaceName) -> Double {
        func weight(of stems: [String]) -> Double {
            stems.reduce(0) { sum, stem in
                let nameCount = namesByStem[stem]?.count ?? 1
                return sum + log(1 + Double(fullNames.count) / Double(nameCount))
            }
        }
        return 2 * weight(of: name.stems.filter(other.stems.contains))
            / (weight(of: name.stems) + weight(of: other.stems))
    }

    private mutating func add(_ name: PlaceName, ofPlaceAt index: Int, fit: Double, townStems: Set<String>) {
        // A platform or a gate may have only a number for a name.
        guard name.key.contains(where: \.isLetter) else { return }
        entriesByKey[name.key, default: []].append(Entry(placeIndex: index, fit: fit, isFullName: true))
        for stem in Set(name.stems) {
            namesByStem[stem, default: []].append(fullNames.count)
        }
        fullNames.append((name, Spelling(name.key), index))

        guard !places[index].isLocality else { return }
        for form in name.otherForms(kind: places[index].value, townStems: townStems) {
            entriesByKey[form.name.key, default: []].append(
                Entry(placeIndex: index, fit: fit * form.fit, isFullName: false))
        }
    }
}
