import HereaboutsGeo
import HereaboutsOSM

/// Finds the roads of a map by name.
struct StreetIndex: Sendable {
    private struct Entry {
        let name: StreetName
        let roadID: Int
        /// Below 1 for an old or local name, and for a footpath.
        let fit: Double
    }

    /// The ways in which one base is written: alone, and with each spelling of each of its types.
    private struct BaseSpellings {
        let base: String
        let alone: Spelling
        let withTypes: [(type: String, spelling: Spelling)]
    }

    /// Streets of one name whose bounds are no further apart than this are one road.
    private static let widestGapMeters = 1500.0
    private static let otherNameFit = 0.9
    private static let shortFormFit = 0.75
    private static let pathFit = 0.93
    private static let otherEndingFit = 0.9
    /// By the number of mistakes.
    private static let misspellingFits = [1, 0.88, 0.7]
    /// Where a name fits exactly, one that only nearly fits is this much less likely to be meant.
    private static let secondBestFactor = 0.8

    private(set) var roads: [Road] = []
    private var entriesByBase: [String: [Entry]] = [:]
    private var entriesByStem: [String: [Entry]] = [:]
    private var roadIDsByStreet: [Int: Int] = [:]
    private var spellings: [BaseSpellings] = []
    /// The names that addresses give for their streets, by base.
    private var addressNames: [String: [(name: StreetName, text: String)]] = [:]

    init(streets: [MapStreet], addressStreetNames: [String]) {
        var streetsByName: [StreetName: [MapStreet]] = [:]
        var namesInOrder: [StreetName] = []
        for street in streets {
            guard let name = Self.parse(street.name) else { continue }
            if streetsByName[name] == nil { namesInOrder.append(name) }
            streetsByName[name, default: []].append(street)
        }
        for name in namesInOrder {
            for group in Self.groupNeighbors(streetsByName[name] ?? []) {
                addRoad(named: name, of: group)
            }
        }
        for text in addressStreetNames {
            addAddressName(text)
        }
        spellings = entriesByBase.sorted { $0.key < $1.key }.map(Self.spellings)
    }

    /// The roads that some words may name, with no allowance for misspelling.
    func candidates(for words: ArraySlice<Word>) -> [RoadCandidate] {
        guard let name = StreetName(words) else { return [] }
        var found = candidates(among: entriesByBase[name.base], for: name)

        // What seemed a type may belong to the base, as in "Abbey Court" for Abbey Court Road.
        if name.type != nil, let untyped = StreetName(words, readsType: false) {
            found += candidates(among: entriesByBase[untyped.base], for: untyped)
        }
        if found.isEmpty, name.type != nil || words.count > 1 {
            found = candidates(among: entriesByStem[name.baseStem], for: name, factor: Self.otherEndingFit)
        }
        return Self.ranked(found)
    }

    /// The roads whose names some words may be a misspelling of.
    func correctedCandidates(for words: ArraySlice<Word>) -> [RoadCandidate] {
        guard let name = StreetName(words), let untyped = StreetName(words, readsType: false) else { return [] }
        let base = Spelling(name.base)
        let whole = Spelling(untyped.base)

        var found: [RoadCandidate] = []
        for known in spellings where known.base != name.base {
            if let mistakes = base.mistakes(from: known.alone) {
                found += candidates(among: entriesByBase[known.base], for: name, factor: Self.misspellingFits[mistakes])
            }
            // A mistake in the type keeps it from being recognised.
            guard name.type == nil else { continue }
            for (type, spelling) in known.withTypes {
                guard let mistakes = whole.mistakes(from: spelling), mistakes > 0 else { continue }
                let entries = entriesByBase[known.base]?.filter { $0.name.type == type }
                found += candidates(among: entries, for: untyped, factor: Self.misspellingFits[mistakes])
            }
        }
        return Self.ranked(found)
    }

    func road(ofStreet id: Int) -> Road? {
        roadIDsByStreet[id].map { roads[$0] }
    }

