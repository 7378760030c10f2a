import Foundation
import HereaboutsEngine
import HereaboutsFormats
import HereaboutsKit
import HereaboutsText
import HereaboutsWire

/// The options of every command that runs the engine.
struct EngineOptions {
    static let places = Option("--places", "FILE", summary: "The places, as CSV or GeoJSON.")
    static let policy = Option(
        "--policy", "NAME",
        summary: "default (4 a day, 30 minutes apart, quiet 22:00-07:00, one a spot), or none, which lifts those. "
            + "Either way a story is told once, and never in a vehicle.")
    static let settings = Option(
        "--settings", "FILE",
        summary: "JSON that changes the policy, such as {\"daily_cap\": 2, \"alert_cyclists\": true}.")

    private let placesPath: String?
    private let settingsPath: String?
    private let basePolicy: Policy

    init(_ arguments: Arguments, needsPlaces: Bool = true) throws(UsageError) {
        placesPath = needsPlaces ? try arguments.required(Self.places) : nil
        settingsPath = arguments[Self.settings]
        basePolicy =
            try arguments.choice(Self.policy, among: [("default", Policy()), ("none", .unlimited)]) ?? Policy()
    }

    var paths: [String] { [placesPath, settingsPath].compactMap { $0 } }

    /// - Parameter zone: For dates that give none.
    func readLibrary(zone: TimeZone = .gmt) throws(InputError) -> Library {
        guard let placesPath else { return Library([]) }
        let list = try PlaceList(TextFile(path: placesPath), zone: zone)
        Console.warn(list.warnings)
        return Library(list.stories)
    }

    func readSettings() throws(InputError) -> Settings {
        var settings = Settings(policy: basePolicy)
        guard let settingsPath else { return settings }
        let json = try JSONValue(parsing: TextFile(path: settingsPath).text, file: settingsPath)
        do {
            try settings.update(from: JSONFields(json))
        } catch {
            throw InputError(file: settingsPath, error.description)
        }
        return settings
    }
}
