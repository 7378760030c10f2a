import Foundation
import HereaboutsFormats
import HereaboutsText

/// The contents of one imported file, of any format, as named columns and rows.
///
/// Each format has a *reader*, in ``Readers``. They all produce this type, so that ``ImportPlan`` needs only one way to
/// recognise columns and one set of checks.
package struct Records: Sendable {
    /// One place in the file, or one post (an article from a feed or a publishing system).
    package struct Row: Sendable {
        /// The row's text, in the order of ``Records/columns``.
        package var cells: TableRow
        /// The position that the format holds apart from any cell, as GeoJSON and KML do. Nil if there is none.
        var geometry: Geometry?
        /// Why the row's source keeps it, or its location, from the public. Nil if it does not.
        var restriction: Restriction?
        /// Whether the row's source failed to give some of its categories, so that a sensitive one (whose stories need
        /// a person's approval) may be missing. The story is then kept a draft.
        var hasUnreadCategories = false
        /// A post's whole article. It is not among the cells, so that nothing can take it for a field to publish.
        var body: ArticleBody?

        /// The number by which messages name the row. In a text table it is the line on which the row starts, from 1.
        var line: Int { cells.line }

        /// Whether the row has a geometry that was read without error. Its list of shapes may still be empty.
        var hasReadableGeometry: Bool {
            guard case .shapes = geometry else { return false }
            return true
        }
    }

    /// A way in which a publishing system keeps a post from the public.
    enum Restriction: Equatable {
        /// The post is a draft, private, in the bin or behind a password.
        case unpublished
        /// The post is public and its location is not, because WordPress's `geo_public` is off.
        case privateLocation
    }

    /// The largest file that is read, and the most that an archive may unpack to.
    package static let largestBytes = TextFile.largestBytes
    /// ``largestBytes`` in the unit that messages use.
    static let largestMegabytes = largestBytes / (1024 * 1024)
    /// The most columns that a file may have.
    static let mostColumns = 500
    /// The number of characters to which a table's headings and the names of custom fields are cut. `addRow` does not
    /// cut names itself.
    static let longestColumnName = 100

    /// The file's name or web address, as the user gave it.
    package let file: String
    let fileFormat: FileFormat
    /// The text encoding that the file was read in. Nil if it is not a text file.
    package var encoding: String?
    /// Whether the rows are all of a site's posts, so that a story which is not among them has been unpublished.
    package var isWholeSite = false
    /// The names of the columns.
    package var columns: [String] = []
    /// The columns that hold custom fields, which a site has added to its posts. They are used only if the editor
    /// chooses them.
    package internal(set) var customColumns: Set<String> = []
    package var rows: [Row] = []
    /// Messages for the editor about what the reader passed over or guessed. They are never thrown, and are
    /// `InputError`s because that type holds a message with its file and row.
    package var notes: [InputError] = []
    /// The names of a workbook's sheets, starting with the one that was read. Empty for any other format.
    package var sheetNames: [String] = []
    /// The `line` of each row that is hidden or filtered out in a workbook. An import does not publish those rows.
    var hiddenLines: Set<Int> = []
    /// The rows include every post that was published after this date. So if a post that was imported before is
    /// newer than this and is not among the rows, it has been retracted. Nil if the source may have left out any post.
    package var completeSince: Date?

    private var columnIndicesByName: [String: Int] = [:]
    private var hasNotedColumnLimit = false

    /// The format's name, for the import's report, such as "WordPress export".
    package var formatName: String { fileFormat.name }

    /// Whether the rows are articles, to which a separate spreadsheet can add places.
    package var arePosts: Bool { fileFormat.holdsPosts }

    /// Creates records with no columns or rows, for a reader to fill.
    init(file: String, format: FileFormat) {
        self.file = file
        fileFormat = format
    }

    /// Appends a row of a format in which each row names its own cells, adding a column for each new name.
    ///
    /// Blank cells are left out. Of two cells with one name, the first is kept.
    mutating func addRow(line: Int, _ cells: [NamedCell], geometry: Geometry? = nil, restriction: Restriction? = nil) {
        var texts: [String] = []
        for cell in cells {
            guard let text = cell.text?.trimmed, !text.isEmpty else { continue }
            guard let column = findOrAddColumn(named: cell.name, line: line) else { continue }
            if column >= texts.count {
                texts += repeatElement("", count: column + 1 - texts.count)
            }
            if texts[column].isEmpty {
                texts[column] = text
            }
        }
        rows.append(Row(cells: TableRow(line: line, cells: texts), geometry: geometry, restriction: restriction))
    }

    /// Adds a message for the editor to ``notes``.
    mutating func addNote(row: Int? = nil, _ message: String) {
        notes.append(InputError(file: file, row: row, message))
    }

    /// Returns the column's index, or nil if the column is new and there are ``mostColumns`` already.
    private mutating func findOrAddColumn(named name: String, line: Int) -> Int? {
        if let index = columnIndicesByName[name] { return index }
        guard columns.count < Self.mostColumns else {
            if !hasNotedColumnLimit {
                addNote(row: line, "it has more than \(Self.mostColumns) columns, and the rest were not read")
                hasNotedColumnLimit = true
            }
            return nil
        }
        let index = columns.count
        columnIndicesByName[name] = index
        columns.append(name)
        return index
    }
}

/// One value of a row with the name of its column, as a reader passes it to `Records.addRow`.
struct NamedCell {
    let name: String
    /// Nil if the row has no such value.
    let text: String?

    init(_ name: String, _ text: String?) {
        self.name = name
        self.text = text
    }
}
