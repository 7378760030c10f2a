import Foundation
import HereaboutsMaps
import HereaboutsOSM
import HereaboutsService
import HereaboutsText

/// `hereabouts map`: imports, shows or removes the site's local map.
struct MapCommand: Command {
    private enum Action {
        case `import`(path: String)
        case status, remove
    }

    /// OpenStreetMap's licence asks for this wherever its data shows.
    static let credit = "Map data © OpenStreetMap contributors, https://www.openstreetmap.org/copyright"

    private static let allowSmallerOption = Option(
        "--allow-smaller", summary: "Use the extract even if it has far less in it than the map in use.")

    static let help = Help(
        name: "map",
        synopsis: "import FILE.osm.pbf | status | remove [OPTIONS]",
        summary: "Import an OpenStreetMap extract as the site's own map",
        details: """
            The map finds addresses and the places that stories name, and draws the streets. A newer extract \
            replaces it, and moves no pins. Running servers take it up at once. If the extract is damaged or cut \
            off, the map in use stays.
            """,
        options: [allowSmallerOption, .json] + DatabaseLocation.options,
        examples: ["hereabouts map import philadelphia.osm.pbf", "hereabouts map status"])

    private let action: Action
    private let location: DatabaseLocation
    private let allowsSmaller: Bool
    private let printsJSON: Bool

    init(_ arguments: Arguments) throws(UsageError) {
        location = try DatabaseLocation(arguments)
        allowsSmaller = arguments.has(Self.allowSmallerOption)
        printsJSON = arguments.has(.json)
        switch arguments.operands.first {
        case "import":
            try arguments.allowOperands(upTo: 2)
            guard arguments.operands.count == 2 else { throw UsageError("map import needs an .osm.pbf file.") }
            action = .import(path: arguments.operands[1])
        case "status":
            try arguments.allowOperands(upTo: 1)
            action = .status
        case "remove":
            try arguments.allowOperands(upTo: 1)
            action = .remove
        default:
            throw UsageError("map needs import, status or remove.")
        }
    }

    func run() throws {
        switch action {
        case .import(let path):
            try print(importExtract(atPath: path))
        case .status:
            try print(location.withLocalMap { map, _ in map.map.summary })
        case .remove:
            try MapLibrary(database: location.open(creating: false), observers: .all).remove()
            try printsJSON
                ? Console.print(json: ["removed": true]) : Console.print("Removed the map. No pin has moved.")
        }
    }

    private func importExtract(atPath path: String) throws -> MapSummary {
        // This is checked first, so that a mistyped name does not leave a new data folder behind.
        guard access(path, R_OK) == 0 else {
            throw InputError(file: path, "it cannot be read: \(String(cString: strerror(errno)))")
        }
        let library = MapLibrary(database: try location.open(creating: true), observers: .all)
        var request = MapLibrary.ImportRequest(name: URL(fileURLWithPath: path).lastPathComponent)
        request.allowsSmaller = allowsSmaller

        let progress = Progress("Building the map")
        defer { progress.finish() }
        var fractionShown = 0.0
        do {
            return try library.importExtract(atPath: path, request) { fraction in
                progress.advance(by: fraction - fractionShown)
                fractionShown = fraction
                return true
            }
        } catch let error as MapLibraryError {
            if case .muchSmaller = error { Console.note("If you mean to use a smaller map, add --allow-smaller.") }
            throw error
        }
    }

    private func print(_ summary: MapSummary) throws {
        if printsJSON { return try Console.print(json: summary.json + ["credit": Self.credit]) }
        let addresses = summary.addressCount == 1 ? "1 address" : "\(summary.addressCount) addresses"
        let counts =
            "\(summary.streetCount.counting("street")), \(addresses) and \(summary.placeCount.counting("place"))"
        try Console.print(lines: ["The map is from \(summary.sourceName), and has \(counts).", Self.credit])
    }
}
