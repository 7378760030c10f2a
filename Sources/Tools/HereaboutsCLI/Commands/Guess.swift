import Foundation
import HereaboutsFormats
import HereaboutsGuess
import HereaboutsText

/// `hereabouts guess`: guesses someone's home town from the postal addresses in a file of their contacts.
struct Guess: Command {
    static let help = Help(
        name: "guess",
        synopsis: "FILE [OPTIONS]",
        summary: "Guess where someone lives from their address book",
        details: """
            Reads vCard, and Google's and Outlook's CSV. Only postal addresses are used, and nothing is stored or sent.
            """,
        options: [.json],
        examples: ["hereabouts guess contacts.vcf", "hereabouts guess google.csv --json"])

    /// How many of the commonest cities, regions and postal codes are printed as text. `--json` prints them all.
    private static let rankingLength = 5
    private static let countColumnWidth = 6

    private let path: String
    private let printsJSON: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        path = try arguments.onlyOperand(or: "guess needs a file of contacts.")
        printsJSON = arguments.has(.json)
    }

    func run() throws {
        // The output says where someone lives, so if it is sent to a file, only the file's owner may read it.
        OutputFile.makeRedirectedOutputPrivate()
        // The built-in list of towns loads on first use. Asking for it now lets that overlap with reading the file.
        Thread.detachNewThread { _ = Towns.shared }

        let file = try ContactsFile(name: path, data: TextFile.data(at: path))
        Console.warn(file.problems)
        let tally = AddressTally(file.contacts)
        if printsJSON {
            try Console.print(json: Self.json(of: tally, from: file))
        } else {
            try Console.print(lines: Self.lines(for: tally, from: file))
        }
    }

    // MARK: Text

    private static func lines(for tally: AddressTally, from file: ContactsFile) -> [String] {
        var lines = describe(tally.guess)
        lines.append(
            "Read \(file.contacts.count.counting("contact")), \(tally.contactCount) with an address. "
                + "A household or an office counts once.")

        let rankings = [("Cities", tally.cities), ("Regions", tally.regions), ("Postal codes", tally.postalCodes)]
        for (title, entries) in rankings where !entries.isEmpty {
            lines += ["", title]
            for entry in entries.prefix(rankingLength) {
                lines.append("  " + "\(entry.count)".padded(to: countColumnWidth) + entry.name)
            }
        }
        return lines
    }

    /// - Parameter guess: The guessed home, with how sure the guess is. Nil if none could be made.
    private static func describe(_ guess: StartingPoint?) -> [String] {
        guard let guess else { return ["No guess: the addresses are too few, unknown or too spread out."] }
        let locality = guess.locality

        var place = [locality.fullName, locality.postalCode].compactMap { $0 }.joined(separator: " ")
        // A guess may name only a region or a country.
        if locality.city == nil {
            place = "somewhere in " + place
        }
        let position = String(format: "%.2f, %.2f", locality.coordinate.latitude, locality.coordinate.longitude)
        let percent = Int((100 * guess.confidence).rounded())
        return ["Guess: \(place) (\(position)), \(percent)% sure.", guess.explanation]
    }

    // MARK: JSON

    private static func json(of tally: AddressTally, from file: ContactsFile) -> JSONValue {
        [
            "guess": tally.guess.map(json(of:)) ?? JSONValue.null,
            "contacts": file.contacts.count,
            // Each contact is a list of addresses.
            "addresses": file.contacts.joined().count,
            "cities": tally.cities.map { ["name": $0.name, "count": $0.count] as JSONValue },
            "regions": tally.regions.map { ["name": $0.name, "count": $0.count] as JSONValue },
            "postal_codes": tally.postalCodes.map { ["name": $0.name, "count": $0.count] as JSONValue },
            "problems": file.problems.map { ["row": $0.row, "message": $0.message] as JSONValue },
        ]
    }

    private static func json(of guess: StartingPoint) -> JSONValue {
        let locality = guess.locality
        // A part that is not known is written as null. A plain nil would leave its key out.
        return [
            "city": locality.city?.json ?? JSONValue.null,
            "region": locality.region?.json ?? JSONValue.null,
            "postal_code": locality.postalCode?.json ?? JSONValue.null,
            "country": locality.country?.json ?? JSONValue.null,
            "name": locality.name,
            "lat": locality.coordinate.latitude,
            "lon": locality.coordinate.longitude,
            "confidence": guess.confidence.rounded(decimalPlaces: 2),
            "explanation": guess.explanation,
        ]
    }
}
