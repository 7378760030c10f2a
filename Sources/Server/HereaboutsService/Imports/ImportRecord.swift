import Foundation
import HereaboutsHTTP
import HereaboutsImport
import HereaboutsStore
import HereaboutsText

/// An import as the editor's page follows it: uploading, then checking and checked as often as the options change, then
/// running, and done or failed.
struct ImportRecord: JSONConvertible {
    enum State: String {
        case uploading, checking, checked, running, done, failed
    }

    static let columns =
        "id, created, author, state, attempts, revision, input, options, report, (SELECT undone_by FROM changes WHERE changes.revision = imports.revision)"

    let id: String
    let author: String
    let state: State
    let attempts: Int
    let input: ImportInput
    let options: ImportOptions
    let json: JSONValue

    init(_ row: Row) throws {
        let stored = { (column: Int32) in try JSONValue(parsing: row.text(column), file: "a stored import") }
        (id, author, state, attempts) = (row.text(0), row.text(2), State(rawValue: row.text(3)) ?? .failed, row.int(4))
        (input, options) = (try ImportInput(JSONFields(stored(6))), try ImportOptions(JSONFields(stored(7))))
        json =
            input.json + [
                "id": id, "created": Date(timeIntervalSince1970: row.double(1) ?? 0), "author": author,
                "state": state.rawValue,
                "revision": row.double(5), "options": options, "report": try stored(8), "undone": row.double(9) != nil,
            ]
    }
}

extension Connection {
    func importRecord(_ id: String) throws -> ImportRecord {
        guard
            let record = try rows(
                "SELECT \(ImportRecord.columns) FROM imports WHERE id = ?", [id], as: ImportRecord.init
            ).first
        else {
            throw HTTPError(404, "not_found", "there is no such import")
        }
        return record
    }

    @discardableResult
    func makeImport(of input: ImportInput, options: ImportOptions, by author: String, at now: Date) throws -> String {
        let id = Sodium.randomToken(bytes: 8)
        try execute(
            "INSERT INTO imports VALUES (?, ?, ?, 'uploading', 0, NULL, ?, ?, '{}', '[]')", id,
            now.timeIntervalSince1970, author, input.json.line, options.json.line)
        return id
    }

    func finishImport(_ id: String, as state: ImportRecord.State, _ report: ImportReport) throws {
        try execute(
            "UPDATE imports SET state = ?, attempts = 0, revision = ?, report = ?, problems = ? WHERE id = ?",
            state.rawValue, report.revision,
            report.json.line, Array(report.problems.prefix(1_000_000)).json.line, id)
        if state == .done { try execute("DELETE FROM upload_parts WHERE import_id = ?", id) }
    }
}

extension Edit {
    /// Lists an import that did not come through the editor's page, so that it can be looked at and undone there.
    package func record(_ report: ImportReport, of input: ImportInput, options: ImportOptions) throws {
        guard report.revision != nil else { return }
        try connection.finishImport(
            connection.makeImport(of: input, options: options, by: label.author, at: now), as: .done, report)
    }
}
