import HereaboutsImport
import HereaboutsModel

/// What an import did, or would do. Every row is placed, waiting, in review, left out by an editor, or rejected.
package struct ImportReport: Sendable {
    package var (created, changed, unchanged, withdrawn) = (0, 0, 0, 0)
    package var (rows, waitingRows, reviewRows, dismissedRows) = (0, 0, 0, 0)
    /// How many of the new stories are drafts.
    package var drafts = 0
    package var problems: [RowProblem] = []
    /// Of the write, if anything changed.
    package var revision: Int?
    var files: [JSONValue] = []
    var samples: [JSONValue] = []

    package init() {}

    package var rejectedRows: Int { problems.count { $0.kind == .rejected } }
    package var placedRows: Int { rows - rejectedRows - waitingRows - reviewRows - dismissedRows }

    package var counts: JSONValue {
        [
            "created": created, "changed": changed, "unchanged": unchanged, "withdrawn": withdrawn, "rows": rows,
            "placed_rows": placedRows,
            "waiting_rows": waitingRows, "review_rows": reviewRows, "dismissed_rows": dismissedRows,
            "rejected_rows": rejectedRows,
        ]
    }

    /// For the editor's page, which shows the rejections first and links to the rest.
    var json: JSONValue {
        let first = [RowProblem.Kind.note, .rejected, .review].flatMap { kind in
            problems.lazy.filter { $0.kind == kind }.prefix(100)
        }
        return counts + ["files": files, "samples": samples, "problems": first, "problem_count": problems.count]
    }

    mutating func describe(_ plan: ImportPlan) {
        (rows, problems) = (plan.rowCount, plan.problems)
        files = plan.sources.map { source in
            let records = source.records
            let columns = records.columns.indices.map { column -> JSONValue in
                let cells = records.rows.prefix(200).compactMap { $0.cells[column] }.prefix(3)
                let field = source.mapping[.post] == column ? .post : source.mapping.field(of: column)
                return [
                    "name": records.columns[column], "field": field?.name,
                    "samples": cells.map { String($0.prefix(80)) },
                ]
            }
            return [
                "name": records.file, "format": records.format, "rows": records.rows.count,
                "are_posts": records.arePosts,
                "is_joined": source.isJoined, "sheets": records.sheets, "columns": columns,
            ]
        }
    }

    /// In the order of the files and their rows.
    mutating func sortProblems() {
        problems.sort { ($0.error.file, $0.error.row ?? 0) < ($1.error.file, $1.error.row ?? 0) }
    }
}
