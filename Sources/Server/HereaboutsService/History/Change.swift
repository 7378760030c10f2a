import Foundation
import HereaboutsStore
import HereaboutsText

/// One write, as the history lists it.
package struct Change: JSONConvertible {
    package enum Kind: String, Sendable {
        case edit, review, undo, settings, geocode
        case `import`
        /// A whole export was read into a new site, or a backup was restored.
        case restore
    }

    package struct Label: Sendable {
        let kind: Kind
        var summary: String
        let author: String

        package init(_ kind: Kind, _ summary: String = "", by author: String = "the command line") {
            (self.kind, self.summary, self.author) = (kind, summary, author)
        }
    }

    static let columns = "revision, time, author, kind, summary, undone_by, undoes"

    let revision: Int
    let time: Date
    let label: Label
    let isUndone: Bool
    /// For an undo, the revision that it took back. Schema 1 did not always record that.
    let undoneRevision: Int?

    init(_ row: Row) {
        (revision, time, isUndone) = (row.int(0), Date(timeIntervalSince1970: row.double(1) ?? 0), row.double(5) != nil)
        label = Label(Kind(rawValue: row.text(3)) ?? .settings, row.text(4), by: row.text(2))
        undoneRevision = row.double(6).map(Int.init)
    }

    var canBeUndone: Bool { !isUndone && ![.settings, .geocode, .restore].contains(label.kind) }

    /// Whether it still stands, as seen from an earlier revision. A later change and its undo cancel out.
    func isInEffect(after revision: Int) -> Bool {
        !isUndone && undoneRevision.map { $0 < revision } ?? true
    }

    package var json: JSONValue {
        [
            "revision": revision, "time": time, "author": label.author, "kind": label.kind.rawValue,
            "summary": label.summary,
            "undone": isUndone, "can_undo": canBeUndone,
        ]
    }
}

extension Connection {
    func change(_ revision: Int) throws -> Change? {
        try rows("SELECT \(Change.columns) FROM changes WHERE revision = ?", [revision], as: Change.init).first
    }
}
