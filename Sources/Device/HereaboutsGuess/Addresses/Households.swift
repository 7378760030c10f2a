import Foundation

/// An address book's distinct homes and offices, each placed with the help of the others.
struct Households {
    struct Household {
        var reading: Int
        var weight: Double
        var contacts: [Int]
        /// The chance of each town.
        var towns: [(town: Int, weight: Double)] = []

        var likeliest: (town: Int, weight: Double)? { towns.max { $0.weight < $1.weight } }
        /// Nil if several are about as likely.
        var town: Int? { likeliest.flatMap { $0.weight >= 0.6 ? $0.town : nil } }
    }

    private(set) var all: [Household] = []
    private(set) var readings: [Reading] = []

    init(_ contacts: [[PostalAddress]], in gazetteer: Gazetteer) {
        var (known, buildings) = ([PostalAddress: Int](), [String: Int]())
        for (contact, addresses) in contacts.enumerated() {
            let hasHome = addresses.contains { $0.kind == .home }
            for address in addresses.prefix(20) where !address.isEmpty {
                var place = address
                (place.kind, place.street) = (.other, address.city.isEmpty ? address.street : "")
                if known[place] == nil {
                    known[place] = readings.count
                    readings.append(Reading(place, in: gazetteer))
                }
                let index = known[place] ?? 0
                let weight =
                    (address.kind == .home ? 1 : address.kind == .other ? 0.7 : 0.4)
                    * (hasHome && address.kind != .home ? 0.5 : 1)
                // With no street, only one contact's addresses can be told to be the same.
                let building =
                    address.street.contains(where: \.isNumber) || !address.city.isEmpty
                        || address.street.count { $0 == "," || $0.isNewline } > 2
                    ? Spelling.building(address.street) : ""
                let town = readings[index].towns.max { $0.weight < $1.weight }.map { String($0.town) }
                let key = (building.isEmpty ? "\(contact)" : building) + " " + (town ?? Spelling.key(address.city))
                if let same = buildings[key] {
                    all[same].weight = max(all[same].weight, weight)
                    all[same].contacts.append(contact)
                } else {
                    buildings[key] = all.count
                    all.append(
                        Household(reading: index, weight: weight, contacts: [contact], towns: readings[index].towns))
                }
            }
        }
        settleNamesakes(in: gazetteer)
    }

    /// The weight in each town.
    var weights: [Int: Double] {
        all.reduce(into: [:]) { sums, household in
            for (town, chance) in household.towns where chance > 0.01 {
                sums[town, default: 0] += chance * household.weight
            }
        }
    }

    /// A Springfield with no state is the one that the other addresses are near.
    private mutating func settleNamesakes(in gazetteer: Gazetteer) {
        var (firm, byCountry) = ([Int: Double](), [Int: Double]())
        for household in all {
            guard let (town, chance) = household.likeliest, chance > 0.9 else { continue }
            firm[town, default: 0] += household.weight
            byCountry[gazetteer.country(of: town), default: 0] += household.weight
        }
        let (crowd, total) = (Crowd(firm, in: gazetteer), byCountry.values.reduce(1, +))
        var support: [Int: Double] = [:]
        for index in all.indices where all[index].likeliest?.weight ?? 1 < 1 {
            let own = all[index].likeliest.flatMap { $0.weight > 0.9 ? $0.town : nil }
            let odds = all[index].towns.map { town, chance in
                let near = support[town] ?? crowd.weight(near: town)
                support[town] = near
                let others = max(near - (town == own ? firm[town] ?? 0 : 0), 0)
                return (
                    town, chance * (1 + 30 * others) * (1 + 100 * (byCountry[gazetteer.country(of: town)] ?? 0) / total)
                )
            }
            let sum = odds.reduce(max(1 - all[index].towns.reduce(0) { $0 + $1.weight }, 0)) { $0 + $1.1 }
            all[index].towns = odds.map { ($0, $1 / sum) }
        }
    }
}
