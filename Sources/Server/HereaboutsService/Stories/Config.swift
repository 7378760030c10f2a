import HereaboutsEngine
import HereaboutsStore
import HereaboutsText

/// What a publisher tells every phone: whether to alert at all, and any settings that replace the app's.
struct Config {
    private static let leftToApp = JSONValue.string("default")

    private(set) var alertsEnabled = true
    private var policy: JSONValue = [:]
    private var base = Settings()

    init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.allowOnly(["alerts_enabled", "policy", "version"])
        try fields.update(&alertsEnabled, "alerts_enabled", .bool)
        guard let policy = try fields.optional("policy", .object) else { return }
        do {
            try policy.allowOnly(Settings.policyKeys)
            try base.update(from: policy)
        } catch {
            throw error.inside("policy")
        }
        self.policy = json["policy"] ?? [:]
    }

    /// The config with some members changed. What is left out stays as it is, and a setting of `"default"` is left to
    /// the app again.
    func updated(with changes: JSONValue) throws(FieldError) -> Config {
        let fields = try JSONFields(changes)
        _ = try fields.optional("policy", .object)
        guard case .object(let settings) = policy + (changes["policy"] ?? [:]) else { return self }
        let kept = settings.filter { !Settings.policyKeys.contains($0.key) || $0.value != Self.leftToApp }
        let isEnabled = try fields.optional("alerts_enabled", .bool) ?? alertsEnabled
        return try Config(changes + ["alerts_enabled": isEnabled, "policy": JSONValue.object(kept)])
    }

    /// What a phone with the defaults makes of it.
    func settings(wantsDeals: Bool) -> Settings {
        var settings = base
        (settings.policy.isSwitchedOff, settings.preferences.deals.wantsDeals) = (!alertsEnabled, wantsDeals)
        return settings
    }

    var json: JSONValue { ["alerts_enabled": alertsEnabled, "policy": policy] }
}

extension Connection {
    func config() throws -> (config: Config, version: Int) {
        let row = try rows("SELECT config, config_version FROM site") { ($0.text(0), $0.int(1)) }.first ?? ("{}", 0)
        return (try Config(JSONValue(parsing: row.0, file: "the stored config")), row.1)
    }
}

extension Edit {
    func save(_ config: Config) throws {
        guard try connection.config().config.json != config.json else { return }
        try connection.execute("UPDATE site SET config = ?, config_version = ?", config.json.line, revision())
    }
}
