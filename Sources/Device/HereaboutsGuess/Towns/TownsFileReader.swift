import Foundation
import HereaboutsTowns

/// Parses the built-in `towns.txt` into the tables of ``Towns``. `scripts/gazetteer.py` writes that file.
///
/// After a title, each line has cells between tabs, and its first character says what it describes:
///
/// | Mark | Describes | Cells |
/// |---|---|---|
/// | `@` | A country | Code, name, three-letter code, shapes of postal code between bars |
/// | `=` | A region of that country | Name, any abbreviation, usual time zone |
/// | None | A town in that region | Name, north, east, population, other names |
/// | `#` | A ZIP code in that region | Code, north, east |
/// | `~` | A time zone | Identifier, north and east of its largest city, percentage near that city |
///
/// North and east are in hundredths of a degree. Within a region, each town or ZIP code gives them as differences from
/// the line before, and the first gives them from 0, 0. A time zone gives them in full, and its percentage is the share
/// of its townspeople who live within 50 km of its largest city. The population is optional, and its cell is ten times
/// its logarithm to base 10, so 40 stands for 10,000 people. A *shape* of postal code has # for each digit and @ for
/// each letter. The file is part of the program, so it is trusted: a line with too few cells would crash the parser.
struct TownsFileReader {
    private enum LineMark: UnicodeScalar {
        case country = "@"
        case region = "="
        case zipCode = "#"
        case timeZone = "~"
    }

