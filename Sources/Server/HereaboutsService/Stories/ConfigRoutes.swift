import HereaboutsEngine
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

struct ConfigRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/v1/config", needing: .read) { _ in try site.database.read(show) },
            Route("PUT", "/v1/config", needing: .admin, update),
        ]
    }

    private func show(_ connection: Connection) throws -> Response {
        let (config, version) = try connection.config()
        return Response(json: config.json + ["version": version]).with("ETag", "\"\(version)\"")
    }

    /// It is urgent, since it may be the switch that stops all alerts.
    private func update(_ call: Call) throws -> Response {
        let changes = try call.json()
        return try site.edit(as: call.label(.settings, "Changed the alert policy"), priority: .urgent) { edit in
            let (config, version) = try edit.connection.config()
            let updated = try config.updated(with: changes)
            try call.requireVersion(version)
            try edit.save(updated)
            return try show(edit.connection)
        }
    }
}
