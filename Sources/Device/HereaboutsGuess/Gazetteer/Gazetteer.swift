import Foundation

/// The world's towns of 5,000 people or more, every US town, and US ZIP codes. It is read at its first use, and stays.
package final class Gazetteer: Sendable {
    package struct Country: Sendable {
        package let code: String
        package let name: String
        /// Of its postal codes, with # for a digit and @ for a letter.
        let shapes: [String]
    }

    package struct Region: Sendable {
        package let country: Int
        /// Empty if it is not known.
        package let name: String
        package let abbreviation: String
        let zone: String
        package var towns: Range<Int>
    }

    package struct Town: Sendable {
        package let name: String
        package let coordinate: Coordinate
        package let region: Int
        /// Within a quarter.
        package let population: Double
    }

    struct Name: Sendable {
        let key: String
        let hash: UInt64
        let town: Int32
        let isAlias: Bool
        /// The one before it in its bucket, or -1.
        let previous: Int32
    }

    struct Tables {
        var countries: [Country] = []
        var regions: [Region] = []
        var towns: [Town] = []
        var names: [Name] = []
        /// For each bucket of hashes.
        var lastName = [Int32](repeating: -1, count: 1 << 18)
        var countryByKey: [String: Int] = [:]
        var regionsByKey: [String: [Int]] = [:]
        var zips = [(coordinate: Coordinate, region: Int)?](repeating: nil, count: 100_000)
        /// Where its largest city is, and the share of its townspeople who live within 50 km of that.
        var zones: [String: (coordinate: Coordinate, share: Double)] = [:]
    }

    package static let shared = Gazetteer()

    /// Countries' names in other languages, which are seldom needed.
    private static let translations: [String: String] = {
        let languages = ["de", "fr", "es", "it", "pt", "nl", "pl", "sv", "da", "ru", "tr", "ja", "zh", "ko", "en"].map(
            Locale.init(identifier:))
        let pairs = ([Locale.current] + languages).flatMap { locale in
            shared.countries.compactMap { country in
                locale.localizedString(forRegionCode: country.code).map {
                    (Spelling.key($0), country.code.lowercased())
                }
            }
        }
        return Dictionary(pairs) { $1 }
    }()

    let tables = Tables.builtIn()

    package init() {}

    package var countries: [Country] { tables.countries }
    package var regions: [Region] { tables.regions }
    package var towns: [Town] { tables.towns }

    package func country(of town: Int) -> Int { regions[towns[town].region].country }

    package func code(of town: Int) -> String { countries[country(of: town)].code }

    func country(named name: String) -> Int? {
        guard case let key = Spelling.key(name), !key.isEmpty else { return nil }
        return tables.countryByKey[key] ?? Self.translations[key].flatMap { tables.countryByKey[$0] }
    }

    func regions(named name: String, in country: Int?) -> [Int] {
        tables.regionsByKey[Spelling.key(name)]?.filter { country ?? regions[$0].country == regions[$0].country } ?? []
    }

    /// Each with how likely it is to be meant, before anything else is known.
    func towns(hashed hashes: [UInt64]) -> [(town: Int, weight: Double)] {
        var found: [(town: Int, weight: Double)] = []
        for hash in hashes {
            var index = Int(tables.lastName[Int(hash >> 46)])
            while index >= 0 {
                if tables.names[index].hash == hash, case let town = Int(tables.names[index].town),
                    !found.contains(where: { $0.town == town })
                {
                    found.append((town, towns[town].population * (tables.names[index].isAlias ? 0.1 : 1)))
                }
                index = Int(tables.names[index].previous)
            }
        }
        return found
    }

    /// A code of post boxes has no area, and is taken to be where the nearest number is.
    package func zip(_ code: Int) -> (coordinate: Coordinate, region: Int)? {
        for offset in 0..<100 where tables.zips.indices.contains(code) {
            if offset <= code % 100, let found = tables.zips[code - offset] { return found }
            if offset < 100 - code % 100, let found = tables.zips[code + offset] { return found }
        }
        return nil
    }

    /// The town that a point is most likely in. A large one reaches further.
    package func town(at point: Coordinate, in region: Int? = nil) -> Int? {
        var best = (town: Int?.none, cost: Double.infinity)
        let (squeeze, towns) = (pow(cos(point.latitude * .pi / 180), 2), towns)
        for index in region.map({ regions[$0].towns }) ?? towns.indices {
            let (north, east) = (
                towns[index].coordinate.latitude - point.latitude, towns[index].coordinate.longitude - point.longitude
            )
            let cost = (north * north + east * east * squeeze + 1e-4) / towns[index].population.squareRoot()
            if cost < best.cost { best = (index, cost) }
        }
        return best.town
    }
}
