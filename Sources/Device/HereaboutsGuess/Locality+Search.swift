extension Locality {
    /// Towns are ranked by a weight, which starts as the population. It is multiplied by this if the town's whole name
    /// was typed.
    private static let wholeNameFactor = 20.0
    /// A town's weight is multiplied by this if the text matches an alternative name, such as "Cologne" for Köln, and
    /// not its own.
    private static let aliasFactor = 0.03
    /// A town's weight is about doubled at this distance from the point that the search is `near`. Nearer towns gain
    /// more: at 100 km, the weight is multiplied by about 14.
    private static let doublingDistanceMeters = 2_000_000.0
    /// Added to each distance, so that the nearest towns do not gain without limit.
    private static let distancePaddingMeters = 50_000.0

    /// Cities for what someone has typed so far, with no network: "phil", "portland me", "Köln" or a ZIP code.
    ///
    /// The first call in a process parses the built-in list of towns, so make it away from the main actor.
    ///
    /// - Parameters:
    ///   - text: The start of a name, a name with its region or country, or an address.
    ///   - point: A position, such as the device's. The nearer a city is to it, the higher the city is ranked.
    ///   - limit: The most cities that are wanted.
    /// - Returns: The cities, likeliest first.
    public static func search(_ text: String, near point: Coordinate? = nil, limit: Int = 10) -> [Locality] {
        // The built-in list calls every city or village a town. Each result is one of them, as a `Locality`.
        let towns = Towns.shared
        // A key is a name in a standard spelling, with no case, accents or spaces.
        let key = Spelling.key(text)
        guard !key.isEmpty else { return [] }

        var weights = weightsOfNames(startingWith: key, in: towns)
        // No town's name starts with the text, so it is read as an address, such as "portland me" or a ZIP code.
        // `AddressMatch` accepts a whole address in the field `street`.
        if weights.isEmpty {
            let match = AddressMatch(PostalAddress(street: text), in: towns)
            weights = Dictionary(match.candidates.map { ($0.town, $0.weight) }, uniquingKeysWith: max)
        }

        let candidates = weights.map { town, weight in
            TownCandidate(town: town, weight: weight * nearnessFactor(of: towns[town], to: point))
        }
        // A tie goes by the town's id, so that the order is the same on every run.
        let ranked = candidates.sorted { ($0.weight, $0.town) > ($1.weight, $1.town) }
        return ranked.prefix(max(limit, 0)).map { towns.locality(of: $0.town) }
    }

    private static func weightsOfNames(startingWith key: String, in towns: Towns) -> [TownID: Double] {
        var weights: [TownID: Double] = [:]
        for name in towns.tables.townNames.names where name.key.utf8.starts(with: key.utf8) {
            var weight = towns[name.town].population
            if name.key == key { weight *= wholeNameFactor }
            if name.isAlias { weight *= aliasFactor }
            // Several of a town's names may match, and the best match counts.
            weights[name.town] = max(weights[name.town] ?? 0, weight)
        }
        return weights
    }

    private static func nearnessFactor(of town: Towns.Town, to point: Coordinate?) -> Double {
        guard let point, point.isValid else { return 1 }
        return 1 + doublingDistanceMeters / (point.distance(to: town.coordinate) + distancePaddingMeters)
    }
}
