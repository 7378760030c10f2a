import HereaboutsEngine
import HereaboutsText
import HereaboutsWire

/// What the publisher says: how to fetch its stories, and settings that replace the app's own.
package struct PublisherConfig {
    /// Whether the catalogue is small enough to fetch whole.
    package private(set) var isCatalogWhole = false
    /// Nil if the publisher does not say which tiles it has.
    package private(set) var coverage: Coverage?
    private(set) var attribution: String?
    /// The hashed ids of stories that were lately taken down.
    private var takedowns: Set<String> = []
    private var alertsEnabled = true
    private var policy: JSONValue = [:]

    init() {}

    /// A setting that this release does not know is ignored.
    package init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: 1, isRequired: true)
        alertsEnabled = try fields.required("alerts_enabled", .bool)
        isCatalogWhole = try fields.optional("catalog", .string) == "whole"
        coverage = try Coverage(in: fields)
        attribution = try fields.optional("attribution", .string)
        takedowns = Set(try fields.optional("taken_down", .list(of: .string)) ?? [])
        if case .object(let members) = json["policy"] {
            policy = .object(members.filter { Settings.policyKeys.contains($0.key) })
        }
        var trial = Settings()
        try trial.update(from: JSONFields(policy))
    }

    func hasTakenDown(story id: String) -> Bool { !takedowns.isEmpty && takedowns.contains(id.derivedID) }

    package func applied(to settings: Settings) -> Settings {
        var settings = settings
        try? settings.update(from: JSONFields(policy))
        settings.policy.isSwitchedOff = settings.policy.isSwitchedOff || !alertsEnabled
        return settings
    }
}
