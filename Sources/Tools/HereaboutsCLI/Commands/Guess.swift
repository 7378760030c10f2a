import Foundation
import HereaboutsFormats
import HereaboutsGuess
import HereaboutsText

struct Guess: Command {
    static let help = Help(
        name: "guess", synopsis: "FILE [OPTIONS]", summary: "Guess where someone lives from their address book",
        details:
            "Reads vCard, and Google's and Outlook's CSV. Only postal addresses are used, and nothing is stored or sent.",
        options: [.json],
        examples: ["hereabouts guess contacts.vcf", "hereabouts guess google.csv --json"])

    private let arguments: Arguments
    private let path: String

    init(_ arguments: Arguments) throws(UsageError) {
        (self.arguments, path) = (arguments, try arguments.onlyOperand(or: "guess needs a file of contacts."))
    }

    func run() throws {
        OutputFile.makeRedirectedOutputPrivate()
        // The gazetteer is read while the file is.
        Thread.detachNewThread { _ = Gazetteer.shared }
        let file = try ContactsFile(name: path, data: TextFile.data(at: path))
        Console.warn(file.problems)
        let (tally, addresses) = (AddressTally(file.contacts), file.contacts.joined().count)
        let lists = [("Cities", tally.cities), ("Regions", tally.regions), ("Postal codes", tally.postalCodes)]
        guard arguments.has(.json) else {
            let ranks = lists.filter { !$1.isEmpty }.flatMap { title, counts in
                ["", title] + counts.prefix(5).map { "  " + "\($0.count)".padded(to: 6) + $0.name }
            }
            let read =
                "Read \(file.contacts.count.counting("contact")), \(tally.contactCount) with an address. A household or an office counts once."
            return try Console.print(lines: lines(for: tally.guess) + [read] + ranks)
        }
        let counts = lists.map { $1.map { ["name": $0.name, "count": $0.count] as JSONValue } }
        let problems = file.problems.map { ["row": $0.row, "message": $0.message] as JSONValue }
        try Console.print(
            json: [
                "guess": tally.guess.map(Self.json) ?? JSONValue.null, "contacts": file.contacts.count,
                "addresses": addresses, "cities": counts[0], "regions": counts[1],
                "postal_codes": counts[2], "problems": problems,
            ])
    }

    private func lines(for guess: StartingPoint?) -> [String] {
        guard let guess else { return ["No guess: the addresses are too few, unknown or too spread out."] }
        let place = [guess.locality.fullName, guess.locality.postalCode].compactMap { $0 }.joined(separator: " ")
        let point = String(
            format: "%.2f, %.2f", guess.locality.coordinate.latitude, guess.locality.coordinate.longitude)
        return [
            "Guess: \(guess.locality.city == nil ? "somewhere in " : "")\(place) (\(point)), \(Int((100 * guess.confidence).rounded()))% sure.",
            guess.explanation,
        ]
    }

    private static func json(of guess: StartingPoint) -> JSONValue {
        let place = guess.locality
        let names = [
            "city": place.city, "region": place.region, "postal_code": place.postalCode, "country": place.country,
        ].mapValues { $0?.json ?? JSONValue.null }
        return JSONValue.object(names) + [
            "name": place.name, "lat": place.coordinate.latitude, "lon": place.coordinate.longitude,
            "confidence": (guess.confidence * 100).rounded() / 100, "explanation": guess.explanation,
        ]
    }
}
