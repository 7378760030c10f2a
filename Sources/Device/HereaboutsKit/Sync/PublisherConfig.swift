import HereaboutsEngine
import HereaboutsText
import HereaboutsWire

/// A server's `config.json`, which the phone downloads before any stories. It says how the stories are laid out, and
/// holds settings that override the app's own.
package struct PublisherConfig {
    /// The newest format that this release reads.
    private static let newestVersion = 1

    /// Whether the publisher has few enough stories for a phone to download them all. Otherwise the phone downloads
    /// only the *tiles* (map squares) around it.
    package private(set) var isCatalogWhole = false
    /// The tiles that have stories. Nil if the publisher does not say, as a server of release 0.1.0 does not.
    package private(set) var coverage: Coverage?
    /// The credit that must be shown for the service that found the positions of addresses. Nil if none is needed.
    private(set) var attribution: String?
    /// The stories that were lately taken down, which must stop alerting even if a cached file still has them. The
    /// config gives a hash of each id, which `String.derivedID` computes, and not the id itself.
    private var takenDownIDHashes: Set<String> = []
    /// The publisher sets this to false to stop every alert on every phone.
    private var areAlertsEnabled = true
    /// The limits on alerts, such as the daily cap, that the publisher overrides, as a JSON object.
    private var policyOverrides: JSONValue = [:]

    /// Creates the config that applies until one has been downloaded. It overrides nothing.
    init() {}

    /// Reads a downloaded config. A setting that this release does not know is ignored, and a bad value throws.
    package init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: Self.newestVersion, isRequired: true)
        areAlertsEnabled = try fields.required("alerts_enabled", .bool)
        isCatalogWhole = try fields.optional("catalog", .string) == "whole"
        coverage = try Coverage(in: fields)
        attribution = try fields.optional("attribution", .string)
        takenDownIDHashes = Set(try fields.optional("taken_down", .list(of: .string)) ?? [])
        if case .object(let members) = json["policy"] {
            // Only the keys that a publisher may set are kept.
            policyOverrides = .object(members.filter { Settings.policyKeys.contains($0.key) })
        }
        // Applying the overrides once here finds any bad value, so that `applied(to:)` cannot fail.
        var scratchSettings = Settings()
        try scratchSettings.update(from: JSONFields(policyOverrides))
    }

    func hasTakenDown(story id: String) -> Bool {
        // The list is usually empty, and then no id needs hashing.
        guard !takenDownIDHashes.isEmpty else { return false }
        return takenDownIDHashes.contains(id.derivedID)
    }

    /// Returns the app's settings with the publisher's overrides.
    package func applied(to settings: Settings) -> Settings {
        var settings = settings
        // This cannot fail, since `init(_:)` has checked the overrides.
        try? settings.update(from: JSONFields(policyOverrides))
        if !areAlertsEnabled {
            settings.policy.isSwitchedOff = true
        }
        return settings
    }
}
