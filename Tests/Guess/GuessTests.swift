import Foundation
import HereaboutsGuess
import HereaboutsTesting
import Testing

@Suite struct GuessTests {
    /// Each is "city|region|code|country", and gets a house of its own.
    private func book(_ entries: (Int, String)..., kind: PostalAddress.Kind = .home) -> [[PostalAddress]] {
        entries.flatMap { Array(repeating: $1, count: $0) }.enumerated().map { number, text in
            let parts = text.components(separatedBy: "|") + ["", "", ""]
            return [
                PostalAddress(
                    street: "\(number + 1) Elm St", city: parts[0], region: parts[1], postalCode: parts[2],
                    country: parts[3], kind: kind)
            ]
        }
    }

    private func guess(_ contacts: [[PostalAddress]]) -> String? { AddressTally(contacts).guess?.locality.fullName }

    @Test(arguments: [
        (
            "St. Louis, MO, US",
            [
                "St. Louis|MO", "SAINT LOUIS|Missouri", "st louis|mo.|63101-1234|U.S.A.", "||63103", "St Lous|MO",
                "St. Louis, MO 63101",
            ]
        ),
        (
            "Munich, Bavaria, DE",
            ["München||80331", "Muenchen|||Deutschland", "MUNICH|Bayern||Germany", "Mu\u{308}nchen|||Allemagne"]
        ),
        ("Montréal, QC, CA", ["Montreal|QC|h2x1y4", "MONTRÉAL|Québec||Canada"]),
        ("New York, NY, US", ["NYC", "New York City|N.Y.", "New York||12345|USA"]),
        ("London, ON, CA", ["London||N6A 1C3"]), ("Perth, Scotland, GB", ["Perth||PH1 5AA"]),
        ("Naples, FL, US", ["Naples|Fla."]), ("Córdoba, Andalusia, ES", ["Cordoba||14001"]),
        ("Paris, Île-de-France, FR", ["Paris Cedex 08||75008", "Paris 15e||75015|France"]),
        ("Berlin, Berlin, DE", ["Berlin||10115"]), ("Milan, Lombardy, IT", ["Milano|MI|20121", "Milano|MI||Italia"]),
        ("Tokyo, Tōkyō, JP", ["東京|||日本"]),
    ])
    func spellingsAgree(name: String, spellings: [String]) {
        for spelling in spellings {
            #expect(AddressTally(book((1, spelling))).cities.map(\.name) == [name], "\(spelling)")
        }
    }

    @Test(arguments: [
        ("1500 Market St, Philadelphia, PA 19102", "Philadelphia, PA, US"),
        ("12 Oak Ave Apt 4 Portland ME 04101 USA", "Portland, ME, US"),
        ("Elm Drive\nNice Area, Albaney, New York 12345\nUnited States of America", "Albany, NY, US"),
        ("5 Park Avenue, New York 10016", "New York, NY, US"),
        ("Hauptstraße 112\n50667 Köln\nDeutschland", "Köln, North Rhine-Westphalia, DE"),
        ("10 Deansgate, Manchester M3 1RH, UK", "Manchester, England, GB"),
        ("1 Peachtree St, Atlanta, Georgia", "Atlanta, GA, US"),
        ("3 High St, Guildford, Surrey GU1 3AA", "Guildford, England, GB"),
        ("3 High St, Maidstone, Kent", "Maidstone, England, GB"),
        ("Dorfstr. 11, 85653 Aying", nil), ("11 Main St, Newark, New Jersey", "Newark, NJ, US"),
        ("1 Elm St, Boston, MA 02101, US, US", "Boston, MA, US"),
        ("Damrak 11, 1012 LG Amsterdam", "Amsterdam, North Holland, NL"),
        ("Via Roma 11, 00184 Roma RM, Italia", "Rome, Latium, IT"),
        ("Storgatan 11, 114 55 Stockholm", "Stockholm, Stockholm, SE"), ("12345 Main Street", nil), ("ask Mum", nil),
    ])
    func anAddressInOneFieldIsRead(text: String, name: String?) {
        #expect(AddressTally([[PostalAddress(street: text)]]).cities.first?.name == name)
    }

    @Test func suburbsAddUpAndTheExplanationCountsContacts() throws {
        let contacts = book(
            (5, "Philadelphia|PA|19103"), (3, "Camden|NJ"), (3, "Ardmore|PA"), (3, "Cherry Hill|NJ"), (6, "Chicago|IL"),
            (2, "Austin|TX"))
        let tally = AddressTally(contacts + [[], [PostalAddress()]])
        let guess = try #require(tally.guess)
        #expect(tally.cities.first?.name == "Chicago, IL, US" && tally.postalCodes.map(\.count) == [5])
        #expect(guess.explanation == "14 of your 22 contacts with an address are near Philadelphia." && guess.isGuess)
        #expect(guess.locality.postalCode == "19103" && guess.locality.region == "PA")
    }

