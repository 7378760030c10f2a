import Foundation
import HereaboutsFormats
import HereaboutsGuess
import HereaboutsText

/// Scores the guess of someone's home town from their contacts, on invented address books.
///
/// The baseline takes the city that is written most often. The variable `SEED` chooses other books.
enum GuessBench {
    /// How the guess and the baseline did on one address book.
    private struct Trial {
        let country: String
        /// The guess's own confidence, from 0 to 1. Nil if it named no city.
        let confidence: Double?
        let isGuessRight: Bool
        let isBaselineRight: Bool

        var namesCity: Bool { confidence != nil }
    }

    /// The guesses whose confidence is in one range. If the confidence is honest, the two percentages agree.
    private struct ConfidenceBand {
        let guessCount: Int
        let meanConfidencePercent: Double
        let rightPercent: Double
    }

    private static let defaultSeed: UInt64 = 2026
    private static let booksPerCountry = 100
    /// The books take these numbers of contacts in turn.
    private static let bookSizes = [20, 20, 30, 50, 100]
    /// An answer is right if it is this near to the true home.
    private static let rightWithinMeters = 50_000.0
    private static let confidenceRanges: [Range<Double>] = [0..<0.75, 0.75..<0.85, 0.85..<0.93, 0.93..<1]
    /// The size of the one book that is timed.
    private static let largeBookSize = 10_000

    /// Prints two tables, and returns the targets.
    static func run() throws -> [Target] {
        let seed = ProcessInfo.processInfo.environment["SEED"].flatMap { UInt64($0) } ?? defaultSeed
        var generator = AddressBookGenerator(seed: seed)
        let trials = runTrials(using: &generator)
        let guesses = trials.filter(\.namesCity)
        let bands = confidenceRanges.map { band(of: guesses, withConfidenceIn: $0) }

        print("\n\(trials.count) synthetic address books.")
        printCountries(trials)
        printBands(bands)

        let leadOverBaseline = trials.percentage(where: \.isGuessRight) - trials.percentage(where: \.isBaselineRight)
        let weightedGaps = bands.map { Double($0.guessCount) * abs($0.meanConfidencePercent - $0.rightPercent) }
        let meanGap = weightedGaps.total / Double(max(guesses.count, 1))
        let seconds = try secondsToGuess(from: generator.makeBook(in: "US", size: largeBookSize))
        return [
            Target(
                "Guess: cities named that are within 50 km", guesses.percentage(where: \.isGuessRight), atLeast: 90,
                unit: "%"),
            Target("Guess: lead over the commonest city, of all books", leadOverBaseline, atLeast: 5, unit: "points"),
            Target("Guess: mean gap between confidence and hit rate", meanGap, under: 5, unit: "points"),
            Target("Guess: \(largeBookSize) cards, with reading the gazetteer", seconds, under: 1, unit: "s"),
        ]
    }

    // MARK: Accuracy

    private static func runTrials(using generator: inout AddressBookGenerator) -> [Trial] {
        var trials: [Trial] = []
        for country in AddressBookGenerator.countries {
            for index in 0..<booksPerCountry {
                let book = generator.makeBook(in: country, size: bookSizes[index % bookSizes.count])
                trials.append(runTrial(on: book, country: country))
            }
        }
        return trials
    }

    private static func runTrial(on book: AddressBookGenerator.Book, country: String) -> Trial {
        func isRight(_ answer: Coordinate?) -> Bool {
            guard let answer else { return false }
            return answer.distance(to: book.home) <= rightWithinMeters
        }

        // A guess that falls back to a region or a country counts as no guess.
        let anyGuess = AddressTally(book.contacts).guess
        let guess = anyGuess?.locality.city == nil ? nil : anyGuess
        return Trial(
            country: country,
            confidence: guess?.confidence,
            isGuessRight: isRight(guess?.locality.coordinate),
            isBaselineRight: isRight(commonestCity(in: book.contacts)))
    }

    /// The baseline's answer. To be fair to it, our own reader places the winning name, with the help of the rest of
    /// the addresses that have it.
    private static func commonestCity(in contacts: [[PostalAddress]]) -> Coordinate? {
        let addresses = contacts.joined().filter { !$0.city.isEmpty }
        let addressesByCity = Dictionary(grouping: addresses) { $0.city.lowercased() }
        // The name breaks a tie, so that every run gives the same answer.
        let commonest = addressesByCity.max { ($0.value.count, $0.key) < ($1.value.count, $1.key) }
        let winners = commonest?.value ?? []

        if let placed = StartingPoint(ownAddresses: winners) {
            return placed.locality.coordinate
        }
        guard let cityName = winners.first?.city else { return nil }
        return Locality.search(cityName).first?.coordinate
    }

    private static func band(of guesses: [Trial], withConfidenceIn range: Range<Double>) -> ConfidenceBand {
        let inBand = guesses.filter { range.contains($0.confidence ?? 0) }
        let totalConfidence = inBand.compactMap(\.confidence).total
        return ConfidenceBand(
            guessCount: inBand.count,
            meanConfidencePercent: 100 * totalConfidence / Double(max(inBand.count, 1)),
            rightPercent: inBand.percentage(where: \.isGuessRight))
    }

    private static func printCountries(_ trials: [Trial]) {
        var rows = AddressBookGenerator.countries.map { country in
            row(named: country, for: trials.filter { $0.country == country })
        }
        rows.append(row(named: "All", for: trials))
        Markdown.printTable(
            header: [
                "Country", "A city named", "Of those, within 50 km", "Of all, within 50 km", "The commonest city",
            ],
            rows: rows)
    }

    private static func row(named name: String, for trials: [Trial]) -> [String] {
        [
            name,
            Markdown.percent(trials.percentage(where: \.namesCity)),
            Markdown.percent(trials.filter(\.namesCity).percentage(where: \.isGuessRight)),
            Markdown.percent(trials.percentage(where: \.isGuessRight)),
            Markdown.percent(trials.percentage(where: \.isBaselineRight)),
        ]
    }

    private static func printBands(_ bands: [ConfidenceBand]) {
        let rows = bands.map { band in
            ["\(band.guessCount)", Markdown.percent(band.meanConfidencePercent), Markdown.percent(band.rightPercent)]
        }
        Markdown.printTable(header: ["Guesses", "Mean confidence", "Right"], rows: rows)
    }

    // MARK: Speed

    /// Times parsing a book as vCards, loading the list of towns afresh, and guessing.
    private static func secondsToGuess(from book: AddressBookGenerator.Book) throws -> Double {
        let data = Data(book.contacts.joined().map(vCard).joined().utf8)
        let duration = try ContinuousClock().measure {
            let contacts = try ContactsFile(name: "cards", data: data).contacts
            let tally = AddressTally(contacts, in: Towns())
            guard tally.guess != nil else { throw BenchError("\(largeBookSize) cards gave no guess") }
        }
        return duration.seconds
    }

    private static func vCard(for address: PostalAddress) -> String {
        let fields = [address.street, address.city, address.region, address.postalCode, address.country]
        let lines = [
            "BEGIN:VCARD",
            "VERSION:3.0",
            "N:B;A;;;",
            "FN:A B",
            "TEL;TYPE=CELL:555 0100",
            "ADR;TYPE=\(address.kind):;;\(fields.joined(separator: ";"))",
            "END:VCARD",
        ]
        return lines.map { $0 + "\r\n" }.joined()
    }
}
