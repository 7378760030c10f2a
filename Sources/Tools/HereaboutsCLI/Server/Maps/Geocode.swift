import HereaboutsGazetteer
import HereaboutsImport
import HereaboutsMaps
import HereaboutsText
import HereaboutsWire

/// `hereabouts geocode`: finds a file's addresses on the local map.
struct Geocode: Command {
    static let help = Help(
        name: "geocode",
        synopsis: "FILE [OPTIONS]",
        summary: "Find a file's addresses on the local map",
        details: """
            It reads the column of addresses, with any columns of towns and postal codes, and prints the likeliest \
            places for every row. Corners, blocks and names such as Clark Park work too. Nothing is stored.
            """,
        options: [.json] + RowInput.options + DatabaseLocation.options,
        examples: ["hereabouts geocode addresses.csv", "hereabouts geocode permits.xlsx --map address=Site --json"])

    private let input: RowInput
    private let location: DatabaseLocation
    private let printsJSON: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        input = try RowInput(arguments, messageIfMissing: "geocode needs a file with a column of addresses.")
        location = try DatabaseLocation(arguments)
        printsJSON = arguments.has(.json)
    }

    func run() throws {
        let source = try input.read(forSiteAt: location)
        guard source.mapping[.address] != nil else {
            throw InputError(file: input.pathOrURL, "it has no column of addresses. Name one with --map address=COLUMN")
        }
        let rows = try location.withLocalMap { map, _ in
            let gazetteer = try map.gazetteer()
            return try Progress("Finding").concurrentlyAnswer(count: source.records.rows.count) { index in
                let address = source.addressText(at: index)
                var row = RowPlaces(row: source.line(at: index), label: address)
                guard !address.isEmpty, source.fault(at: index) == nil else { return row }
                row.places = try gazetteer.geocode(address).map { RowPlaces.Found(match: $0, quote: address) }
                return row
            }
        }
        try rows.print(asJSON: printsJSON)
    }
}