    /// The ways in which addresses may write a road's name, and whether each is exactly that name.
    func addressNames(of road: Road) -> [(text: String, isExact: Bool)] {
        let agreeing = (addressNames[road.name.base] ?? []).filter { $0.name.agrees(with: road.name) }
        return agreeing.map { ($0.text, $0.name == road.name) }
    }

    private func candidates(among entries: [Entry]?, for name: StreetName, factor: Double = 1) -> [RoadCandidate] {
        (entries ?? []).map { entry in
            RoadCandidate(
                road: roads[entry.roadID], fit: name.fit(to: entry.name) * entry.fit * factor,
                isFullName: name.type == entry.name.type)
        }
    }

    /// Each road once, the best first.
    private static func ranked(_ candidates: [RoadCandidate]) -> [RoadCandidate] {
        var seenIDs: Set<Int> = []
        var best = candidates.sorted { $0.fit > $1.fit }.filter { seenIDs.insert($0.road.id).inserted }
        guard best.first?.fit == 1 else { return best }

        for index in best.indices where best[index].fit < 1 {
            best[index].fit *= secondBestFactor
        }
        return best
    }
}

// MARK: - Building

extension StreetIndex {
    private static func parse(_ text: String) -> StreetName? {
        StreetName(Word.split(text)[...])
    }

    private static func groupNeighbors(_ streets: [MapStreet]) -> [[MapStreet]] {
        var groups: [[MapStreet]] = []
        for street in streets {
            func isNeighbor(_ other: MapStreet) -> Bool {
                street.bounds.edgeDistance(from: other.bounds.center) - other.bounds.radiusMeters <= widestGapMeters
            }
            let firstNear = groups.partition { $0.contains(where: isNeighbor) }
            let joined = groups[firstNear...].flatMap(\.self) + [street]
            groups.replaceSubrange(firstNear..., with: [joined])
        }
        return groups
    }

    private mutating func addRoad(named name: StreetName, of streets: [MapStreet]) {
        let longest = streets.max { $0.bounds.radiusMeters < $1.bounds.radiusMeters } ?? streets[0]
        let road = Road(
            id: roads.count, displayName: longest.name, name: name, streetIDs: streets.map(\.id),
            bounds: streets.reduce(streets[0].bounds) { $0.union($1.bounds) }, isPath: streets.allSatisfy(\.isPath))
        roads.append(road)
        for street in streets {
            roadIDsByStreet[street.id] = road.id
        }

        let fit = road.isPath ? Self.pathFit : 1
        add(Entry(name: name, roadID: road.id, fit: fit))
        if let gridLine = name.gridLine {
            add(Entry(name: gridLine, roadID: road.id, fit: fit * Self.otherNameFit))
        }
        for shortName in name.shortForms {
            add(Entry(name: shortName, roadID: road.id, fit: fit * Self.shortFormFit))
        }
        for otherName in Set(streets.flatMap(\.otherNames)).sorted().compactMap(Self.parse) {
            add(Entry(name: otherName, roadID: road.id, fit: fit * Self.otherNameFit))
        }
    }

    private mutating func addAddressName(_ text: String) {
        guard let name = Self.parse(text) else { return }
        addressNames[name.base, default: []].append((name, text))

        let hasRoad = entriesByBase[name.base]?.contains {
            roads[$0.roadID].name == $0.name && $0.name.agrees(with: name)
        }
        guard hasRoad != true else { return }
        add(Entry(name: name, roadID: roads.count, fit: 1))
        roads.append(Road(id: roads.count, displayName: text, name: name, streetIDs: [], bounds: nil, isPath: false))
    }

    private mutating func add(_ entry: Entry) {
        entriesByBase[entry.name.base, default: []].append(entry)
        entriesByStem[entry.name.baseStem, default: []].append(entry)
    }

    private static func spellings(ofBase base: String, entries: [Entry]) -> BaseSpellings {
        let types = Set(entries.compactMap(\.name.type)).sorted()
        let withTypes = types.flatMap { type in
            (Vocabulary.streetTypeSpellings[type] ?? []).map { (type, Spelling(base + $0)) }
        }
        return BaseSpellings(base: base, alone: Spelling(base), withTypes: withTypes)
    }
}
