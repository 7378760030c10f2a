import Foundation
@_exported import HereaboutsGeo
@_exported import HereaboutsModel

/// A city, or else a region or a country. Its parts always belong together.
public struct Locality: Hashable, Sendable, Codable {
    /// What to call it: the narrowest of its parts, in full.
    public var name: String
    /// Nil if it is a whole region or country.
    public var city: String?
    /// A state or province, abbreviated where addresses do so.
    public var region: String?
    /// A postal code in the city.
    public var postalCode: String?
    /// The two letters of ISO 3166.
    public var country: String?
    /// Where to show. For a region or a country it is the likeliest town.
    public var coordinate: Coordinate

    /// Creates one of the app's own, such as its home town.
    public init(name: String, coordinate: Coordinate) {
        (self.name, city, self.coordinate) = (name, name, coordinate)
    }

    /// Such as "Portland, ME, US", which tells it from others of its name.
    public var fullName: String {
        ([name] + [city == nil ? nil : region, city ?? region == nil ? nil : country].compactMap { $0 }).joined(
            separator: ", ")
    }

    /// For the middle of a sentence.
    var phrase: String { region == nil && ["US", "GB", "AE", "PH"].contains(country) ? "the " + name : name }

    /// Cities for what someone has typed so far, with no network: "phil", "portland me", "Köln" or a ZIP code.
    ///
    /// The first call in a process reads the gazetteer, so make it away from the main actor.
    ///
    /// - Parameters:
    ///   - text: The start of a name, a name with its region or country, or an address.
    ///   - point: Cities near this come sooner.
    ///   - limit: The most that are wanted.
    public static func search(_ text: String, near point: Coordinate? = nil, limit: Int = 10) -> [Locality] {
        let (gazetteer, key) = (Gazetteer.shared, Spelling.key(text))
        guard !key.isEmpty else { return [] }
        var weights: [Int: Double] = [:]
        for name in gazetteer.tables.names where name.key.utf8.starts(with: key.utf8) {
            let weight =
                gazetteer.towns[Int(name.town)].population * (name.key == key ? 20 : 1) * (name.isAlias ? 0.03 : 1)
            weights[Int(name.town)] = max(weights[Int(name.town)] ?? 0, weight)
        }
        if weights.isEmpty {
            weights = Dictionary(
                Reading(PostalAddress(street: text), in: gazetteer).towns.map { ($0.town, $0.weight) },
                uniquingKeysWith: max)
        }
        let ranked = weights.map { town, weight in
            (
                weight
                    * (point.map {
                        $0.isValid ? 1 + 2e6 / ($0.distance(to: gazetteer.towns[town].coordinate) + 5e4) : 1
                    } ?? 1), town
            )
        }
        return ranked.sorted(by: >).prefix(max(limit, 0)).map { gazetteer.locality(of: $0.1) }
    }
}

extension Gazetteer {
    enum Level {
        case city, region, country
    }

    func locality(of index: Int, as level: Level = .city) -> Locality {
        let (town, region, country) = (towns[index], regions[towns[index].region], countries[country(of: index)])
        var locality = Locality(name: town.name, coordinate: town.coordinate)
        (locality.region, locality.country) = ([region.abbreviation, region.name].first { !$0.isEmpty }, country.code)
        if level != .city { (locality.name, locality.city) = (region.name, nil) }
        if level == .country || locality.name.isEmpty { (locality.name, locality.region) = (country.name, nil) }
        return locality
    }
}
