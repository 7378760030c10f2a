import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsStore
import HereaboutsText

struct FollowRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route(editor: "GET", "/follows", needing: .publish) { _ in
                Response(json: [
                    "follows": try site.database.read {
                        try $0.rows("SELECT \(Follow.columns) FROM follows ORDER BY input", as: Follow.init)
                    }
                ])
            },
            Route(editor: "POST", "/follows", needing: .publish, create),
            Route(editor: "POST", "/follows/{id}/fetch", needing: .publish) { call in
                try change { try $0.execute("UPDATE follows SET due = 0 WHERE id = ?", call.values[0]) > 0 }
            },
            Route(editor: "DELETE", "/follows/{id}", needing: .publish) { call in
                try change(.urgent) { try $0.removeFollow(call.values[0]) }
            },
        ]
    }

    /// It takes the address and the options of an import that has been run, so that they have had their dry run.
    private func create(_ call: Call) throws -> Response {
        let (id, minutes) = (
            try call.fields().required("import", .string),
            try call.fields().required("minutes", .integer(in: 5...43_200))
        )
        try site.database.write { connection in
            let record = try connection.importRecord(id)
            guard record.state == .done, record.input.json["url"] != nil else {
                throw FieldError("only an address that has been imported can be followed", field: "import")
            }
            try connection.execute("DELETE FROM follows WHERE input = ?", record.input.json.line)
            guard try connection.number("SELECT COUNT(*) FROM follows") < Follow.most else { throw Follow.tooMany }
            // That was a decision about one fetch.
            var options = record.options
            options.allowsMassWithdrawal = false
            try connection.execute(
                "INSERT INTO follows VALUES (?, ?, ?, ?, ?, '{}')", Sodium.randomToken(bytes: 8),
                record.input.json.line, options.json.line, minutes,
                site.now().timeIntervalSince1970 + 60 * Double(minutes))
        }
        return .empty
    }

    /// - Parameter body: Returns whether it found the followed site.
    private func change(_ priority: Database.Priority = .ordinary, _ body: (Connection) throws -> Bool) throws
        -> Response
    {
        guard try site.database.write(priority, body) else {
            throw HTTPError(404, "not_found", "no such site is followed")
        }
        return .empty
    }
}
