extension StartingPoint {
    /// An address is clear if one town is more probable than this.
    private static let clearProbability = 0.9
    /// The chance that someone lives where their own contact card says.
    private static let ownCardConfidence = 0.9

    /// A guess from the addresses on the person's own contact card, homes first. It is nil unless one of them is clear.
    package init?(ownAddresses addresses: [PostalAddress]) {
        let towns = Towns.shared
        let homesFirst = addresses.filter { $0.kind == .home } + addresses.filter { $0.kind != .home }
        for address in homesFirst {
            let match = AddressMatch(address, in: towns)
            guard let clear = match.candidates.first(where: { $0.weight > Self.clearProbability }) else { continue }

            var locality = towns.locality(of: clear.town)
            locality.postalCode = match.postalCode(ifPlausibleFor: clear.town, in: towns)
            self.init(
                locality, source: .contacts, confidence: Self.ownCardConfidence,
                explanation: "Your own contact card has an address in \(locality.name).")
            return
        }
        return nil
    }
}
