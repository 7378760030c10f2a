import Foundation
import HereaboutsModel
import HereaboutsStore
import HereaboutsText

/// A story as the newsroom has it.
package struct StoryRecord: JSONConvertible {
    package enum Status: String, CaseIterable, Sendable {
        case draft, published
        /// Taken down on purpose, so that importing its file again does not publish it.
        case withdrawn
    }

    package let id: String
    package let status: Status
    /// Changes at every edit, and is never used again, even if the story is deleted and made anew.
    package let version: Int
    package let updated: Date
    let document: String
    /// The keys of the tiles that it is listed in.
    let tiles: [Int]
    let origin: Origin
    let safeguards: Safeguards

    /// Where a story came from.
    struct Origin: Equatable {
        /// The revision of the import that made it, or zero.
        var batch = 0
        /// The account that made it, if one did.
        var owner = ""
        /// The file or address that it was last imported from, if any.
        var source = ""
        /// What the source last said, if the story has been edited since.
        var baseline: String?
    }

    static let columns = "id, status, version, updated, document, tiles, batch, owner, source, baseline, safeguards"

    init(_ row: Row) throws {
        (id, status, version) = (row.text(0), Status(rawValue: row.text(1)) ?? .draft, row.int(2))
        (updated, document) = (Date(timeIntervalSince1970: row.double(3) ?? 0), row.text(4))
        tiles = row.text(5).split(separator: " ").compactMap { Int($0) }
        origin = Origin(batch: row.int(6), owner: row.text(7), source: row.text(8), baseline: row.optionalText(9))
        safeguards = try Safeguards(stored: row.optionalText(10))
    }

    /// Whether writing that over it would change neither the story nor its status.
    func isSame(as new: EncodedStory) -> Bool {
        status == new.status && document.utf8.elementsEqual(new.document.utf8)
    }

    var story: Story { get throws { try Story(document: document) } }
    var baseline: Story { get throws { try Story(document: origin.baseline ?? document) } }

    package var json: JSONValue {
        ((try? JSONValue(parsing: document, file: "")) ?? [:]) + [
            "status": status.rawValue, "version": version, "updated": updated, "note": safeguards.note,
        ]
    }
}

extension Connection {
    package func story(_ id: String) throws -> StoryRecord? {
        try rows("SELECT \(StoryRecord.columns) FROM stories WHERE id = ?", [id], as: StoryRecord.init).first
    }

    func stories(_ filter: StoryFilter) throws -> [StoryRecord] {
        try rows("SELECT \(StoryRecord.columns) FROM stories WHERE \(filter.sql)", filter.values, as: StoryRecord.init)
    }

    /// Stories in order of id that have every word of `search`.
    func stories(matching search: String, status: StoryRecord.Status?, after cursor: String, limit: Int) throws
        -> [StoryRecord]
    {
        var filter = StoryFilter(search: search)
        filter.require("id > ?", cursor)
        if let status { filter.require("status = ?", status.rawValue) }
        return try rows(
            "SELECT \(StoryRecord.columns) FROM stories WHERE \(filter.sql) ORDER BY id LIMIT ?",
            filter.values + [limit], as: StoryRecord.init)
    }
}

extension Story {
    init(document: String) throws {
        try self.init(JSONFields(JSONValue(parsing: document, file: "a stored story")))
    }
}
