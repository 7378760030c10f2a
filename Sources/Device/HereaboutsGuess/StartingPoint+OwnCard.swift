extension StartingPoint {
    /// An address may fit several towns, as "Springfield" does. It is *clear* if one of them has a probability (its
    /// `weight`) above this.
    private static let clearProbability = 0.9
    /// The chance that someone lives where their own contact card says.
    private static let ownCardConfidence = 0.9

    /// Guesses where the person lives from the addresses on their own contact card. The first clear address is used,
    /// and home addresses are tried before any others. Returns nil if none is clear.
    package init?(ownAddresses addresses: [PostalAddress]) {
        let towns = Towns.shared
        let homesFirst = addresses.filter { $0.kind == .home } + addresses.filter { $0.kind != .home }
        for address in homesFirst {
            let match = AddressMatch(address, in: towns)
            // The threshold is over a half, so at most one town can pass it.
            guard let clearCandidate = match.candidates.first(where: { $0.weight > Self.clearProbability }) else {
                continue
            }

            var locality = towns.locality(of: clearCandidate.town)
            locality.postalCode = match.postalCode(ifPlausibleFor: clearCandidate.town, in: towns)
            self.init(
                locality, source: .contacts, confidence: Self.ownCardConfidence,
                explanation: "Your own contact card has an address in \(locality.name).")
            return
        }
        return nil
    }
}
