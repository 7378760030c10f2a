import Foundation
import HereaboutsGazetteer

extension Gazetteer.Tables {
    private static let otherCountryNames = [
        "us": ["United States of America", "America", "EEUU"],
        "gb": ["UK", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"],
        "nl": ["Holland"], "ae": ["UAE"], "cz": ["Czech Republic"], "kr": ["Korea"],
    ]

    private static let olderAbbreviations = [
        "Alabama": "Ala", "Arizona": "Ariz", "Arkansas": "Ark", "California": "Calif Cal", "Colorado": "Colo",
        "Connecticut": "Conn", "Delaware": "Del", "Florida": "Fla",
        "Illinois": "Ill", "Indiana": "Ind", "Kansas": "Kan Kans", "Massachusetts": "Mass", "Michigan": "Mich",
        "Minnesota": "Minn", "Mississippi": "Miss", "Montana": "Mont",
        "Nebraska": "Neb Nebr", "Nevada": "Nev", "Oklahoma": "Okla", "Oregon": "Ore Oreg", "Pennsylvania": "Penn Penna",
        "Tennessee": "Tenn", "Texas": "Tex", "Washington": "Wash",
        "West Virginia": "W.Va", "Wisconsin": "Wis Wisc", "Wyoming": "Wyo", "Ontario": "Ont", "Quebec": "Que PQ",
        "Alberta": "Alta", "Saskatchewan": "Sask",
    ]

    /// Reads what `scripts/gazetteer.py` wrote. After a title, each line has cells between tabs, and its first mark says what it is.
    ///
    /// - `@`: a country's code, name, three-letter code and shapes of postal code.
    /// - `=`: a region of it, with any abbreviation, and its usual time zone.
    /// - None: a town in that, its position, ten times the logarithm of any population, and other names.
    /// - `#`: a ZIP code in that, and its position.
    /// - `~`: a time zone, where its largest city is, and the percentage who live near that.
    ///
    /// Positions are hundredths of a degree north and east, and within a region are counted from the line before.
    static func builtIn() -> Self {
        let start = hereabouts_gazetteer()
        let bytes = UnsafeRawBufferPointer(start: start, count: strlen(start))
        var (tables, point) = (Self(), SIMD2<Double>.zero)
        let populations = (0..<100).map { max(pow(10, Double($0) / 10), 1000) }
        for line in bytes.split(separator: 10).dropFirst() {
            let mark = UnicodeScalar(line[line.startIndex])
            let cells = line.dropFirst(["@", "=", "#", "~"].contains(mark) ? 1 : 0).split(
                separator: 9, omittingEmptySubsequences: false
            ).map {
                String(decoding: UnsafeRawBufferPointer(rebasing: $0), as: UTF8.self)
            }
            point = (mark == "~" ? .zero : point) + SIMD2(Double(Int(cells[1]) ?? 0), Double(Int(cells[2]) ?? 0))
            let coordinate = Coordinate(latitude: point.x / 100, longitude: point.y / 100)
            switch mark {
            case "@":
                for name in cells.prefix(3) + (otherCountryNames[cells[0].lowercased()] ?? []) {
                    tables.countryByKey[Spelling.key(name)] = tables.countries.count
                }
                tables.countries.append(
                    Gazetteer.Country(
                        code: cells[0], name: cells[1], shapes: cells[3].split(separator: "|").map(String.init)))
            case "=":
                point = .zero
                let older = olderAbbreviations[cells[0]]?.split(separator: " ").map(String.init) ?? []
                for key in Set((cells.prefix(2) + older).map(Spelling.key)) where !key.isEmpty {
                    tables.regionsByKey[key, default: []].append(tables.regions.count)
                }
                tables.regions.append(
                    Gazetteer.Region(
                        country: tables.countries.count - 1, name: cells[0], abbreviation: cells[1], zone: cells[2],
                        towns: tables.towns.count..<tables.towns.count))
            case "#": tables.zips[Int(cells[0]) ?? 0] = (coordinate, tables.regions.count - 1)
            case "~": tables.zones[cells[0]] = (coordinate, (Double(cells[3]) ?? 0) / 100)
            default:
                let population = populations[cells.count > 3 ? Int(cells[3]) ?? 0 : 0]
                tables.add(
                    Gazetteer.Town(
                        name: cells[0], coordinate: coordinate, region: tables.regions.count - 1, population: population
                    ), aliases: cells.dropFirst(4))
            }
        }
        return tables
    }

    private mutating func add(_ town: Gazetteer.Town, aliases: ArraySlice<String>) {
        // The name comes last, so that it is found before an alias that is spelt alike.
        for alias in aliases { add(alias, isAlias: true) }
        add(town.name, isAlias: false)
        towns.append(town)
        regions[town.region].towns = regions[town.region].towns.lowerBound..<towns.count
    }

    private mutating func add(_ name: String, isAlias: Bool) {
        let key = Spelling.key(name)
        let hash = Spelling.hash(key.utf8)
        names.append(
            Gazetteer.Name(
                key: key, hash: hash, town: Int32(towns.count), isAlias: isAlias, previous: lastName[Int(hash >> 46)]))
        lastName[Int(hash >> 46)] = Int32(names.count - 1)
    }
}
