import Foundation
import HereaboutsGuess
import HereaboutsTesting
import HereaboutsText

/// Invents address books: contacts thin out with distance, many stay in a former home town, and all is spelt carelessly.
struct AddressBooks {
    static let countries = ["US", "CA", "GB", "DE", "FR", "ES", "BR", "AU", "IN", "JP"]

    private let gazetteer = Gazetteer.shared
    private let towns: [String: [Gazetteer.Town]]
    private let zips: [(code: Int, point: UnitVector, region: Int)]
    private var dice: Dice

    init(seed: UInt64) {
        let gazetteer = Gazetteer.shared
        towns = Dictionary(grouping: gazetteer.towns) { gazetteer.countries[gazetteer.regions[$0.region].country].code }
        zips = stride(from: 1000, to: 100_000, by: 3).compactMap { code in
            gazetteer.zip(code).map { (code, UnitVector($0.coordinate), $0.region) }
        }
        dice = Dice(seed: seed)
    }

    mutating func book(in country: String, size: Int) -> (home: Coordinate, contacts: [[PostalAddress]]) {
        let all = towns[country] ?? []
        let anywhere = Self.sums(all.map(\.population))
        let (home, former) = (all[pick(anywhere)], all[pick(anywhere)])
        let round = [home, former].map { center in
            Self.sums(all.map { $0.population / pow(1 + $0.coordinate.distance(to: center.coordinate) / 10_000, 3) })
        }
        let (local, left) = (dice.uniform(0.35...0.7), dice.uniform(0.05...0.3))
        let office = address(in: all[pick(dice.chance(0.7) ? round[0] : anywhere)], country, kind: .work)
        var contacts = Array(repeating: [office], count: dice.pick(0...size / 4))
        while contacts.count < size {
            let roll = dice.uniform()
            let pool = roll < 0.95 ? all : towns[Self.countries[dice.pick(0...Self.countries.count - 1)]] ?? all
            let town =
                roll < 0.95
                ? all[pick(roll < local ? round[0] : roll < local + left ? round[1] : anywhere)]
                : pool[dice.pick(0...pool.count - 1)]
            let code = gazetteer.countries[gazetteer.regions[town.region].country].code
            let one = address(in: town, code, kind: dice.chance(0.7) ? .home : dice.chance(0.5) ? .work : .other)
            contacts += Array(repeating: [one], count: dice.chance(0.2) ? dice.pick(2...4) : 1)
        }
        return (home.coordinate, contacts)
    }

    private static func sums(_ weights: [Double]) -> [Double] {
        weights.reduce(into: []) { $0.append(($0.last ?? 0) + $1) }
    }

    private mutating func pick(_ sums: [Double]) -> Int {
        let roll = dice.uniform() * (sums.last ?? 0)
        return min(sums.partitionPoint { $0 > roll }, sums.count - 1)
    }

    private mutating func address(in town: Gazetteer.Town, _ country: String, kind: PostalAddress.Kind) -> PostalAddress
    {
        let (region, point) = (gazetteer.regions[town.region], UnitVector(town.coordinate))
        var address = PostalAddress(
            street: "\(dice.pick(1...999)) \(["Elm", "Oak", "High", "Mill"][dice.pick(0...3)]) St",
            city: misspelt(town.name), kind: kind)
        if dice.chance(region.abbreviation.isEmpty ? 0.3 : 0.85) {
            address.region = dice.chance(0.7) && !region.abbreviation.isEmpty ? region.abbreviation : region.name
        }
        if dice.chance(0.5) { address.country = dice.chance(0.5) ? country : gazetteer.countries[region.country].name }
        if dice.chance(0.7) {
            let near =
                country == "US"
                ? zips.filter { $0.region == town.region }.min {
                    $0.point.squaredChord(to: point) < $1.point.squaredChord(to: point)
                } : nil
            address.postalCode =
                String(format: "%05d", near?.code ?? dice.pick(10_000...99_999))
                + (near != nil && dice.chance(0.2) ? "-1234" : "")
        }
        guard dice.chance(0.1) else { return address }
        let lines = [address.street, address.city, address.region + " " + address.postalCode, address.country]
        return PostalAddress(street: lines.filter { !$0.trimmed.isEmpty }.joined(separator: ", "), kind: kind)
    }

    private mutating func misspelt(_ name: String) -> String {
        var letters = Array(
            dice.chance(0.3)
                ? name.searchable
                : dice.chance(0.15) ? name.uppercased() : name.replacingOccurrences(of: "Saint ", with: "St. "))
        if letters.count > 3, dice.chance(0.08) {
            let index = dice.pick(0...letters.count - 2)
            if dice.chance(0.5) {
                letters.swapAt(index, index + 1)
            } else {
                letters[index] = Character(UnicodeScalar(UInt8(dice.pick(97...122))))
            }
        }
        return String(letters)
    }
}
