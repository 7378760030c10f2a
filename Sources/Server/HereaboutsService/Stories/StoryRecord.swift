import Foundation
import HereaboutsModel
import HereaboutsStore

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

    static let columns = "id, status, version, updated, document, tiles"

    init(_ row: Row) {
        (id, status, version) = (row.text(0), Status(rawValue: row.text(1)) ?? .draft, row.int(2))
        (updated, document) = (Date(timeIntervalSince1970: row.double(3) ?? 0), row.text(4))
        tiles = row.text(5).split(separator: " ").compactMap { Int($0) }
    }

    package var json: JSONValue {
        ((try? JSONValue(parsing: document, file: "")) ?? [:]) + [
            "status": status.rawValue, "version": version, "updated": updated,
        ]
    }
}

extension Connection {
    package func story(_ id: String) throws -> StoryRecord? {
        try rows("SELECT \(StoryRecord.columns) FROM stories WHERE id = ?", [id], as: StoryRecord.init).first
    }

    /// Stories in order of id that have every word of `search`.
    func stories(matching search: String, status: StoryRecord.Status?, after cursor: String, limit: Int) throws
        -> [StoryRecord]
    {
        let patterns = search.searchable.split(whereSeparator: \.isWhitespace).prefix(8).map { word in
            "%" + word.map { "%_!".contains($0) ? "!\($0)" : "\($0)" }.joined() + "%"
        }
        let tests =
            patterns.map { _ in "search LIKE ? ESCAPE '!'" } + (status == nil ? [] : ["status = ?"]) + ["id > ?"]
        let values: [any SQLValue] = patterns + [status?.rawValue, cursor].compactMap { $0 } + [limit]
        return try rows(
            "SELECT \(StoryRecord.columns) FROM stories WHERE \(tests.joined(separator: " AND ")) ORDER BY id LIMIT ?",
            values,
            as: StoryRecord.init)
    }
}

extension String {
    /// Without case or accents.
    var searchable: String {
        utf8.allSatisfy { $0 < 128 } ? lowercased() : folding(options: .diacriticInsensitive, locale: nil).lowercased()
    }
}
