import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsStore
import HereaboutsText

/// Imports from the browser. A file comes in parts, so that the limits on a request's size and time hold here too.
struct ImportRoutes {
    private static let unfinished = "state NOT IN ('done', 'checking', 'running')"

    let site: Site
    let job: ImportJob

    var routes: [Route] {
        [
            Route(editor: "GET", "/imports", needing: .publish, list),
            Route(editor: "POST", "/imports", needing: .publish, create),
            Route(editor: "GET", "/imports/{id}", needing: .publish) { try show($0.values[0]) },
            Route(editor: "DELETE", "/imports/{id}", needing: .publish) { call in
                try discardAndFreeSpace(call.values[0])
                return .empty
            },
            Route(editor: "PUT", "/imports/{id}/files/{number}", needing: .publish) { call in
                do {
                    return try upload(call)
                } catch let error as StoreError where error.kind == .full {
                    // The parts that did fit would keep the disk full.
                    try discardAndFreeSpace(call.values[0])
                    throw error
                }
            },
            Route(editor: "POST", "/imports/{id}/check", needing: .publish, check),
            Route(editor: "POST", "/imports/{id}/run", needing: .publish, run),
            Route(editor: "GET", "/imports/{id}/problems.csv", needing: .publish, problems),
        ]
    }

    private func list(_ call: Call) throws -> Response {
        let records = try site.database.read {
            try $0.rows(
                "SELECT \(ImportRecord.columns) FROM imports ORDER BY created DESC LIMIT 30", as: ImportRecord.init)
        }
        return Response(json: [
            "imports": records.map {
                $0.json + [
                    "report": ($0.json["report"] ?? [:]) + [
                        "files": JSONValue.null, "samples": JSONValue.null, "problems": JSONValue.null,
                    ]
                ]
            }
        ])
    }

    private func show(_ id: String) throws -> Response {
        Response(json: try site.database.read { try $0.importRecord(id).json } + ["progress": job.progress(of: id)])
    }

    private func create(_ call: Call) throws -> Response {
        let input = try ImportInput(call.fields())
        return try show(
            site.database.write { connection in
                // Uploads that nobody finished would otherwise fill the disk.
                try discard(connection, where: "created < ?", site.now().timeIntervalSince1970 - 86_400)
                guard try connection.number("SELECT COUNT(*) FROM imports WHERE state <> 'done'") < 20 else {
                    throw HTTPError(409, "conflict", "20 imports are unfinished. Finish or discard one first")
                }
                return try connection.makeImport(
                    of: input, options: ImportOptions(), by: call.caller?.name ?? "", at: site.now())
            })
    }

    private func discardAndFreeSpace(_ id: String) throws {
        try site.database.write(.urgent) { try discard($0, where: "id = ?", id) }
        site.database.compact()
    }

    private func discard(_ connection: Connection, where test: String, _ value: any SQLValue) throws {
        try connection.execute("DELETE FROM imports WHERE \(Self.unfinished) AND \(test)", value)
        try connection.execute("DELETE FROM upload_parts WHERE import_id NOT IN (SELECT id FROM imports)")
    }

    /// Parts come in order, and the last may come again.
    private func upload(_ call: Call) throws -> Response {
        let (id, start, bytes) = (
            call.values[0], try call.integer("start", in: 0...Records.largestBytes) ?? 0, call.request.body
        )
        try site.database.write { connection in
            let record = try connection.importRecord(id)
            guard record.state == .uploading, case .files(let files) = record.input, let number = Int(call.values[1]),
                files.indices.contains(number)
            else {
                throw HTTPError(409, "conflict", "this import takes no such file now")
            }
            guard !bytes.isEmpty, start + bytes.count <= files[number].size else {
                throw HTTPError(413, "too_large", "the file is larger than it was said to be")
            }
            try connection.execute(
                "DELETE FROM upload_parts WHERE import_id = ? AND file = ? AND start >= ?", id, number, start)
            let end = try connection.number(
                "SELECT start + LENGTH(bytes) FROM upload_parts WHERE import_id = ? AND file = ? ORDER BY start DESC LIMIT 1",
                [id, number])
            guard start == end else { throw FieldError("the next part starts at \(end)", field: "start") }
            try connection.execute("INSERT INTO upload_parts VALUES (?, ?, ?, ?)", id, number, start, bytes)
        }
        return .empty
    }

    private func check(_ call: Call) throws -> Response {
        let options = try ImportOptions(call.fields())
        return try advance(
            call, "UPDATE imports SET state = 'checking', options = ? WHERE \(Self.unfinished) AND id = ?",
            options.json.line, else: "it is under way, or done")
    }

    /// Only what has had a dry run with these very options can be run.
    private func run(_ call: Call) throws -> Response {
        try advance(
            call, "UPDATE imports SET state = 'running', author = ? WHERE state = 'checked' AND id = ?",
            call.caller?.name ?? "", else: "it needs a dry run first, or has been run")
    }

    private func advance(_ call: Call, _ sql: String, _ value: String, else refusal: String) throws -> Response {
        try site.database.write { connection in
            guard try connection.execute(sql, value, connection.importRecord(call.values[0]).id) > 0 else {
                throw HTTPError(409, "conflict", refusal)
            }
        }
        return try show(call.values[0])
    }

    private func problems(_ call: Call) throws -> Response {
        let text = try site.database.read {
            try $0.rows("SELECT problems FROM imports WHERE id = ?", [$0.importRecord(call.values[0]).id]) {
                $0.text(0)
            }
        }
        var sheet = CSV(["file", "row", "outcome", "reason"])
        for problem in try JSONValue(parsing: text.first ?? "[]", file: "a stored import").elements ?? [] {
            sheet.add(["file", "row", "kind", "message"].map { problem[$0] })
        }
        return sheet.response(named: "import-problems.csv")
    }
}
