import HereaboutsEngine
import HereaboutsModel

/// What the publisher says, over the app's own settings.
package struct PublisherConfig {
    private var alertsEnabled = true
    private var policy: JSONValue = [:]

    init() {}

    /// A setting that this release does not know is ignored.
    package init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.checkVersion(upTo: 1, isRequired: true)
        alertsEnabled = try fields.required("alerts_enabled", .bool)
        if case .object(let members) = json["policy"] {
            policy = .object(members.filter { Settings.policyKeys.contains($0.key) })
        }
        var trial = Settings()
        try trial.update(from: JSONFields(policy))
    }

    package func applied(to settings: Settings) -> Settings {
        var settings = settings
        try? settings.update(from: JSONFields(policy))
        settings.policy.isSwitchedOff = settings.policy.isSwitchedOff || !alertsEnabled
        return settings
    }
}