    @Test func namesakesStayApartAndOneWithNoStateFollowsItsNeighbours() {
        #expect(
            guess(book((4, "Springfield|IL"), (4, "Springfield|MA"), (4, "Springfield|MO"), (9, "Denver|CO")))
                == "Denver, CO, US")
        #expect(guess(book((6, "Portland"), (2, "Westbrook|ME"), (3, "Boston|MA"))) == "Portland, ME, US")
        #expect(AddressTally(book((10, "Springfield"))).guess?.locality.city == nil)
    }

    @Test func anOfficeCountsOnceAndForLessThanAHome() {
        let spellings = [
            "1 N. Main Street, Suite 200", "1 North Main St", "1 north main st #4", "Floor 3\n1 N Main St.",
        ]
        let office = (0..<20).map {
            [PostalAddress(street: spellings[$0 % 4], city: "Chicago", region: "IL", kind: .work)]
        }
        #expect(
            guess(office + book((4, "Denver|CO"))) == "Denver, CO, US"
                && AddressTally(office).cities.map(\.count) == [1])
        #expect(guess(book((9, "Chicago|IL"), kind: .work) + book((8, "Denver|CO"))) == "Denver, CO, US")
    }

    @Test func housesAndCodesKeepTheirOwnCountrysForms() {
        let flats = (1...6).map { [PostalAddress(street: "Calle Mayor, \($0), 3º B", city: "Madrid")] }
        #expect(AddressTally(flats).cities.map(\.count) == [6])
        #expect(
            AddressTally(book((3, "Perth|WA|6000"), (2, "Warszawa||00-238"), (1, "Boston|MA|2101"))).postalCodes.map(
                \.name) == ["6000", "00-238", "02101"])
    }

    @Test func thinOrSplitEvidenceFallsBack() {
        #expect(guess(book((8, "Houston|TX"), (8, "Dallas|TX"))) == "Texas, US")
        let states = Gazetteer.shared.regions.filter {
            $0.abbreviation.count == 2 && Gazetteer.shared.countries[$0.country].code == "US"
        }
        let list = states.map {
            [
                PostalAddress(
                    city: Gazetteer.shared.towns[$0.towns.lowerBound].name, region: $0.abbreviation, kind: .home)
            ]
        }
        #expect(guess(list + book((5, "Chicago|IL"))) == "United States")
        #expect(guess(book((8, "Houston|TX"), (8, "Boston|MA"))) == "United States")
        #expect(
            guess(book((8, "Houston|TX"), (8, "Paris|||France"))) == nil && guess(book((1, "Houston|TX"))) == nil
                && guess([]) == nil)
    }

    /// The reference is the gazetteer's own list, searched plainly.
    @Test func anyBookGivesPartsThatBelongTogetherInAnyOrder() throws {
        let gazetteer = Gazetteer.shared
        var dice = Dice(seed: 8)
        let american = gazetteer.towns.filter {
            gazetteer.countries[gazetteer.regions[$0.region].country].code == "US" && $0.population > 50_000
        }
        for _ in 0..<20 {
            let towns = (0..<3).map { _ in american[dice.pick(0...american.count - 1)] }
            let contacts = (0..<25).map { number in
                let town = towns[dice.chance(0.7) ? 0 : dice.pick(1...2)]
                let code = String(format: "%05d", dice.pick(1000...99_000))
                return [
                    PostalAddress(
                        street: "\(number) Elm St", city: town.name,
                        region: gazetteer.regions[town.region].abbreviation, postalCode: code)
                ]
            }
            let place = try #require(AddressTally(contacts).guess?.locality)
            #expect(AddressTally(contacts.reversed()).guess?.locality == place)
            #expect(
                place.city == nil
                    || towns.contains {
                        $0.name == place.city && gazetteer.regions[$0.region].abbreviation == place.region
                    })
            #expect(
                place.postalCode.flatMap { gazetteer.zip(Int($0) ?? 0) }?.coordinate.distance(to: place.coordinate) ?? 0
                    <= 35_000)
        }
    }

    @Test func searchFindsCitiesOffline() {
        let first = { (text: String) in Locality.search(text).first?.fullName }
        #expect(
            ["phil", "portland me", "Cologne", "19103", " "].map(first) == [
                "Philadelphia, PA, US", "Portland, ME, US", "Köln, North Rhine-Westphalia, DE", "Philadelphia, PA, US",
                nil,
            ])
        #expect(Locality.search("camden", near: .home).first?.region == "NJ")
    }

    @Test func theBestLocationToHandSaysWhereItCameFrom() {
        let (home, contacts) = (
            Locality(name: "Philadelphia", coordinate: .home), AddressTally(book((5, "Denver|CO"))).guess
        )
        let (zone, german) = ({ (name: String) in TimeZone(identifier: name) }, Locale(identifier: "de_DE"))
        let points: [StartingPoint?] = [
            .best(fix: .at(500), chosen: home, contacts: contacts), .best(chosen: home, contacts: contacts),
            .best(contacts: contacts, default: home),
            .best(timeZone: zone("Asia/Singapore"), default: home), .best(timeZone: .newYork),
            .best(timeZone: .newYork, default: home),
            .best(timeZone: .gmt, locale: german, default: home), .best(timeZone: nil, locale: nil),
        ]
        #expect(
            points.map { $0.map { "\($0.source.rawValue) \($0.locality.name) \($0.isGuess)" } } == [
                "fix Philadelphia false", "chosen Philadelphia false", "contacts Denver true",
                "time_zone Singapore true", "time_zone United States true",
                "app_default Philadelphia true", "locale Germany true", nil,
            ])
    }

    @Test func theGazetteerIsUnderThreeMegabytes() throws {
        #expect(
            try Data(
                contentsOf: URL(fileURLWithPath: Checkout.path("Sources/Device/HereaboutsGazetteer/gazetteer.txt"))
            ).count < 3_000_000)
    }
}
