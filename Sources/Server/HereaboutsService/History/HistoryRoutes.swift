import HereaboutsHTTP
import HereaboutsText

struct HistoryRoutes {
    let site: Site

    var routes: [Route] {
        [
            Route(editor: "GET", "/changes", needing: .read, list),
            Route(editor: "GET", "/stories/{id}/history", needing: .read, versions),
            Route(editor: "POST", "/changes/{revision}/undo", needing: .publish) { call in
                let isForced = try call.fields().optional("force", .bool) ?? false
                return try site.edit(as: call.label(.undo)) { edit in
                    let report = try edit.undo(Int(call.values[0]) ?? 0, isForced: isForced)
                    let answer: JSONValue = [
                        "stories": report.restored, "kept_down": report.keptDown, "revision": edit.takenRevision,
                    ]
                    return Response(json: answer + edit.silenced.json)
                }
            },
        ]
    }

    private func list(_ call: Call) throws -> Response {
        let before = try call.integer("before", in: 1...Int(1e15)) ?? Int(1e15)
        let changes = try site.database.read {
            try $0.rows(
                "SELECT \(Change.columns) FROM changes WHERE revision < ? AND kind <> 'geocode' ORDER BY revision DESC LIMIT 50",
                [before], as: Change.init)
        }
        return Response(json: ["changes": changes])
    }

    /// Each change to a story, newest first, with the story as it was before.
    private func versions(_ call: Call) throws -> Response {
        let id = call.values[0]
        let changes = try site.database.read {
            try $0.rows(
                """
                SELECT c.revision, time, author, kind, summary, undone_by, undoes, status, document FROM changes c
                LEFT JOIN history h ON h.revision = c.revision AND story_id = ?
                WHERE c.revision IN (SELECT revision FROM history WHERE story_id = ? UNION SELECT batch FROM stories WHERE id = ?)
                ORDER BY c.revision DESC LIMIT 50
                """, [id, id, id]
            ) { row in
                Change(row).json + [
                    "before": (try? JSONValue(parsing: row.text(8), file: "")).map { $0 + ["status": row.text(7)] }
                ]
            }
        }
        return Response(json: ["changes": changes])
    }
}
