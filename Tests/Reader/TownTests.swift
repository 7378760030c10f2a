import Contacts
import Foundation
import HereaboutsContacts
import HereaboutsTesting
import Testing

@testable import ReaderModels

/// The stand-in is one to a process, so these take turns.
@MainActor @Suite(.serialized) struct TownTests {
    private final class Book: ContactsDaemon, @unchecked Sendable {
        var authorization = CNAuthorizationStatus.notDetermined
        var answer = CNAuthorizationStatus.authorized
        var own: [CNContact] = []
        private(set) var prompts = 0
        private(set) var keys: [String] = []

        static func card(_ number: Int, _ city: String, _ state: String) -> CNContact {
            CNContact([
                CNLabeledValue(
                    label: CNLabelHome, value: CNPostalAddress(street: "\(number) Elm St", city: city, state: state))
            ])
        }

        func requestAccess() -> Bool {
            (authorization, prompts) = (answer, prompts + 1)
            return answer != .denied
        }

        func fetch(_ keys: [any CNKeyDescriptor], isOwn: Bool) -> [CNContact] {
            self.keys += keys.compactMap { $0 as? String }
            return isOwn ? own : (1...(authorization == .limited ? 1 : 8)).map { Self.card($0, "Philadelphia", "PA") }
        }
    }

    private let book = Book()

    init() { contactsDaemon = book }

    @Test(arguments: [(CNAuthorizationStatus.authorized, "Philadelphia"), (.limited, "limited"), (.denied, "denied")])
    func contactsAreReadOnlyWhenAskedAndOnlyForAddresses(answer: CNAuthorizationStatus, outcome: String) async {
        let addressBook = AddressBook(hasPurpose: true, usesOwnCard: false)
        book.answer = answer
        #expect(addressBook.authorization == .notAsked && book.prompts == 0)
        let found =
            switch await addressBook.guess() {
            case .read(let guess, let isLimited): guess?.locality.name ?? (isLimited ? "limited" : "none")
            case .denied: "denied"
            case .unavailable: "unavailable"
            }
        #expect(found == outcome && book.prompts == 1)
        #expect(book.keys == (answer == .denied ? [] : [CNContactPostalAddressesKey]))
    }

    @Test func withoutItsPurposeItNeverAsksAndAMacStartsWithItsOwnCard() async {
        #expect(await AddressBook(hasPurpose: false, usesOwnCard: false).guess() == .unavailable)
        #expect(book.prompts == 0)
        for (own, city) in [([], "Philadelphia"), ([Book.card(1, "Portland", "Maine")], "Portland")] {
            book.own = own
            guard case .read(let guess, _) = await AddressBook(hasPurpose: true, usesOwnCard: true).guess() else {
                return fail("nothing was read")
            }
            #expect(guess?.locality.city == city)
        }
    }

    @Test func aGuessIsMarkedRaisesNoAlertAndGivesWayToAChoiceAndAFix() async throws {
        let suite = "town-\(UUID())"
        let (phone, defaults) = (
            TestPhone(on: Outing(from: .at(90_000)).wait(900)), try #require(UserDefaults(suiteName: suite))
        )
        defer { defaults.removePersistentDomain(forName: suite) }
        phone.permissions[.location] = .notAsked
        let app = AppModel(
            brand: Brand(info: [:]), hereabouts: phone.install(.init(places: .stories([.at(0, radius: 3000)]))))
        let town = TownModel(
            app.brand, defaults: defaults, addressBook: AddressBook(hasPurpose: true, usesOwnCard: false),
            zone: TimeZone(identifier: "Asia/Singapore"))
        let nearby = NearbyModel(app, town: town)
        await nearby.load()
        #expect(nearby.title == "Stories near Singapore?" && book.prompts == 0)
        #expect(await town.guessFromContacts())
        await nearby.load()
        phone.run(for: .seconds(600))
        #expect(nearby.title == "Stories near Philadelphia?" && nearby.stories.count == 1)
        #expect(phone.notifications.isEmpty && app.arrival == nil && defaults.data(forKey: "chosenTown") == nil)
        await town.search("camd")
        town.choose(town.results.first { $0.region == "NJ" })
        await nearby.load()
        #expect(nearby.title == "Stories near Camden")
        phone.permissions[.location] = .granted
        await nearby.load()
        #expect(nearby.title == "Near you")
    }
}