    /// Names that addresses use and the file lacks, by the country's code.
    private static let otherCountryNames = [
        "US": ["United States of America", "America", "EEUU"],
        "GB": ["UK", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"],
        "NL": ["Holland"], "AE": ["UAE"], "CZ": ["Czech Republic"], "KR": ["Korea"],
    ]

    /// How states and provinces were abbreviated before each had two letters.
    private static let olderAbbreviations = [
        "Alabama": ["Ala"], "Arizona": ["Ariz"], "Arkansas": ["Ark"], "California": ["Calif", "Cal"],
        "Colorado": ["Colo"], "Connecticut": ["Conn"], "Delaware": ["Del"], "Florida": ["Fla"], "Illinois": ["Ill"],
        "Indiana": ["Ind"], "Kansas": ["Kan", "Kans"], "Massachusetts": ["Mass"], "Michigan": ["Mich"],
        "Minnesota": ["Minn"], "Mississippi": ["Miss"], "Montana": ["Mont"], "Nebraska": ["Neb", "Nebr"],
        "Nevada": ["Nev"], "Oklahoma": ["Okla"], "Oregon": ["Ore", "Oreg"], "Pennsylvania": ["Penn", "Penna"],
        "Tennessee": ["Tenn"], "Texas": ["Tex"], "Washington": ["Wash"], "West Virginia": ["W.Va"],
        "Wisconsin": ["Wis", "Wisc"], "Wyoming": ["Wyo"], "Ontario": ["Ont"], "Quebec": ["Que", "PQ"],
        "Alberta": ["Alta"], "Saskatchewan": ["Sask"],
    ]

    /// What a town is taken to have if the file gives it fewer people, or none.
    private static let leastPopulation = 1000.0
    /// The population that each value of a town's population cell stands for, indexed by that value. The last index,
    /// 99, stands for about eight billion people, so every town is covered.
    private static let populationByCell = (0..<100).map { max(pow(10, Double($0) / 10), leastPopulation) }

    private var tables = Towns.Tables()
    /// The position of the line before, in hundredths of a degree.
    private var north = 0
    private var east = 0

    private var currentCountry: CountryID { tables.countries.count - 1 }
    private var currentRegion: RegionID { tables.regions.count - 1 }

    static func readBuiltInFile() -> Towns.Tables {
        // The C module `HereaboutsTowns` holds the file's text, in UTF-8 and ending in a zero byte.
        let text = hereabouts_towns_text()
        let bytes = UnsafeRawBufferPointer(start: text, count: strlen(text))
        let linesAfterTitle = bytes.split(separator: UInt8(ascii: "\n")).dropFirst()

        var reader = TownsFileReader()
        for line in linesAfterTitle { reader.read(line) }
        return reader.tables
    }

    private mutating func read(_ line: Slice<UnsafeRawBufferPointer>) {
        let mark = LineMark(rawValue: UnicodeScalar(line[line.startIndex]))
        let afterMark = mark == nil ? line : line.dropFirst()
        let cells = afterMark.split(separator: UInt8(ascii: "\t"), omittingEmptySubsequences: false).map {
            String(decoding: UnsafeRawBufferPointer(rebasing: $0), as: UTF8.self)
        }

        switch mark {
        case .country: addCountry(cells)
        case .region: addRegion(cells)
        case .zipCode: addZIPCode(cells)
        case .timeZone: addTimeZone(cells)
        case nil: addTown(cells)
        }
    }

    private mutating func addCountry(_ cells: [String]) {
        let shapes = cells[3].split(separator: "|").map(String.init)
        let country = Towns.Country(code: cells[0], name: cells[1], postalCodeShapes: shapes)
        let threeLetterCode = cells[2]
        tables.countries.append(country)

        let names = [country.code, country.name, threeLetterCode] + (Self.otherCountryNames[country.code] ?? [])
        // A name's key is the same whatever its case, accents, punctuation or spaces.
        for name in names { tables.countryByKey[Spelling.key(name)] = currentCountry }
    }

    private mutating func addRegion(_ cells: [String]) {
        let firstTown = tables.towns.count
        let region = Towns.Region(
            country: currentCountry, name: cells[0], abbreviation: cells[1], timeZone: cells[2],
            towns: firstTown..<firstTown)
        tables.regions.append(region)
        resetPosition()

        let names = [region.name, region.abbreviation] + (Self.olderAbbreviations[region.name] ?? [])
        for key in Set(names.map(Spelling.key)) where !key.isEmpty {
            tables.regionsByKey[key, default: []].append(currentRegion)
        }
    }

    private mutating func addTown(_ cells: [String]) {
        let id = tables.towns.count
        let populationCell = cells.count > 3 ? Int(cells[3]) : nil
        let town = Towns.Town(
            name: cells[0], coordinate: stepPosition(by: cells), region: currentRegion,
            population: Self.populationByCell[populationCell ?? 0])
        tables.towns.append(town)

        let firstTownOfRegion = tables.regions[town.region].towns.lowerBound
        // A region's towns are consecutive, so its range grows to take in the new one.
        tables.regions[town.region].towns = firstTownOfRegion..<tables.towns.count

        // The town's own name is added last, because a search of `townNames` meets the newest name first. It is then
        // found before an alias that is spelt alike.
        for alias in cells.dropFirst(4) { tables.townNames.add(alias, of: id, isAlias: true) }
        tables.townNames.add(town.name, of: id, isAlias: false)
    }

    private mutating func addZIPCode(_ cells: [String]) {
        let area = Towns.ZIPArea(coordinate: stepPosition(by: cells), region: currentRegion)
        tables.zipAreas[Int(cells[0]) ?? 0] = area
    }

    private mutating func addTimeZone(_ cells: [String]) {
        // The position is given in full, so it is read as a difference from 0, 0.
        resetPosition()
        let percentage = Double(cells[3]) ?? 0
        let center = Towns.ZoneCenter(coordinate: stepPosition(by: cells), populationShare: percentage / 100)
        tables.zoneCenters[cells[0]] = center
    }

    private mutating func resetPosition() {
        north = 0
        east = 0
    }

    /// Adds the differences north and east, which are in a line's second and third cells, and returns the new position.
    private mutating func stepPosition(by cells: [String]) -> Coordinate {
        north += Int(cells[1]) ?? 0
        east += Int(cells[2]) ?? 0
        return Coordinate(latitude: Double(north) / 100, longitude: Double(east) / 100)
    }
}
