import HereaboutsImport
import HereaboutsText

/// What an import did, or would do. Every row is placed, silenced, waiting, in review, left out by an editor, or rejected.
package struct ImportReport: Sendable {
    private static let mostFieldsNamed = 5

    package var (created, changed, unchanged, withdrawn) = (0, 0, 0, 0)
    package var (rows, waitingRows, reviewRows, dismissedRows) = (0, 0, 0, 0)
    /// Rows whose place will not alert, because of a no-alert area.
    package var silencedRows = 0
    /// Stories in which an editor's change stands against the source's, and waits for review.
    package var conflicts = 0
    /// Stories that would have been published, had the gate not objected.
    package var held = 0
    /// Stories that their site no longer lists, and that are too many to withdraw unasked.
    package var missing = 0
    /// How many of the new stories are drafts.
    package var drafts = 0
    package var problems: [RowProblem] = []
    /// For a whole export, how many rows it has of each kind besides stories, by table.
    package var otherRows: [String: Int] = [:]
    /// Of the write, if anything changed.
    package var revision: Int?
    /// The format, encoding and columns of each.
    package var files: [JSONValue] = []
    var samples: [JSONValue] = []

    package init() {}

    package var rejectedRows: Int { problems.count { $0.kind == .rejected } }
    package var placedRows: Int { rows - rejectedRows - waitingRows - reviewRows - dismissedRows - silencedRows }

    package var counts: JSONValue {
        [
            "created": created, "changed": changed, "unchanged": unchanged, "withdrawn": withdrawn, "rows": rows,
            "placed_rows": placedRows,
            "waiting_rows": waitingRows, "review_rows": reviewRows, "dismissed_rows": dismissedRows,
            "rejected_rows": rejectedRows, "silenced_rows": silencedRows, "conflicts": conflicts, "held": held,
            "missing": missing,
        ]
    }

    /// For the editor's page, which shows the rejections first and links to the rest.
    var json: JSONValue {
        let first = [RowProblem.Kind.note, .rejected, .review].flatMap { kind in
            problems.lazy.filter { $0.kind == kind }.prefix(100)
        }
        return counts + ["files": files, "samples": samples, "problems": first, "problem_count": problems.count]
    }

    /// Counts a story that the gate has let through, and lists what an editor must be told of it.
    mutating func add(_ admitted: AdmittedStory, from imported: ImportedStory, over old: StoryRecord?) {
        let error = { (message: String) in InputError(file: imported.file, row: imported.row, message) }
        add(admitted, over: old, error: error)
        // A row with several points is still one row, and the story may have places that came from elsewhere.
        let rowPlaces = Set(imported.story.places.map(\.id).filter { !$0.contains("#") })
        silencedRows += admitted.silenced.count { rowPlaces.contains($0.place.id) }

        let status = admitted.encoded.status
        let isUnexplained = status == .draft ? imported.timeWithoutZone != nil : imported.isWithdrawn
        if admitted.objection == nil, isUnexplained, let problem = admitted.safeguards.sourceProblem {
            problems.append(RowProblem(.note, error(problem)))
        }
        guard status != .withdrawn, !admitted.safeguards.conflicts.isEmpty else { return }
        conflicts += 1
        let fields = admitted.safeguards.conflicts.prefix(Self.mostFieldsNamed).map(\.description).joined(
            separator: ", ")
        problems.append(RowProblem(.review, error("it conflicts with an editor's change, which stays: \(fields)")))
    }

    /// - Parameter error: Puts the story's file and row on a message.
    mutating func add(_ admitted: AdmittedStory, over old: StoryRecord?, error: (String) -> InputError) {
        if let old {
            if old.isSame(as: admitted.encoded) { unchanged += 1 } else { changed += 1 }
        } else {
            created += 1
            if admitted.encoded.status == .draft { drafts += 1 }
        }
        if let objection = admitted.objection {
            held += 1
            let verb = old?.status == .published ? "becomes" : "stays"
            problems.append(RowProblem(.note, error("it \(verb) a draft, since \(objection)")))
        }
        problems += admitted.silenced.map { RowProblem(.note, error($0.explanation)) }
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
                    "is_checked": source.isCheckedForCautions(column),
                    "samples": cells.map { String($0.prefix(80)) },
                ]
            }
            return [
                "name": records.file, "format": records.format, "encoding": records.encoding,
                "rows": records.rows.count,
                "are_posts": records.arePosts, "has_own_fields": !records.customColumns.isEmpty,
                "is_joined": source.isJoined, "sheets": records.sheets, "columns": columns,
            ]
        }
    }

    /// In the order of the files and their rows.
    mutating func sortProblems() {
        problems.sort { ($0.error.file, $0.error.row ?? 0) < ($1.error.file, $1.error.row ?? 0) }
    }
}
