import Foundation
import HereaboutsFormats
import HereaboutsText
import HereaboutsWire

extension ImportPlan {
    /// One file of an import, with all that has been worked out about its columns.
    package struct Source: Sendable {
        package let records: Records
        /// Which column holds which field. The column that names each row's post may be filled in after `init`.
        package internal(set) var mapping: ColumnMapping
        /// Makes a story from a row's cells.
        let reader: StoryReader
        /// The columns, such as a status, that may say why a row should not be published.
        let cautionColumns: CautionColumns
        /// The extra columns of a spreadsheet that this server's web editor exported. Nil for any other file.
        let editorColumns: ExportColumns?
        /// The column that holds whole articles. Nil if there is none.
        let bodyColumn: Int?
        /// Whether the file has any way to say where a row is.
        let hasLocations: Bool
        /// Messages for the person who is importing, about what was guessed or ignored in the file. Despite their type,
        /// they are not failures: `InputError` is used because it names the file.
        let notes: [InputError]

        /// - Parameters:
        ///   - records: The file's columns and rows.
        ///   - chosenColumns: The name of the column that the person importing chose for a field, where they chose one.
        ///   - timeZone: The zone for times that give none.
        init(_ records: Records, chosenColumns: [PlaceField: String], timeZone: TimeZone) {
            let mapping = ColumnMapping(recognizing: records, choices: chosenColumns)
            // Whether "03/04" has the day or the month first is settled for the whole file by the first of its dates
            // that shows the order. `TimestampParser` takes the dates as its `samples`.
            let dateCells = records.rows.lazy.flatMap { row in PlaceField.dates.compactMap { row.cells[mapping[$0]] } }
            let messages = mapping.warnings + ColumnSuggestions(records: records, mapping: mapping).messages

            self.records = records
            self.mapping = mapping
            reader = StoryReader(timestamps: TimestampParser(samples: dateCells), defaultZone: timeZone)
            cautionColumns = CautionColumns(of: records, mapping: mapping)
            editorColumns = ExportColumns(of: records)
            bodyColumn = Self.bodyColumn(of: records)
            hasLocations = mapping.hasLocation || records.rows.contains { $0.geometry != nil }
            notes = records.notes + messages.map { InputError(file: records.file, $0) }
        }

        /// Whether the file's rows are joined to posts (articles from a feed or a publishing system) by a column that
        /// names the post. Such rows add places to those posts, and are not stories themselves.
        package var isJoinedToPosts: Bool { mapping[.post] != nil }

        /// Whether a column is read for reasons not to publish a row, as a column of statuses is.
        package func isCheckedForCautions(_ column: Int) -> Bool {
            cautionColumns.contains(column)
        }

        /// The cells of a row, by field.
        func fields(at rowIndex: Int) -> MappedRow {
            // The text of posts, and of the web editor's export, is plain already.
            let decodesHTML = !records.arePosts && editorColumns == nil
            return MappedRow(cells: records.rows[rowIndex].cells, mapping: mapping, decodesHTML: decodesHTML)
        }

        /// The number by which messages name a row.
        package func line(at rowIndex: Int) -> Int {
            records.rows[rowIndex].line
        }

        /// A message with the file's name and the row's number.
        func error(at rowIndex: Int, _ message: String) -> InputError {
            InputError(file: records.file, row: line(at: rowIndex), message)
        }
    }
}
