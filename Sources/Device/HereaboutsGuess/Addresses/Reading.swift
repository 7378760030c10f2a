import Foundation

/// Where an address may be, going by nothing but itself.
struct Reading {
    /// A ZIP code further than this from a town is not its own.
    private static let zipMeters = 35_000.0

    /// Their weights add up to one, or to less if it may be in none of them.
    private(set) var towns: [(town: Int, weight: Double)] = []
    /// As stated, for when no town is known.
    private(set) var region: Int?
    private(set) var country: Int?
    private var code: PostalCode?

    var postalCode: String? { code?.text }

    init(_ address: PostalAddress, in gazetteer: Gazetteer) {
        self.init(fieldsOf: address, in: gazetteer, allowsSlips: false)
        guard towns.isEmpty else { return }
        let isInStreet = address.city.isEmpty
        let text = [isInStreet ? address.street : address.city, address.region, address.postalCode, address.country]
            .joined(separator: ",")
        let split = PostalAddress.ways(toSplit: text, in: gazetteer)
        // Only in one field, and last of all, may the region's name be the city's, as in "5 Park Avenue, New York".
        let (likely, unlikely) = (
            split.filter { $0.region == split.first?.region },
            isInStreet ? split.filter { $0.region != split.first?.region } : []
        )
        let slips = isInStreet ? Array(likely.prefix(2)) : [address]
        for (each, allowsSlips) in likely.map({ ($0, false) }) + slips.map({ ($0, true) })
            + unlikely.map({ ($0, false) })
        {
            let other = Reading(fieldsOf: each, in: gazetteer, allowsSlips: allowsSlips)
            if !other.towns.isEmpty || (region, country) == (nil, nil) { self = other }
            if !towns.isEmpty { return }
        }
        guard let zip = zip(in: gazetteer), region ?? zip.region == zip.region,
            let town = gazetteer.town(at: zip.coordinate, in: zip.region)
        else { return }
        // Many countries have codes of five digits, and villages that are not in the gazetteer.
        let isAmerican =
            country != nil || region != nil
            || isInStreet && (!address.postalCode.isEmpty || split.allSatisfy(\.city.isEmpty))
        towns = [(town, isAmerican ? 1 : 0.01)]
    }

    private init(fieldsOf address: PostalAddress, in gazetteer: Gazetteer, allowsSlips: Bool) {
        country = gazetteer.country(named: address.country)
        let regions = gazetteer.regions(named: address.region, in: country)
        let lands = regions.map { gazetteer.countries[gazetteer.regions[$0].country].code }
        let isZIP = lands.contains("US") && !lands.contains("AU")
        code = PostalCode(address.postalCode, isZIP: isZIP)
        let (key, zip) = (Spelling.key(address.city), zip(in: gazetteer))
        region = regions.count == 1 ? regions[0] : regions.first { $0 == zip?.region }
        var found = gazetteer.towns(
            hashed: allowsSlips ? Spelling.slips(of: key) : key.isEmpty ? [] : [Spelling.hash(key.utf8)])
        found.removeAll { country ?? gazetteer.country(of: $0.town) != gazetteer.country(of: $0.town) }
        let isNear = { (town: Int) in
            zip.map {
                $0.region == gazetteer.towns[town].region
                    && $0.coordinate.distance(to: gazetteer.towns[town].coordinate) <= Self.zipMeters
            } ?? false
        }
        let (near, inside) = (
            found.filter { isNear($0.town) }, found.filter { regions.contains(gazetteer.towns[$0.town].region) }
        )
        // Only the US has all of its towns here. An Italian "MI" is no state, and a British county is no region.
        let states = Set(regions.map { gazetteer.regions[$0].country })
        let elsewhere = found.filter { each in
            let isLarge = gazetteer.towns[each.town].population >= 50_000
            return !states.contains(gazetteer.country(of: each.town))
                && (regions.isEmpty || isLarge && region != zip?.region) && (isLarge || !allowsSlips)
        }
        found =
            !near.isEmpty && (inside.isEmpty || inside.contains { isNear($0.town) })
            ? near : inside.isEmpty ? elsewhere : inside
        // With nothing else to go by, a US town's name yields to a code that is far from it.
        if near.isEmpty, zip != nil, regions.isEmpty {
            found.removeAll { gazetteer.code(of: $0.town) == "US" && $0.weight < 50_000 }
        }
        if let code, inside.isEmpty, country == nil {
            // Any five digits fit the US, so there the code must be near.
            let fits = { (town: Int) in
                gazetteer.code(of: town) == "US"
                    ? isNear(town) : gazetteer.countries[gazetteer.country(of: town)].shapes.contains(code.shape)
            }
            if code.isDistinctive
                || found.contains(where: {
                    fits($0.town) && $0.weight >= 0.01 * (found.map(\.weight).max() ?? 0)
                        || fits($0.town) && code.zip == nil
                })
            {
                found.removeAll { !fits($0.town) }
            }
        }
        let total = found.reduce(0) { $0 + $1.weight }
        towns = found.map { ($0.town, $0.weight / total) }
    }

    /// Nil if it is known to be another town's. Only US codes can be checked.
    func postalCode(for index: Int, in gazetteer: Gazetteer) -> String? {
        guard gazetteer.code(of: index) == "US" else { return postalCode }
        guard let zip = code?.zip.flatMap({ gazetteer.tables.zips[$0] }) else { return nil }
        let (town, meters) = (gazetteer.towns[index], gazetteer.towns[index].coordinate.distance(to: zip.coordinate))
        return town.region == zip.region && meters <= min(max(25 * town.population.squareRoot(), 8000), Self.zipMeters)
            ? postalCode : nil
    }

    private func zip(in gazetteer: Gazetteer) -> (coordinate: Coordinate, region: Int)? {
        country.map { ["US", "PR"].contains(gazetteer.countries[$0].code) } == false
            ? nil : code?.zip.flatMap(gazetteer.zip)
    }
}
