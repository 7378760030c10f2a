import Foundation
import HereaboutsKit
import HereaboutsText

struct Walk: Command {
    private static let place = Option(
        "--place", "ID", summary: "The place or story to walk to. The default is the first.")

    static let help = Help(
        name: "walk", synopsis: "--places FILE [--place ID]", summary: "Write a GPX walk into a place, for Xcode",
        details: """
            Add the file to your project, run the app, and choose it under Debug > Simulate Location. The walk starts
            200 m outside the place and stands inside for five minutes. A simulated position has no speed or motion, so
            the alert comes after two minutes of standing, and the app must be in front.
            """,
        options: [EngineOptions.places, place], examples: ["hereabouts walk --places places.geojson > Walk.gpx"])

    private let options: EngineOptions
    private let path: String
    private let id: String?

    init(_ arguments: Arguments) throws(UsageError) {
        try arguments.allowOperands(upTo: 0)
        (options, path, id) = (
            try EngineOptions(arguments), try arguments.required(EngineOptions.places), arguments[Self.place]
        )
    }

    func run() throws {
        let stories = try options.readLibrary().stories
        let places = stories.flatMap(\.places)
        let chosen =
            id.map { id in places.first { $0.id == id } ?? stories.first { $0.id == id }?.places.first } ?? places.first
        guard let gpx = chosen?.gpxWalk else {
            let hint = id?.closest(among: places.map(\.id)).map { ". Did you mean \($0.printable)?" } ?? ""
            throw InputError(file: path, "it has no place\(id.map { " " + $0.quoted } ?? "")\(hint)")
        }
        try Console.print(lines: gpx.split(separator: "\n").map(String.init))
    }
}
