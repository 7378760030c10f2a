import HereaboutsEngine
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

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
