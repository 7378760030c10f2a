import Foundation
import HereaboutsFormats
import HereaboutsGeo
import HereaboutsText
import HereaboutsWire

/// A file of any format, as named columns and rows, so that one mapping and one set of checks serve them all.
package struct Records: Sendable {
    package struct Row: Sendable {
        package var cells: TableRow
        /// What the format itself says of the row's position, apart from any cell.
        var geometry: Geometry?
        var restriction: Restriction?
        /// Whether its source kept some of its categories back.
        var hasUnreadCategories = false

        var line: Int { cells.line }
    }

    enum Geometry: Equatable {
        /// None means that there were only lines.
        case shapes([Shape])
        case broken(String)
        /// WKT, GeoJSON or hexadecimal WKB that GDAL has yet to read, with the name of its coordinate system.
        case foreign(String, system: String)

        init(_ read: () throws -> [Shape]) {
            do {
                self = .shapes(try read())
            } catch {
                self = .broken("\(error)")
            }
        }
    }

    enum Restriction: Equatable {
        /// The post is a draft, private, in the bin or behind a password.
        case unpublished
        /// WordPress's `geo_public` is off.
        case privateLocation
    }

    package static let largestBytes = TextFile.largestBytes
    package static let mostColumns = 500

    package let file: String
    /// For people, such as "WordPress export".
    package let format: String
    /// What its bytes were read as. Nil if it is no text file.
    package var encoding: String?
    /// Whether the rows are articles, to which a spreadsheet can be joined.
    package var arePosts = false
    /// Whether a story that is not here has been unpublished.
    package var isWholeSite = false
    package var columns: [String] = []
    /// The columns that hold posts' own fields. They are used only if an editor chooses them.
    package internal(set) var customColumns: Set<String> = []
    package var rows: [Row] = []
    /// What was passed over that is no row.
    package var notes: [InputError] = []
    /// A workbook's sheets.
    package var sheets: [String] = []
    /// The rows of a workbook that are hidden or filtered out.
    var hiddenLines: Set<Int> = []
    /// For a feed that lists its newest posts in order, the date of its last. A later post that it lacks was retracted.
    package var completeSince: Date?
    private var positions: [String: Int] = [:]
    private var isTooWide = false

    init(file: String, format: String, arePosts: Bool = false) {
        (self.file, self.format, self.arePosts) = (file, format, arePosts)
    }

    /// For formats in which each row names its own cells.
    mutating func add(
        line: Int, _ cells: [(name: String, text: String?)], geometry: Geometry? = nil, restriction: Restriction? = nil
    ) {
        var row: [String] = []
        for (name, text) in cells {
            guard let text = text?.trimmed, !text.isEmpty else { continue }
            guard positions[name] != nil || columns.count < Self.mostColumns else {
                if !isTooWide {
                    notes.append(
                        InputError(
                            file: file, row: line,
                            "it has more than \(Self.mostColumns) columns, and the rest were not read"))
                }
                isTooWide = true
                continue
            }
            let position = positions[name] ?? columns.count
            if position == columns.count {
                positions[name] = position
                columns.append(name)
            }
            if position >= row.count { row += repeatElement("", count: position + 1 - row.count) }
            if row[position].isEmpty { row[position] = text }
        }
        rows.append(Row(cells: TableRow(line: line, cells: row), geometry: geometry, restriction: restriction))
    }

    mutating func note(row: Int? = nil, _ message: String) { notes.append(InputError(file: file, row: row, message)) }
}
