/// A town that a name or an address may mean.
struct TownCandidate {
    let town: TownID
    /// How likely it is beside the other candidates. A look-up by name gives a population here, and
    /// ``AddressMatch`` scales the weights to probabilities.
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
