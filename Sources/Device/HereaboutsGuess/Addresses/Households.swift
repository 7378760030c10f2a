/// Groups an address book's addresses into distinct homes and offices, which are both called *households*. It finds
/// each one's town, using the other households to choose between towns of one name.
///
/// ``AddressTally`` counts the result, and guesses from it where the address book's owner lives. A household's *weight*
/// is how much it counts in that guess. Its *candidates* are the towns that it may be in, and a candidate's `weight` is
/// a probability.
struct Households {
    /// What two addresses of one household have in common.
    private struct Identity: Hashable {
        enum Site: Hashable {
            /// The street address without any flat or suite, as ``BuildingKey`` reduces it.
            case building(String)
            /// The contact's index, for an address with no street. Such addresses in one city are one household if they
            /// belong to one contact, and are otherwise taken to be different.
            case contact(Int)
        }

        enum City: Hashable {
            case known(TownID)
            /// A name that is not in the list of towns, in the standard spelling of ``Spelling``.
            case unknown(String)
        }

        let site: Site
        let city: City
    }

    /// A contact's addresses beyond this many are ignored.
    private static let mostAddressesPerContact = 20
    /// This and `otherWeight` are the weights of addresses that are not labelled as homes. A home has a weight of 1.
    private static let workWeight = 0.4
    private static let otherWeight = 0.7
    /// The weight of an address that is not a home is multiplied by this if the same contact has a home address too.
    private static let factorIfContactHasHome = 0.5
    /// A town that is no more probable than this gets none of a household's weight.
    private static let negligibleProbability = 0.01

    private(set) var all: [Household] = []
    private let towns: Towns
    /// Where each household is in `all`.
    private var indexByIdentity: [Identity: Int] = [:]
    /// Many addresses differ only in their streets, and are looked up once.
    private var matchCache: [PostalAddress: AddressMatch] = [:]

    /// - Parameters:
    ///   - contacts: The addresses of each contact.
    ///   - towns: The list in which to look them up.
    init(_ contacts: [[PostalAddress]], in towns: Towns) {
        self.towns = towns
        for (contact, addresses) in contacts.enumerated() {
            let hasHome = addresses.contains { $0.kind == .home }
            for address in addresses.prefix(Self.mostAddressesPerContact) where !address.isEmpty {
                add(address, of: contact, weight: Self.weight(of: address.kind, contactHasHome: hasHome))
            }
        }

        // A "Springfield" with no state is taken to be the one near the address book's unambiguous addresses.
        var resolver = NamesakeResolver(all, in: towns)
        for index in all.indices {
            all[index].candidates = resolver.resolve(all[index].candidates)
        }
    }

    /// The households' weights, shared among the towns that they may be in.
    var weightByTown: [TownID: Double] {
        var sums: [TownID: Double] = [:]
        for household in all {
            for candidate in household.candidates where candidate.weight > Self.negligibleProbability {
                sums[candidate.town, default: 0] += candidate.weight * household.weight
            }
        }
        return sums
    }

    private mutating func add(_ address: PostalAddress, of contact: Int, weight: Double) {
        let match = cachedMatch(for: address)
        let identity = Identity(site: Self.site(of: address, contact: contact), city: Self.city(of: address, match))

        if let index = indexByIdentity[identity] {
            // A household counts once however many contacts share it, with the greatest weight of their addresses.
            all[index].weight = max(all[index].weight, weight)
            all[index].contacts.append(contact)
        } else {
            indexByIdentity[identity] = all.count
            all.append(Household(match: match, weight: weight, contacts: [contact], candidates: match.candidates))
        }
    }

    private mutating func cachedMatch(for address: PostalAddress) -> AddressMatch {
        // The parts that do not affect the town are blanked, so that more addresses share an entry in the cache.
        var reduced = address
        reduced.kind = .other
        // The street field matters only if the city field is empty, since it may then hold the whole address.
        if !address.city.isEmpty { reduced.street = "" }

        if let cached = matchCache[reduced] { return cached }
        let match = AddressMatch(reduced, in: towns)
        matchCache[reduced] = match
        return match
    }

    private static func weight(of kind: PostalAddress.Kind, contactHasHome: Bool) -> Double {
        let factor = contactHasHome ? factorIfContactHasHome : 1
        switch kind {
        case .home: return 1
        case .work: return workWeight * factor
        case .other: return otherWeight * factor
        }
    }

    private static func site(of address: PostalAddress, contact: Int) -> Identity.Site {
        let building = mayNameStreet(address) ? BuildingKey.of(street: address.street) : ""
        return building.isEmpty ? .contact(contact) : .building(building)
    }

    /// Whether the street field may really hold a street. It may if the address has a separate city. Otherwise the
    /// field may hold the whole address, which can be as little as "Boston, MA, USA". A number or a fourth part then
    /// suggests a street.
    private static func mayNameStreet(_ address: PostalAddress) -> Bool {
        if !address.city.isEmpty || address.street.contains(where: \.isNumber) { return true }
        let partCount = address.street.count { $0 == "," || $0.isNewline } + 1
        return partCount >= 4
    }

    private static func city(of address: PostalAddress, _ match: AddressMatch) -> Identity.City {
        guard let likeliest = match.candidates.likeliest else { return .unknown(Spelling.key(address.city)) }
        return .known(likeliest.town)
    }
}
