import Foundation
import HereaboutsHTTP
import HereaboutsModel
import HereaboutsStore

/// One write, as the history lists it.
package struct Change: JSONConvertible {
    package enum Kind: String, Sendable {
        case edit, review, undo, settings, geocode
        case `import`
    }

    package struct Label: Sendable {
        let kind: Kind
        var summary: String
        let author: String

        package init(_ kind: Kind, _ summary: String = "", by author: String = "the command line") {
            (self.kind, self.summary, self.author) = (kind, summary, author)
        }
    }

    static let columns = "revision, time, author, kind, summary, undone_by"

    let revision: Int
    let time: Date
    let label: Label
    let isUndone: Bool

    init(_ row: Row) {
        (revision, time, isUndone) = (row.int(0), Date(timeIntervalSince1970: row.double(1) ?? 0), row.double(5) != nil)
        label = Label(Kind(rawValue: row.text(3)) ?? .settings, row.text(4), by: row.text(2))
    }

    var canBeUndone: Bool { !isUndone && label.kind != .settings && label.kind != .geocode }

    package var json: JSONValue {
        [
            "revision": revision, "time": time, "author": label.author, "kind": label.kind.rawValue,
            "summary": label.summary,
            "undone": isUndone, "can_undo": canBeUndone,
        ]
    }
}

extension Edit {
    /// Puts every story of a change back as it was, and returns how many there were. That is a change too, so nothing is lost.
    ///
    /// - Parameter isForced: Goes ahead although some have been edited since.
    package func undo(_ revision: Int, isForced: Bool) throws -> Int {
        guard
            let change = try connection.rows(
                "SELECT \(Change.columns) FROM changes WHERE revision = ?", [revision], as: Change.init
            ).first
        else {
            throw HTTPError(404, "not_found", "there is no such change")
        }
        guard change.canBeUndone else {
            throw HTTPError(
                409, "cannot_undo",
                change.isUndone ? "it has been undone already" : "this kind of change cannot be undone")
        }
        let touched = "(batch = ? OR id IN (SELECT story_id FROM history WHERE revision = ?))"
        let later = try connection.rows(
            "SELECT id FROM stories WHERE \(touched) AND version > ?", [revision, revision, revision]
        ) { $0.text(0) }
        let edited = try connection.number(
            "SELECT COUNT(*) FROM stories WHERE \(touched) AND version > ? AND version NOT IN (SELECT revision FROM changes WHERE kind = 'geocode')",
            [revision, revision, revision])
        guard isForced || edited == 0 else {
            throw HTTPError(
                409, "changed_since",
                "\(edited == 1 ? "1 story has" : "\(edited) stories have") been changed since, and undoing this takes those changes back too"
            )
        }
        label.summary =
            change.label.kind == .undo
            ? "Redid: " + change.label.summary.drop { $0 != " " }.dropFirst() : "Undid: " + change.label.summary
        let ids = try connection.rows(
            "SELECT id FROM stories WHERE batch = ? UNION SELECT story_id FROM history WHERE revision = ?",
            [revision, revision]
        ) { $0.text(0) }
        for id in ids { try restore(id, toBefore: revision) }
        try restoreQueue(toBefore: revision, changedSince: later)
        try connection.execute("UPDATE changes SET undone_by = NULL WHERE undone_by = ?", revision)
        try connection.execute("UPDATE changes SET undone_by = ? WHERE revision = ?", self.revision(), revision)
        return ids.count
    }

    private func restore(_ id: String, toBefore revision: Int) throws {
        let before = try connection.rows(
            "SELECT status, document, batch, owner, source, baseline FROM history WHERE story_id = ? AND revision = ?",
            [id, revision]
        ) {
            (
                StoryRecord.Status(rawValue: $0.text(0)), $0.text(1),
                StoryRecord.Origin(
                    batch: $0.int(2), owner: $0.text(3), source: $0.text(4), baseline: $0.optionalText(5))
            )
        }
        let current = try connection.story(id)
        guard case (let status?, let document, let origin)? = before.first else { return try current.map(delete) ?? () }
        try write(EncodedStory(Story(document: document), as: status, avoiding: areas), over: current, origin: origin)
    }
}
