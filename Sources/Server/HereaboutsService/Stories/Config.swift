import HereaboutsEngine
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

/// What a publisher tells every phone: whether to alert at all, and any settings that replace the app's.
struct Config {
    private(set) var alertsEnabled = true
    private(set) var policy: JSONValue = [:]

    init(_ json: JSONValue) throws(FieldError) {
        let fields = try JSONFields(json)
        try fields.allowOnly(["alerts_enabled", "policy", "version"])
        try fields.update(&alertsEnabled, "alerts_enabled", .bool)
        guard let policy = try fields.optional("policy", .object) else { return }
        do {
            try policy.allowOnly(Settings.policyKeys)
            var settings = Settings()
            try settings.update(from: policy)
        } catch {
            throw error.inside("policy")
        }
        self.policy = json["policy"] ?? [:]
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

struct ConfigRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/v1/config", needing: .read) { _ in try site.database.read(show) },
            Route("PUT", "/v1/config", needing: .admin, replace),
        ]
    }

    private func show(_ connection: Connection) throws -> Response {
        let (config, version) = try connection.config()
        return Response(json: config.json + ["version": version]).with("ETag", "\"\(version)\"")
    }

    private func replace(_ call: Call) throws -> Response {
        let config = try Config(call.json())
        return try site.edit(as: call.label(.settings, "Changed the alert policy")) { edit in
            try call.requireVersion(edit.connection.config().version)
            try edit.save(config)
            return try show(edit.connection)
        }
    }
}
