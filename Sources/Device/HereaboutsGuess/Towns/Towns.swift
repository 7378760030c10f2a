import Foundation

/// A town's index in ``Towns/all``.
package typealias TownID = Int
/// A region's index in ``Towns/regions``.
package typealias RegionID = Int
/// A country's index in ``Towns/countries``.
package typealias CountryID = Int

/// The built-in list of the world's towns of 5,000 people or more, every US town, and US ZIP codes.
///
/// The guess of where someone lives, and the search for a city by name, look places up here, so that they need no
/// network.
package final class Towns: Sendable {
    package struct Country: Sendable {
        /// The two letters of ISO 3166.
        package let code: String
        package let name: String
        /// The forms that its postal codes take, with # for a digit and @ for a letter.
        let postalCodeShapes: [String]
    }

    /// A state, province or the like.
    package struct Region: Sendable {
        package let country: CountryID
        /// Empty if it is not known.
        package let name: String
        /// The short form that postal addresses use, such as "PA". Empty if they use none.
        package let abbreviation: String
        /// The identifier of its usual time zone.
        let timeZone: String
        /// The region's towns, which are consecutive in ``Towns/all``. The range grows while the file is read.
        package var towns: Range<TownID>
    }

    package struct Town: Sendable {
        package let name: String
        package let coordinate: Coordinate
        package let region: RegionID
        /// The file stores this as a rounded logarithm, in steps of about 26%, so it is only approximate.
        package let population: Double
    }

    /// Where a US ZIP code is.
    package struct ZIPArea: Sendable {
        package let coordinate: Coordinate
        package let region: RegionID
    }

    /// Where the people of a time zone live.
    struct ZoneCenter: Sendable {
        /// The position of the zone's largest city.
        let coordinate: Coordinate
        /// The share of the zone's townspeople who live within 50 km of that city.
        let populationShare: Double
    }

    /// Everything that ``TownsFileReader`` reads from the built-in file.
    struct Tables {
        var countries: [Country] = []
        var regions: [Region] = []
        var towns: [Town] = []
        /// Finds towns by name.
        var townNames = TownNameIndex()
        /// The keys of this table and the next are names, codes and abbreviations in the standard spelling of
        /// ``Spelling/key(_:)``, such as "newyork".
        var countryByKey: [String: CountryID] = [:]
        var regionsByKey: [String: [RegionID]] = [:]
        /// Indexed by the ZIP code as a number. Nil where the list has no such code.
        var zipAreas = [ZIPArea?](repeating: nil, count: 100_000)
        /// By the time zone's identifier.
        var zoneCenters: [String: ZoneCenter] = [:]
    }

    /// The file is parsed when this is first used, and the result stays in memory.
    package static let shared = Towns()

    let tables = TownsFileReader.readBuiltInFile()

    /// Parses the file again. A benchmark does so to time it, and all else uses ``shared``.
    package init() {}

    package var countries: [Country] { tables.countries }
    package var regions: [Region] { tables.regions }
    package var all: [Town] { tables.towns }

    package subscript(town: TownID) -> Town { tables.towns[town] }

    package func country(of town: TownID) -> CountryID {
        regions[self[town].region].country
    }

    func isInUnitedStates(_ town: TownID) -> Bool {
        countries[country(of: town)].code == "US"
    }

    func meters(from first: TownID, to second: TownID) -> Double {
        self[first].coordinate.distance(to: self[second].coordinate)
    }
}
