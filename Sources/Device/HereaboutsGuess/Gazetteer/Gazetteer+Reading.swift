import Foundation
import HereaboutsGazetteer

extension Gazetteer.Tables {
    private static let otherCountryNames = [
        "us": ["United States of America", "America", "EEUU"],
        "gb": ["UK", "Great Britain", "England", "Scotland", "Wales", "Northern Ireland"],
        "nl": ["Holland"], "ae": ["UAE"], "cz": ["Czech Republic"], "kr": ["Korea"],
    ]

    /// Reads what `scripts/gazetteer.py` wrote. After a title, each line has cells between tabs, and its first mark says what it is.
    ///
    /// - `@`: a country's code, name and three-letter code.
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
                for name in cells + (otherCountryNames[cells[0].lowercased()] ?? []) {
                    tables.countryByKey[Spelling.key(name)] = tables.countries.count
                }
                tables.countries.append(Gazetteer.Country(code: cells[0], name: cells[1]))
            case "=":
                point = .zero
                for key in Set(cells.prefix(2).map(Spelling.key)) where !key.isEmpty {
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
