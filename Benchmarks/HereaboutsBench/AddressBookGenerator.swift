import Foundation
import HereaboutsGuess
import HereaboutsTesting
import HereaboutsText

/// Invents address books whose owners' homes are known, for ``GuessBench``.
///
/// A book's contacts thin out with distance from its owner's home, and many stay in a former home town. It also has
/// colleagues who share an office, and families who share a house. ``AddressWriter`` spells it all carelessly.
///
/// The same seed gives the same books, as long as the random draws stay in the same order.
struct AddressBookGenerator {
    struct Book {
        /// Where the owner truly lives.
        let home: Coordinate
        /// The addresses of each contact.
        let contacts: [[PostalAddress]]
    }

    /// Picks one of a country's towns at random, each by its own weight.
    private struct TownLottery {
        private let towns: [Towns.Town]
        /// For each town, the sum of the weights up to and including its own.
        private var cumulativeWeights: [Double] = []

        init(_ towns: [Towns.Town], weight: (Towns.Town) -> Double) {
            self.towns = towns
            var sum = 0.0
            for town in towns {
                sum += weight(town)
                cumulativeWeights.append(sum)
            }
        }

        func draw(using dice: inout Dice) -> Towns.Town {
            let ticket = dice.uniform() * (cumulativeWeights.last ?? 0)
            let index = cumulativeWeights.partitionPoint { $0 > ticket }
            return towns[min(index, towns.count - 1)]
        }
    }

    static let countries = ["US", "CA", "GB", "DE", "FR", "ES", "BR", "AU", "IN", "JP"]

    /// Each book draws from these ranges the share of its contacts who live around the home, and around the former
    /// home.
    private static let nearHomeShares = 0.35...0.7
    private static let nearFormerHomeShares = 0.05...0.3
    /// The share of contacts who are in the owner's country. The rest are in any of ``countries``.
    private static let domesticShare = 0.95
    /// Around a home, a town's weight falls with the cube of 1 plus its distance in these units.
    private static let falloffMeters = 10_000.0
    private static let officeNearHomeChance = 0.7
    /// Up to one contact in this many is a colleague at the office.
    private static let contactsPerColleague = 4
    /// An address that is not a home is as likely to be marked "work" as "other".
    private static let homeAddressChance = 0.7
    private static let familyChance = 0.2
    private static let familySizes = 2...4

    private let writer = AddressWriter()
    private let townsByCountry: [String: [Towns.Town]]
    private var dice: Dice

    init(seed: UInt64) {
        townsByCountry = Dictionary(grouping: Towns.shared.all, by: AddressWriter.countryCode(of:))
        dice = Dice(seed: seed)
    }

    /// Makes a book of at least `size` contacts, whose owner lives in one of ``countries``.
    mutating func makeBook(in country: String, size: Int) -> Book {
        let towns = townsByCountry[country] ?? []
        let anywhere = TownLottery(towns, weight: \.population)
        let home = anywhere.draw(using: &dice)
        let formerHome = anywhere.draw(using: &dice)
        let nearHome = Self.lottery(of: towns, around: home)
        let nearFormerHome = Self.lottery(of: towns, around: formerHome)
        let nearHomeShare = dice.uniform(Self.nearHomeShares)
        let nearFormerHomeShare = dice.uniform(Self.nearFormerHomeShares)

        let officeLottery = dice.chance(Self.officeNearHomeChance) ? nearHome : anywhere
        let officeTown = officeLottery.draw(using: &dice)
        let office = writer.address(in: officeTown, kind: .work, using: &dice)
        let colleagueCount = dice.pick(0...size / Self.contactsPerColleague)
        var contacts = Array(repeating: [office], count: colleagueCount)

        while contacts.count < size {
            let roll = dice.uniform()
            let town =
                if roll >= Self.domesticShare {
                    townInAnyCountry(fallingBackOn: towns)
                } else if roll < nearHomeShare {
                    nearHome.draw(using: &dice)
                } else if roll < nearHomeShare + nearFormerHomeShare {
                    nearFormerHome.draw(using: &dice)
                } else {
                    anywhere.draw(using: &dice)
                }
            contacts += contactsAtOneAddress(in: town)
        }
        return Book(home: home.coordinate, contacts: contacts)
    }

    private static func lottery(of towns: [Towns.Town], around center: Towns.Town) -> TownLottery {
        TownLottery(towns) { town in
            let meters = town.coordinate.distance(to: center.coordinate)
            return town.population / pow(1 + meters / falloffMeters, 3)
        }
    }

    /// Every town of the chosen country is as likely, whatever its size.
    private mutating func townInAnyCountry(fallingBackOn domesticTowns: [Towns.Town]) -> Towns.Town {
        let country = Self.countries[dice.pick(0...Self.countries.count - 1)]
        let towns = townsByCountry[country] ?? domesticTowns
        return towns[dice.pick(0...towns.count - 1)]
    }

    /// One person, or a family.
    private mutating func contactsAtOneAddress(in town: Towns.Town) -> [[PostalAddress]] {
        let kind = randomAddressKind()
        let address = writer.address(in: town, kind: kind, using: &dice)
        let count = dice.chance(Self.familyChance) ? dice.pick(Self.familySizes) : 1
        return Array(repeating: [address], count: count)
    }

    private mutating func randomAddressKind() -> PostalAddress.Kind {
        if dice.chance(Self.homeAddressChance) {
            return .home
        }
        return dice.chance(0.5) ? .work : .other
    }
}
