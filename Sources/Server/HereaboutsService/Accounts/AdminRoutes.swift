import Foundation
import HereaboutsHTTP
import HereaboutsStore
import HereaboutsText

/// People, API keys, the site's settings and its export.
struct AdminRoutes {
    let site: Site

    var routes: [Route] {
        [
            admin("GET", "/accounts", writes: false) { _, connection in ["accounts": try connection.accounts()] },
            admin("POST", "/accounts") { call, connection in
                let fields = try call.fields()
                let account = try connection.makeAccount(
                    email: fields.required("email", .string), name: fields.optional("name", .string),
                    role: fields.required("role", .choice))
                return ["account": account, "link": try connection.makeLink(for: account, at: site.now())]
            },
            admin("PUT", "/accounts/{id}") { call, connection in
                try connection.setRole(call.fields().required("role", .choice) as Account.Role, of: call.values[0])
                return [:]
            },
            admin("DELETE", "/accounts/{id}") { call, connection in
                try connection.setRole(nil, of: call.values[0])
                return [:]
            },
            admin("POST", "/accounts/{id}/link") {
                ["link": try $1.makeLink(for: $1.account(id: $0.values[0]), at: site.now())]
            },
            admin("GET", "/keys", writes: false) { _, connection in ["keys": try connection.keys()] },
            admin("POST", "/keys") { call, connection in
                let (name, scope) = (
                    try call.fields().required("name", .string).trimmed.printable,
                    try call.fields().required("scope", .choice) as APIKey.Scope
                )
                return ["secret": try connection.makeKey(named: name, scope: scope, at: site.now()).secret]
            },
            admin("DELETE", "/keys/{id}") { call, connection in
                guard try connection.revokeKey(call.values[0], at: site.now()) else {
                    throw HTTPError(404, "not_found", "there is no such key")
                }
                return [:]
            },
            admin("GET", "/settings", writes: false) { _, connection in try versionedSettings(connection) },
            Route(editor: "PUT", "/settings", needing: .admin, updateSettings),
            Route(editor: "GET", "/export.jsonl", needing: .admin, work: .reports) { _ in
                var bytes: [UInt8] = []
                try Archive.write(site.database) { bytes += $0.bytes + [10] }
                return Response(type: "application/x-ndjson", body: bytes).downloaded(as: "hereabouts-export.jsonl")
            },
        ]
    }

    private func versionedSettings(_ connection: Connection) throws -> JSONValue {
        try connection.settings().json + ["version": connection.settingsVersion()]
    }

    private func updateSettings(_ call: Call) throws -> Response {
        try site.edit(as: call.label(.settings, "Changed the site's settings")) { edit in
            var settings = try edit.connection.settings()
            try settings.update(from: call.fields())
            try settings.checkGeocoder()
            try call.requireVersion(edit.connection.settingsVersion())
            let heldCount = try edit.save(settings)
            if heldCount > 0 { edit.label.summary += ", which made drafts of \(heldCount) in sensitive categories" }
            return Response(json: try versionedSettings(edit.connection) + ["held": heldCount > 0 ? heldCount : nil])
        }
    }

    /// Removing a person's or a key's access is urgent.
    private func admin(
        _ method: String, _ path: String, writes: Bool = true,
        _ body: @escaping @Sendable (Call, Connection) throws -> JSONValue
    ) -> Route {
        Route(editor: method, path, needing: .admin) { call in
            guard writes else { return Response(json: try site.database.read { try body(call, $0) }) }
            return Response(
                json: try site.database.write(method == "DELETE" ? .urgent : .ordinary) { try body(call, $0) })
        }
    }
}
