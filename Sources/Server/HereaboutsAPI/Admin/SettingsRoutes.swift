import HereaboutsHTTP
import HereaboutsSite
import HereaboutsStore
import HereaboutsStories
import HereaboutsText
import HereaboutsTransfer

/// The routes for the alert config (the rules by which phones decide when to alert), the site's own settings, and the
/// export of the whole site.
///
/// The config and the settings each have a version number. A write must give the version that its author last read, and
/// `requireVersion` refuses it if somebody else has written since. `site.edit` runs one database transaction, which the
/// site's history of changes lists under the given label.
struct SettingsRoutes: RouteGroup {
    let site: Site

    /// In each route, `access` says who may call it, and `work` names the queue of threads that runs its handler.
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

    /// The change may be the one that switches all alerts off, so it is `.urgent`. An `.urgent` write may use the disk
    /// space that is held in reserve, so it works even when the disk is full.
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
            // The geocoder is the service that finds the positions of addresses. This throws if the settings would
            // break the usage policy of the public one, Nominatim.
            try settings.checkGeocoder()
            try context.requireVersion(edit.connection.site.settingsVersion())

            // Stories in a category that the settings mark as sensitive need a person's approval. Marking a new
            // category *holds* its published stories, which means that they go back to being drafts.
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

    /// The config, with its version both in the JSON and as the response's ETag.
    private static func configResponse(_ connection: Connection) throws -> Response {
        let version = try connection.site.configVersion()
        return Response(json: try connection.site.config().json + ["version": version]).tagged(version: version)
    }

    private static func versionedSettings(_ connection: Connection) throws -> JSONValue {
        try connection.site.settings().json + ["version": connection.site.settingsVersion()]
    }
}
