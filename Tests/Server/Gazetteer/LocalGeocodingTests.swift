import Foundation
import HereaboutsGazetteer
import HereaboutsGeo
import HereaboutsOSM
import HereaboutsTesting
import Testing

extension TestTown {
    static var gazetteer: Gazetteer { get throws { try indexed.get() } }

    private static let indexed = Result { try Gazetteer(map: map) }
}

/// Finding what people type, in ``TestTown``. Positions are metres east and north.
@Suite struct LocalGeocodingTests {
    private func best(_ text: String) throws -> PlaceMatch {
        try #require(try TestTown.gazetteer.geocode(text).first)
    }

    @Test(arguments: [
        ("250 Main Street", 310.0, 15.0),
        ("250 MAIN ST., Alderwick, PA 19999", 310, 15),
        ("250 main st alderwick", 310, 15),
        ("250 Main", 310, 15),
        ("250 Mian Street", 310, 15),
        ("250 Main Stret", 310, 15),
        ("250 Main St #4", 310, 15),
        ("Suite 12, 250 Main Street", 310, 15),
        ("#12 - 250 Main Street", 310, 15),
        ("255 Main Street", 320, 0),
        ("150 Chestnut St", 102, 200),
        ("100 N. Second Ave", 200, 100),
        ("4 Tannery Lane", 100, -200),
        ("Lindenstr. 12, 52999 Alderwick", 120, -400),
        ("Linden Strasse 12a", 120, -400),
        ("the 300 block of Main Street", 510, 0),
        ("3XX MAIN ST", 510, 0),
        ("Chestnut St & N 3rd Ave", 400, 200),
        ("Chestnut and Third", 400, 200),
        ("corner of 3rd and Washington streets", 400, 400),
        ("Chestnut between 2nd and 3rd", 300, 200),
        ("juniper park", 500, 300),
        ("Alderwick High", 700, 100),
        ("Baeckerei Mueller", 100, -380),
    ])
    func findsWhatPeopleType(text: String, east: Double, north: Double) throws {
        #expect(try best(text).circle.center.distance(to: .at(east, north)) < 30)
    }

    @Test(arguments: ["250 Main Street", "Chestnut St & N 3rd Ave", "Juniper Park", "Lindenstr. 12"])
    func whatIsOnTheMapIsSure(text: String) throws {
        #expect(try best(text).isSure)
    }

    @Test(arguments: [
        "9000 Main Street", "250 Main Street, Boston", "250 Main Street, Boston MA", "250 Main Street, 90210",
        "Main Street & 9th Avenue",
        "Main Street & Orchard Road", "12 Nowhere Road", "Foundry Hill",
    ])
    func whatIsElsewhereOrTooWideIsNeverSure(text: String) throws {
        #expect(try !TestTown.gazetteer.geocode(text).contains(where: \.isSure))
    }

    @Test func aStreetWithNoNumbersBorrowsThoseOfTheStreetsBesideIt() throws {
        let match = try best("450 Washington Street")

        #expect(match.circle.center.distance(to: .at(710, 400)) < 50)
        #expect(!match.isSure)
    }

    @Test func aParkHasItsOutline() throws {
        let area = try Area(try best("Juniper Park").outline)

        #expect(area.contains(.at(570, 370)))
        #expect(!area.contains(.at(590, 300)))
    }

    @Test(arguments: [
        ("juni", "Juniper Park"), ("kettle", "Blue Kettle Café"), ("250 ma", "250 Main Street"),
        ("Main St & N 3", "Main Street & North 3rd Avenue"),
    ])
    func completesWhatIsHalfTyped(text: String, name: String) throws {
        #expect(try TestTown.gazetteer.complete(text, limit: 3).map(\.name).contains(name))
    }

    @Test(arguments: [
        (450.0, 350.0, "Juniper Park"), (310, 15, "Blue Kettle Café"), (100, 610, "Orchard Road"),
        (110, 15, "150 Main Street"), (801, 600, "Orchard Road & North 5th Avenue"), (5000, 5000, nil),
    ])
    func namesAPin(east: Double, north: Double, name: String?) throws {
        #expect(try TestTown.gazetteer.name(of: .at(east, north)) == name)
    }

    @Test func anyJumbleOfWordsGivesValidMatches() throws {
        let gazetteer = try TestTown.gazetteer
        let locator = PostLocator(gazetteer: gazetteer)
        let pieces = [
            "Main", "St.", "N", "2nd", "250", "0", "999999", "12-14", "3XX", "xx", "-", "&", "/", ",", "(", "block",
            "of",
            "between", "and", "at", "the", "Ecke", "Lindenstr.", "Juniper", "Park", "Suite", "19999", "²", "٣",
            "e\u{301}",
            "\u{301}", "’", "\n", "Mayor", "U.S.", "ALDERWICK", "—", "twenty-first", "99999999999999999999th",
        ]
        var dice = Dice(seed: 1)

        for _ in 0..<300 {
            let words = (0..<dice.pick(0...7)).map { _ in pieces[dice.pick(0...pieces.count - 1)] }
            let text = words.joined(separator: dice.chance(0.9) ? " " : "")
            let suggested = try locator.locate(title: text, text: text).map(\.match)

            for match in try gazetteer.complete(text, limit: 5) + suggested {
                #expect((0...1).contains(match.confidence), "\(text)")
                #expect(match.circle.center.isValid, "\(text)")
            }
        }
    }
}
