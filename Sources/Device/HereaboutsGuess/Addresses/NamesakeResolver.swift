/// Chooses between towns of one name, for ``Households``.
///
/// A *household* is one home or office in an address book. Its *weight* is how much it counts, from 0 to 1, and a home
/// counts as 1. Its *candidates* are the towns that it may be in, and a candidate's `weight` is a probability. An
/// address is *clear* if it leaves little doubt about its town. A "Springfield" with no state is taken to be the
/// Springfield that is near the clear addresses of the same address book.
struct NamesakeResolver {
    /// An address is clear if one town is more probable than this.
    private static let clearProbability = 0.9
    /// A town's odds are multiplied by one plus this for each clear home near it: by 31 for one, and by 61 for two.
    private static let oddsPerNeighbor = 30.0
    /// A town's odds are also multiplied by one plus this times its country's share of the clear households' weight.
    private static let oddsForWholeCountry = 100.0

    private let towns: Towns
    /// The total weight of the clear households in each town.
    private let clearWeightByTown: [TownID: Double]
    private let clearWeightByCountry: [CountryID: Double]
    /// One more than all of the clear weight, so that a single address cannot give its country the whole share.
    private let paddedTotalWeight: Double
    /// Adds up the clear weight in and around any town. Weight counts in full up to 20 km away, and fades to nothing at
    /// 60 km.
    private let areaWeights: AreaWeights
    private var areaWeightCache: [TownID: Double] = [:]

    init(_ households: [Household], in towns: Towns) {
        var byTown: [TownID: Double] = [:]
        var byCountry: [CountryID: Double] = [:]
        for household in households {
            guard let town = Self.clearTown(among: household.candidates) else { continue }
            byTown[town, default: 0] += household.weight
            byCountry[towns.country(of: town), default: 0] += household.weight
        }
        self.towns = towns
        clearWeightByTown = byTown
        clearWeightByCountry = byCountry
        paddedTotalWeight = byCountry.values.reduce(1, +)
        areaWeights = AreaWeights(byTown, in: towns)
    }

    /// One household's candidates, with their probabilities moved towards where the clear addresses are.
    mutating func resolve(_ candidates: [TownCandidate]) -> [TownCandidate] {
        // With no candidate, or with one that is certain, there is nothing to choose.
        guard let likeliest = candidates.likeliest, likeliest.weight < 1 else { return candidates }

        let ownTown = Self.clearTown(among: candidates)
        // Here each `weight` holds *odds*: the candidate's probability times two factors, which may come to over 1.
        var odds: [TownCandidate] = []
        for candidate in candidates {
            // A clear address must not count as its own neighbour. Its own weight is not known here, so all the clear
            // weight in its town is left out. The country's weight is not reduced in this way.
            let ownWeight = candidate.town == ownTown ? clearWeightByTown[candidate.town, default: 0] : 0
            let neighborWeight = max(clearWeight(around: candidate.town) - ownWeight, 0)
            let countryWeight = clearWeightByCountry[towns.country(of: candidate.town), default: 0]

            let neighborFactor = 1 + Self.oddsPerNeighbor * neighborWeight
            let countryFactor = 1 + Self.oddsForWholeCountry * countryWeight / paddedTotalWeight
            odds.append(TownCandidate(town: candidate.town, weight: candidate.weight * neighborFactor * countryFactor))
        }

        // The probabilities add up to less than 1 if the address may be in none of these towns. That chance keeps its
        // odds, and takes part when the odds are scaled back to probabilities.
        let oddsOfNone = max(1 - candidates.totalWeight, 0)
        let totalOdds = odds.reduce(oddsOfNone) { $0 + $1.weight }
        return odds.map { TownCandidate(town: $0.town, weight: $0.weight / totalOdds) }
    }

    private mutating func clearWeight(around town: TownID) -> Double {
        let weight = areaWeightCache[town] ?? areaWeights.weight(around: town)
        areaWeightCache[town] = weight
        return weight
    }

    private static func clearTown(among candidates: [TownCandidate]) -> TownID? {
        guard let likeliest = candidates.likeliest, likeliest.weight > clearProbability else { return nil }
        return likeliest.town
    }
}
