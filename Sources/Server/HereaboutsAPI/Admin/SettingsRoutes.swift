import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsTransfer

/// The alert config that phones obey, the site's own settings, and the export of the whole site.
struct SettingsRoutes: RouteGroup {
    let site: Site

    var routes: [Route] {
        [
            Route("GET", "/v1/config", access: .keyOrPerson(.read), work: .reads, showConfig),
            Route("PUT", "/v1/config", access: .keyOrPerson(.admin), work: .edits, updateConfig),
            Route("GET", "/editor/api/settings", access: .person(.admin), work: .reads, showSettings),
            Route("PUT", "/editor/api/settings", access: .person(.admin), work: .edits, updateSettings),
            Route("GET", "/editor/api/export.jsonl", access: .person(.admin), work: .reports, export),
        ]
    }

    private func showConfig(_ context: RequestContext) throws -> Response {
        try site.database.read(Self.configResponse)
    }

    /// The write is urgent, since it may be the switch that stops all alerts.
    private func updateConfig(_ context: RequestContext) throws -> Response {
        let changes = try context.bodyJSON()
        return try site.edit(as: context.label(.settings, "Changed the alert policy"), priority: .urgent) { edit in
            let config = try edit.connection.site.config().updated(with: changes)
            try context.requireVersion(edit.connection.site.configVersion())
            try edit.save(config)
            return try Self.configResponse(edit.connection)
        }
    }

    private func showSettings(_ context: RequestContext) throws -> Response {
        Response(json: try site.database.read(Self.versionedSettings))
    }

    private func updateSettings(_ context: RequestContext) throws -> Response {
        try site.edit(as: context.label(.settings, "Changed the site's settings")) { edit in
            var settings = try edit.connection.site.settings()
            try settings.update(from: context.bodyFields())
            try settings.checkGeocoder()
            try context.requireVersion(edit.connection.site.settingsVersion())

            let heldCount = try edit.save(settings)
            if heldCount > 0 { edit.label.summary += ", which made drafts of \(heldCount) in sensitive categories" }
            return Response(
                json: try Self.versionedSettings(edit.connection) + ["held": heldCount > 0 ? heldCount : nil])
        }
    }

    private func export(_ context: RequestContext) throws -> Response {
        var bytes: [UInt8] = []
        try Archive.write(site.database) { line in
            bytes += line.bytes
            bytes.append(UInt8(ascii: "\n"))
        }
        return Response(type: "application/x-ndjson", body: bytes).downloaded(as: "hereabouts-export.jsonl")
    }

    private static func configResponse(_ connection: Connection) throws -> Response {
        let version = try connection.site.configVersion()
        return Response(json: try connection.site.config().json + ["version": version]).tagged(version: version)
    }

    private static func versionedSettings(_ connection: Connection) throws -> JSONValue {
        try connection.site.settings().json + ["version": connection.site.settingsVersion()]
    }
}
