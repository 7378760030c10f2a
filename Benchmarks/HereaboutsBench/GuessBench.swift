import Foundation
import HereaboutsFormats
import HereaboutsGuess
import HereaboutsText

/// The guess from contacts, on synthetic address books, against taking the commonest city as it is written.
enum GuessBench {
    private struct Result {
        let country: String
        /// Nil if no city was named.
        let confidence: Double?
        let isRight: Bool
        let isPlainRight: Bool
    }

    static func targets() throws -> [Target] {
        var books = AddressBooks(seed: ProcessInfo.processInfo.environment["SEED"].flatMap { UInt64($0) } ?? 2026)
        let results = AddressBooks.countries.flatMap { country in
            (0..<100).map { number in
                let (home, contacts) = books.book(in: country, size: [20, 20, 30, 50, 100][number % 5])
                let guess = AddressTally(contacts).guess.flatMap { $0.locality.city == nil ? nil : $0 }
                let isRight = { (point: Coordinate?) in point.map { $0.distance(to: home) <= 50_000 } ?? false }
                return Result(
                    country: country, confidence: guess?.confidence, isRight: isRight(guess?.locality.coordinate),
                    isPlainRight: isRight(commonest(in: contacts)))
            }
        }
        let share = { (some: [Result], test: (Result) -> Bool) in
            100 * Double(some.count(where: test)) / Double(max(some.count, 1))
        }
        let named = results.filter { $0.confidence != nil }
        print("\n\(results.count) synthetic address books.")
        Bench.table(
            ["Country", "A city named", "Of those, within 50 km", "Of all, within 50 km", "The commonest city"],
            (AddressBooks.countries + ["All"]).map { country in
                let own = results.filter { country == "All" || $0.country == country }
                let figures = [
                    share(own) { $0.confidence != nil }, share(own.filter { $0.confidence != nil }, \.isRight),
                    share(own, \.isRight), share(own, \.isPlainRight),
                ]
                return [country] + figures.map { String(format: "%.0f%%", $0) }
            })
        let bands = [0..<0.75, 0.75..<0.85, 0.85..<0.93, 0.93..<1].map {
            band -> (count: Int, said: Double, was: Double) in
            let own = named.filter { band.contains($0.confidence ?? 0) }
            return (
                own.count, 100 * own.reduce(0) { $0 + ($1.confidence ?? 0) } / Double(max(own.count, 1)),
                share(own, \.isRight)
            )
        }
        Bench.table(
            ["Guesses", "Mean confidence", "Right"],
            bands.map { ["\($0.count)", String(format: "%.0f%%", $0.said), String(format: "%.0f%%", $0.was)] })
        return [
            Target("Guess: cities named that are within 50 km", share(named, \.isRight), atLeast: 90, "%"),
            Target(
                "Guess: lead over the commonest city, of all books",
                share(results, \.isRight) - share(results, \.isPlainRight), atLeast: 5, "points"),
            Target(
                "Guess: mean gap between confidence and hit rate",
                bands.reduce(0) { $0 + Double($1.count) * abs($1.said - $1.was) } / Double(max(named.count, 1)),
                under: 5, "points"),
            Target(
                "Guess: 10000 cards, with reading the gazetteer",
                try seconds(for: books.book(in: "US", size: 10_000).contacts), under: 1, "s"),
        ]
    }

    /// The winning string is placed as kindly as can be: by our own reader, with the rest of the first address that has it.
    private static func commonest(in contacts: [[PostalAddress]]) -> Coordinate? {
        let groups = Dictionary(grouping: contacts.joined().filter { !$0.city.isEmpty }) { $0.city.lowercased() }
        let winner = groups.max { ($0.value.count, $0.key) < ($1.value.count, $1.key) }?.value ?? []
        return StartingPoint(ownAddresses: winner)?.locality.coordinate
            ?? winner.first.flatMap { Locality.search($0.city).first?.coordinate }
    }

    private static func seconds(for contacts: [[PostalAddress]]) throws -> Double {
        let cards = contacts.joined().map { each in
            let parts = [each.street, each.city, each.region, each.postalCode, each.country].joined(separator: ";")
            return
                "BEGIN:VCARD\r\nVERSION:3.0\r\nN:B;A;;;\r\nFN:A B\r\nTEL;TYPE=CELL:555 0100\r\nADR;TYPE=\(each.kind):;;\(parts)\r\nEND:VCARD\r\n"
        }
        let data = Data(cards.joined().utf8)
        return try ContinuousClock().measure {
            guard AddressTally(try ContactsFile(name: "cards", data: data).contacts, in: Gazetteer()).guess != nil
            else { throw FieldError("10000 cards gave no guess") }
        }.seconds
    }
}
