/// One home or office in an address book. It counts once in the guess of where the book's owner lives, however many
/// contacts share it.
struct Household {
    /// A household is taken to be in a town that is at least this probable.
    private static let leastProbabilityOfTown = 0.6

    /// The towns, region and country that its address suggests, without regard to other households.
    let match: AddressMatch
    /// How much it says of where the book's owner lives, from 0 to 1. A home says more than an office.
    var weight: Double
    /// The positions in the address book of the contacts who share it.
    var contacts: [Int]
    /// The towns that it may be in, once the other households have been taken into account. A candidate's `weight` is
    /// the probability of that town, and has nothing to do with the household's own `weight`.
    var candidates: [TownCandidate]

    /// The town that it is in, or nil if none is known or several are about as likely.
    var town: TownID? {
        guard let likeliest = candidates.likeliest, likeliest.weight >= Self.leastProbabilityOfTown else { return nil }
        return likeliest.town
    }

    /// The region of its town, or else the one that its address names.
    func region(in towns: Towns) -> RegionID? {
        town.map { towns[$0].region } ?? match.region
    }

    /// The country of its region, or else the one that its address names.
    func country(in towns: Towns) -> CountryID? {
        region(in: towns).map { towns.regions[$0].country } ?? match.country
    }
}

extension [Household] {
    var totalWeight: Double {
        reduce(0) { $0 + $1.weight }
    }

    /// How many different contacts they have.
    var contactCount: Int {
        Set(flatMap(\.contacts)).count
    }
}
