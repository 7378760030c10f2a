/// A town that a name or an address may mean.
struct TownCandidate {
    let town: TownID
    /// How likely this town is, compared with the other candidates in the same list. The unit depends on where the list
    /// came from. After a look-up by name, a weight is based on the town's population, since a larger town is more
    /// often meant. In an ``AddressMatch``, the weights have been scaled to probabilities.
    let weight: Double
}

extension [TownCandidate] {
    var likeliest: TownCandidate? {
        self.max { $0.weight < $1.weight }
    }

    var totalWeight: Double {
        reduce(0) { $0 + $1.weight }
    }
}
