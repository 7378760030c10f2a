import Foundation

/// Where the people in an address book live, and what that suggests of its owner. It keeps no address.
///
/// ```swift
/// let tally = AddressTally([[PostalAddress(city: "Phila", region: "PA", kind: .home)], ...])
/// print(tally.guess?.explanation ?? "No idea")
/// ```
public struct AddressTally: Hashable, Sendable {
    /// How many households and offices have something in common.
    public struct Count: Hashable, Sendable {
        /// Such as "Portland, ME, US", "Maine, US" or "04101".
        public let name: String
        /// How many.
        public let count: Int
    }

    /// Near, in the explanation.
    private static let nearMeters = 50_000.0
    /// People move, and their contacts stay behind, so no address book makes it surer than this.
    private static let highestConfidence = 0.98

    /// How many contacts have an address.
    public let contactCount: Int
    /// Commonest first.
    public let cities: [Count]
    /// Commonest first.
    public let regions: [Count]
    /// Commonest first.
    public let postalCodes: [Count]
    /// A city, or with thin or split evidence a region, a country or nothing.
    public private(set) var guess: StartingPoint?

    /// Takes each contact's addresses. Call it away from the main actor, as it may have to read the gazetteer.
    public init(_ contacts: [[PostalAddress]]) { self.init(contacts, in: .shared) }

    package init(_ contacts: [[PostalAddress]], in gazetteer: Gazetteer) {
        let households = Households(contacts, in: gazetteer)
        let region = { (each: Households.Household) in
            each.town.map { gazetteer.towns[$0].region } ?? households.readings[each.reading].region
        }
        let country = { (each: Households.Household) in
            region(each).map { gazetteer.regions[$0].country } ?? households.readings[each.reading].country
        }
        contactCount = contacts.count { !$0.allSatisfy(\.isEmpty) }
        cities = Self.ranked(households.all.compactMap(\.town)) { gazetteer.locality(of: $0).fullName }
        regions = Self.ranked(households.all.compactMap(region).filter { !gazetteer.regions[$0].name.isEmpty }) {
            gazetteer.locality(of: gazetteer.regions[$0].towns.lowerBound, as: .region).fullName
        }
        postalCodes = Self.ranked(households.all.compactMap { households.readings[$0.reading].postalCode }) { $0 }

        let weights = households.weights
        let crowd = Crowd(weights, in: gazetteer)
        let peaks: [(weight: Double, town: Int)] = weights.keys.map { (weight: crowd.weight(near: $0), town: $0) }
            .sorted(by: >)
        guess = cityGuess(peaks, households, gazetteer)
        // An address that could not be placed at all is no evidence either way.
        let total = households.all.reduce(0) { $0 + (country($1) != nil || !$1.towns.isEmpty ? $1.weight : 0) }
        for (level, area) in [(Gazetteer.Level.region, region), (.country, country)] where guess == nil {
            let groups = Dictionary(grouping: households.all.filter { area($0) != nil }) { area($0) ?? 0 }
            guard let (weight, best) = groups.map({ ($1.reduce(0) { $0 + $1.weight }, $0) }).max(by: <),
                let group = groups[best], group.count >= 2, weight >= 0.65 * total
            else { continue }
            let isInside = { (town: Int) in
                (level == .region ? gazetteer.towns[town].region : gazetteer.country(of: town)) == best
            }
            guard let town = peaks.map(\.town).first(where: isInside) ?? gazetteer.largestTown(where: isInside) else {
                continue
            }
            let locality = gazetteer.locality(of: town, as: level)
            let clarity = group.map { $0.town == nil ? 1 : $0.likeliest?.weight ?? 1 }.max() ?? 1
            let voices = min(weight, Double(Set(group.flatMap(\.contacts)).count))
            guess = point(
                locality, confidence: clarity * weight / total * voices / (voices + 1.5), from: group,
                "in \(locality.phrase)")
        }
    }

    private func cityGuess(_ peaks: [(weight: Double, town: Int)], _ households: Households, _ gazetteer: Gazetteer)
        -> StartingPoint?
    {
        guard let best = peaks.first else { return nil }
        let (weights, meters) = (
            households.weights,
            { (a: Int, b: Int) in gazetteer.towns[a].coordinate.distance(to: gazetteer.towns[b].coordinate) }
        )
        // Of the towns at the heart of it, the one to name is where the most live.
        let heart = peaks.filter { $0.weight >= 0.85 * best.weight && meters($0.town, best.town) <= Self.nearMeters }
            .map(\.town)
        let standing = { (town: Int) in ((weights[town] ?? 0) * log10(gazetteer.towns[town].population), town) }
        let town = heart.max { standing($0) < standing($1) } ?? best.town
        let near = households.all.filter { $0.town.map { meters($0, town) <= Self.nearMeters } ?? false }
        let rival = peaks.first { meters($0.town, town) > 1.5 * Self.nearMeters }?.weight ?? 0
        // The chance that the lead is real. Counts are taken to vary like Poisson's, but less, as fitted to synthetic books.
        let lead = 0.5 * erfc(-(best.weight - rival) / (1.1 * (best.weight + rival)).squareRoot())
        let thinness = 1.5 / pow(Double(max(near.count, 2)), 2)
        // In a mailing list the largest city leads, and is nobody's home.
        let closeness = min(5 * best.weight / weights.values.reduce(0, +), 1)
        // And the chance that the names were read rightly.
        let clarity = near.map { $0.likeliest?.weight ?? 0 }.max() ?? 0
        let confidence = Self.highestConfidence * lead * closeness * clarity * (1 - thinness)
        guard near.count >= 3, confidence >= 0.6 else { return nil }
        var locality = gazetteer.locality(of: town)
        let codes = near.filter { $0.town == town }.compactMap {
            households.readings[$0.reading].postalCode(for: town, in: gazetteer)
        }
        locality.postalCode = Self.ranked(codes) { $0 }.first?.name
        return point(locality, confidence: confidence, from: near, "near \(locality.name)")
    }

    private func point(_ locality: Locality, confidence: Double, from group: [Households.Household], _ place: String)
        -> StartingPoint
    {
        let count = Set(group.flatMap(\.contacts)).count
        let who = contactCount == 1 ? "Your one contact" : "\(count) of your \(contactCount) contacts"
        return StartingPoint(
            locality, source: .contacts, confidence: min(confidence, Self.highestConfidence),
            "\(who) with an address \(count == 1 ? "is" : "are") \(place).")
    }

    private static func ranked<Key: Hashable>(_ keys: [Key], name: (Key) -> String) -> [Count] {
        Dictionary(keys.map { ($0, 1) }, uniquingKeysWith: +).map { Count(name: name($0), count: $1) }.sorted {
            ($1.count, $0.name) < ($0.count, $1.name)
        }
    }
}

extension Gazetteer {
    func largestTown(where isWanted: (Int) -> Bool) -> Int? {
        towns.indices.filter(isWanted).max { towns[$0].population < towns[$1].population }
    }
}
