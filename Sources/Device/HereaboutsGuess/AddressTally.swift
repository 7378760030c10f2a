/// Where the people in an address book live, and what that suggests of its owner. It keeps only counts and the guess,
/// and no contact's name or street.
///
/// `AddressBook` makes one from the device's contacts. An app that has addresses from elsewhere can make its own:
///
/// ```swift
/// let tally = AddressTally([[PostalAddress(city: "Phila", region: "PA", kind: .home)], ...])
/// print(tally.guess?.explanation ?? "No idea")
/// ```
public struct AddressTally: Hashable, Sendable {
    /// How many households and offices are in one city, region or postal code. Contacts who share a building count
    /// once.
    public struct Count: Hashable, Sendable {
        /// Such as "Portland, ME, US", "Maine, US" or "04101".
        public let name: String
        /// The number of households and offices.
        public let count: Int
    }

    /// How many contacts have an address.
    public let contactCount: Int
    /// The cities of the addresses, commonest first.
    public let cities: [Count]
    /// The states and provinces of the addresses, commonest first.
    public let regions: [Count]
    /// The postal codes of the addresses, commonest first.
    public let postalCodes: [Count]
    /// Where the owner probably lives: a city, if at least three households are near it and no other area has nearly as
    /// many. Otherwise it is the state or country that has most of the addresses, or nil if none has.
    public let guess: StartingPoint?

    /// Counts the addresses of each contact.
    ///
    /// Call it away from the main actor, as it may have to parse the built-in list of towns.
    public init(_ contacts: [[PostalAddress]]) {
        self.init(contacts, in: .shared)
    }

    /// Counts the addresses of each contact, and looks their places up in `towns`.
    package init(_ contacts: [[PostalAddress]], in towns: Towns) {
        let households = Households(contacts, in: towns)
        contactCount = contacts.count { !$0.allSatisfy(\.isEmpty) }

        // A household's town and region are ids, which `towns` turns into names.
        cities = Self.ranked(households.all.compactMap(\.town)) { towns.locality(of: $0).fullName }

        // A region's name is empty if the list of towns does not know it.
        let namedRegions = households.all.compactMap { $0.region(in: towns) }.filter { !towns.regions[$0].name.isEmpty }
        regions = Self.ranked(namedRegions) { region in
            // `locality(of:as:)` can name a region only by way of a town in it, and any will do. A region's `towns` is
            // a range of ids, so this takes the first.
            let firstTown = towns.regions[region].towns.lowerBound
            return towns.locality(of: firstTown, as: .region).fullName
        }

        // `match` is what was recognised in the household's own address.
        postalCodes = Self.ranked(households.all.compactMap(\.match.postalCode)) { $0 }
        guess = HomeGuesser(households, contactCount: contactCount, in: towns).bestGuess()
    }

    /// Counts equal values. The commonest come first, and ties are in the order of their names.
    static func ranked<Value: Hashable>(_ values: [Value], name: (Value) -> String) -> [Count] {
        var countByValue: [Value: Int] = [:]
        for value in values { countByValue[value, default: 0] += 1 }

        let counts = countByValue.map { Count(name: name($0.key), count: $0.value) }
        return counts.sorted { $0.count == $1.count ? $0.name < $1.name : $0.count > $1.count }
    }
}
