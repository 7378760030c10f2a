import Foundation
import HereaboutsContacts
import Observation

/// Whose stories to show until the reader shares their location.
@MainActor @Observable
final class TownModel {
    private static let key = "chosenTown"

    private(set) var results: [Locality] = []
    /// Why contacts gave no town.
    private(set) var note: String?
    /// Only offered. It is never stored, and the reader may prefer another.
    private var fromContacts: StartingPoint?
    private var hasOnlySomeContacts = false
    private var query = ""
    private let home: Locality?
    private let defaults: UserDefaults
    private let addressBook: AddressBook
    private let device: (zone: TimeZone?, locale: Locale?)

    init(
        _ brand: Brand, defaults: UserDefaults = .standard, addressBook: AddressBook = AddressBook(),
        zone: TimeZone? = .current, locale: Locale? = .current
    ) {
        home = brand.home.map { Locality(name: $0.name, coordinate: $0.center) }
        (self.defaults, self.addressBook, device) = (defaults, addressBook, (zone, locale))
    }

    var offersContacts: Bool { addressBook.authorization != .unavailable }

    func startingPoint() async -> StartingPoint? {
        let chosen = defaults.data(forKey: Self.key).flatMap { try? JSONDecoder().decode(Locality.self, from: $0) }
        return await Task.detached { [fromContacts, home, device] in
            let best = StartingPoint.best(
                chosen: chosen, contacts: fromContacts, timeZone: device.zone, locale: device.locale, default: home)
            // A local paper has nothing to show for a whole country.
            let isVague = best?.locality.city == nil && best?.source != .contacts
            return (isVague ? StartingPoint.best(timeZone: nil, locale: nil, default: home) : nil) ?? best
        }.value
    }

    /// Nil unless it is a guess.
    func caption(for point: StartingPoint) -> String? {
        guard point.isGuess else { return nil }
        return "A guess. " + point.explanation
            + (point.source == .contacts && hasOnlySomeContacts ? " Only those that you shared were read." : "")
            + (point.locality.city == nil ? " These stories are from one part of it." : "")
    }

    func search(_ text: String) async {
        query = text
        let found = await Task.detached { [home] in Locality.search(text, near: home?.coordinate) }.value
        if query == text { results = found }
    }

    /// Nil forgets the choice.
    func choose(_ town: Locality?) {
        defaults.set(town.flatMap { try? JSONEncoder().encode($0) }, forKey: Self.key)
        fromContacts = nil
    }

    /// Returns whether there is a guess.
    func guessFromContacts() async -> Bool {
        switch await addressBook.guess() {
        case .read(let guess?, let isLimited):
            choose(nil)
            (fromContacts, note, hasOnlySomeContacts) = (guess, nil, isLimited)
        case .read(nil, let isLimited):
            note =
                "\(isLimited ? "The contacts that you shared" : "Your contacts") do not point to one place. Try the search."
        case .denied: note = "Contacts are not allowed. Try the search."
        case .unavailable: note = "Contacts could not be read. Try the search."
        }
        return note == nil
    }
}
