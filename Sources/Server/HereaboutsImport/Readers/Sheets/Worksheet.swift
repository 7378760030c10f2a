import HereaboutsFormats
import HereaboutsText

/// The rows of one sheet of an xlsx workbook, with merged cells filled in. ``Workbook`` turns them into records.
struct Worksheet {
    /// The rows that have any value.
    private(set) var rows: [TableRow] = []
    /// The *lines* (row numbers in the sheet) of the rows that are hidden or filtered out. An import does not publish
    /// those rows.
    private(set) var hiddenLines: Set<Int> = []
    /// The web addresses that cells link to, by row number and then by column.
    private(set) var hyperlinks: Hyperlinks = [:]

    /// The user's file, for messages.
    private let file: String
    private let cellReader: WorkbookCellReader
    /// The sheet's merged cells and links, which can be applied only once all of its rows have been read.
    private var overlays = SheetOverlays()
    /// The line of the row that was read last, counted from 1.
    private var line = 0
    private var cellCount = 0

    /// - Parameter part: The path of the sheet's XML in the archive.
    init(part: String, of zip: Zip, cellReader: WorkbookCellReader) throws(InputError) {
        var sheet = Worksheet(file: zip.name, cellReader: cellReader)
        // The XML reader gives names in lower case, so "mergecell" matches `<mergeCell>`.
        try zip.xml(ofPart: part)?.forEachElement(named: ["row", "mergecell", "hyperlink"]) { element in
            if element.name == "row" {
                try sheet.addRow(element)
            } else {
                try sheet.overlays.add(element)
            }
        }
        try sheet.applyOverlays(linkTargets: Self.linkTargets(ofPart: part, in: zip))
        self = sheet
    }

    private init(file: String, cellReader: WorkbookCellReader) {
        self.file = file
        self.cellReader = cellReader
    }

    /// The addresses that a sheet's cells link to, by relationship id. Those of `a/b.xml` are in `a/_rels/b.xml.rels`.
    private static func linkTargets(ofPart part: String, in zip: Zip) throws(InputError) -> [String: String] {
        let lastSlash = part.lastIndex(of: "/") ?? part.startIndex
        let relationshipsPart = "\(part[..<lastSlash])/_rels\(part[lastSlash...]).rels"
        var targets: [String: String] = [:]
        try zip.xml(ofPart: relationshipsPart)?.forEachElement(named: ["relationship"]) { relationship in
            targets[relationship.attribute("id") ?? ""] = relationship.attribute("target")
        }
        return targets
    }

    private mutating func addRow(_ row: XML.Element) throws(InputError) {
        // The attribute "r" of a row or a cell says where it is. Without one, it follows the one before. A number that
        // does not fit in 32 bits is ignored, so that adding to `line` cannot overflow.
        if let reference = row.attribute("r"), let number = Int32(reference) {
            line = Int(number)
        } else {
            line += 1
        }
        if row.isSet("hidden") { hiddenLines.insert(line) }

        let cells = try readCells(of: row)
        cellCount += cells.count
        guard cellCount <= RowReader.mostCells else { throw tooManyCells(line: line) }
        if !cells.isEmpty { rows.append(TableRow(line: line, cells: cells)) }
    }

    /// The row's texts, as far as its last value, with blanks for the cells that the file leaves out.
    private mutating func readCells(of row: XML.Element) throws(InputError) -> [String] {
        var texts: [String] = []
        // Columns are counted from 0, so this is just before the first. Each `<c>` is a cell.
        var column = -1
        for cell in row.children(named: "c") {
            if let reference = cell.attribute("r") {
                column = CellRange.columnIndex(of: reference[...])
            } else {
                column += 1
            }
            // `<f>` is the cell's formula, which may be a link.
            if let formula = cell["f"]?.text {
                overlays.addLink(inFormula: formula, line: line, column: column)
            }
            // A cell that is out of order, or repeats a column, is ignored.
            guard column >= texts.count else { continue }
            let text = cellReader.text(ofCell: cell).trimmed
            guard !text.isEmpty else { continue }
            guard column < Records.mostColumns else {
                throw InputError(file: file, row: line, "it has more than \(Records.mostColumns) columns")
            }
            texts += repeatElement("", count: column - texts.count)
            texts.append(text)
        }
        return texts
    }

    private mutating func applyOverlays(linkTargets: [String: String]) throws(InputError) {
        let greatestWidth = rows.map(\.cells.count).max() ?? 0
        // Merged and linked cells could make every row as wide as the widest.
        guard overlays.isEmpty || rows.count * greatestWidth <= RowReader.mostCells else {
            throw tooManyCells(line: nil)
        }
        overlays.fillMergedCells(in: &rows)
        hyperlinks = overlays.hyperlinks(targets: linkTargets)

        // A row ends at its last value, so a header whose last columns have no names would be shorter than its data.
        // The rows at the top, any of which may be the header, are therefore padded to the greatest width.
        for index in rows.indices.prefix(Spreadsheet.sampledRowCount) {
            rows[index].cells += repeatElement("", count: greatestWidth - rows[index].cells.count)
        }
    }

    private func tooManyCells(line: Int?) -> InputError {
        InputError(file: file, row: line, "the sheet has more than \(RowReader.mostCells) cells")
    }
}
