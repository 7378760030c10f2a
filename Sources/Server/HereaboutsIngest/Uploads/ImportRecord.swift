import Foundation
import HereaboutsImport
import HereaboutsText

/// An import as the editor's page follows it, from its upload to its report.
package struct ImportRecord: JSONConvertible {
    /// An import goes through these in order, and ends as either `done` or `failed`. It goes back to `checking`
    /// whenever the editor changes its options.
    enum State: String {
        case uploading
        /// Its dry run, which reports what the import would do and changes no story, is queued or under way.
        case checking
        case checked
        /// The import itself is queued or under way.
        case running
        case done, failed
    }

    let id: String
    let created: Date
    let author: String
    let state: State
    /// How often a server has begun the present step (the dry run or the import itself) and not finished it, for
    /// example because the server crashed. After too many attempts the import fails.
    let attempts: Int
    /// What the import reads: uploaded files, or something on the web.
    let input: ImportInput
    let options: ImportOptions
    /// The JSON of its last ``ImportReport``. If it failed, this is an object whose one member, `failure`, says why.
    var report: JSONValue
    /// The number of the import's change in the site's history, by which it can be undone. Nil if it has changed
    /// nothing.
    let revision: Int?
    let isUndone: Bool

    /// The record for the list of all imports. Its report lacks the three long lists: the files that were read, the
    /// sample places and the rows' problems.
    package var abridged: ImportRecord {
        var record = self
        // `+` joins two JSON objects, and the right one's members win, so the three lists are replaced by null.
        record.report = report + ["files": JSONValue.null, "samples": JSONValue.null, "problems": JSONValue.null]
        return record
    }

    package var json: JSONValue {
        input.json + [
            "id": id, "created": created, "author": author, "state": state.rawValue, "revision": revision,
            "options": options, "report": report, "undone": isUndone,
        ]
    }
}
