import Foundation
import HereaboutsFormats
import HereaboutsText
import HereaboutsWire

/// The web addresses that a sheet's cells link to, by line and then by column. A *line* is the number that
/// the sheet gives a row, counted from 1. Empty rows are not kept, so it is not an index into the list of rows.
typealias Hyperlinks = [Int: [Int: String]]

/// What a workbook's sheet stores apart from its cells' values: which cells are merged, and where cells link to.
///
/// ``Worksheet`` gathers these as it reads, and applies them once it has all the rows.
struct SheetOverlays {
    /// A `<hyperlink>` element. Its address is in another file of the workbook's archive, under the key
    /// `relationshipID`.
    private struct LinkedRange {
        let range: CellRange
        let relationshipID: String
        /// What to add to the address, such as "#history". It is empty for most links.
        let fragment: String
    }

    /// The most rows that the merged and linked ranges may cover, added together. The limit bounds the work, and is
    /// more than the rows of a full sheet.
    private static let mostCoveredRows = 5_000_000

    private var mergedRanges: [CellRange] = []
    private var linkedRanges: [LinkedRange] = []
    private var formulaLinks: Hyperlinks = [:]
    private var coveredRowCount = 0

    var isEmpty: Bool { mergedRanges.isEmpty && linkedRanges.isEmpty && formulaLinks.isEmpty }

    /// Takes in a `<mergeCell>` or `<hyperlink>` element.
    mutating func add(_ element: XML.Element) throws(FieldError) {
        guard let reference = element.attribute("ref"), let range = CellRange(reference) else { return }
        coveredRowCount += range.lines.count
        guard coveredRowCount <= Self.mostCoveredRows else {
            throw FieldError("its merged and linked cells cover more than \(Self.mostCoveredRows) rows")
        }
        // The XML reader gives names in lower case and without a prefix, so "id" below is the attribute "r:id".
        if element.name == "mergecell" {
            mergedRanges.append(range)
        } else if let relationshipID = element.attribute("id") {
            let fragment = element.attribute("location").map { "#" + $0 } ?? ""
            linkedRanges.append(LinkedRange(range: range, relationshipID: relationshipID, fragment: fragment))
        }
    }

    /// Takes the address from a formula such as `HYPERLINK("https://example.org", "Read it")`, and ignores any other.
    mutating func addLink(inFormula formula: String, line: Int, column: Int) {
        // Checking the prefix first spares most formulas the slower pattern.
        guard formula.hasPrefix("HYPERLINK(") else { return }
        guard let match = formula.prefixMatch(of: /HYPERLINK\("(?<address>[^"]*)"\s*[,;)]/) else { return }
        formulaLinks[line, default: [:]][column] = String(match.address)
    }

    /// Copies the value of a cell that is merged downwards into each of its rows. A cell that is merged across columns
    /// is usually a heading, so it is not copied sideways.
    func fillMergedCells(in rows: inout [TableRow]) {
        // Each row states its own line, so a malformed sheet may repeat one. The first such row is used.
        var rowIndicesByLine: [Int: Int] = [:]
        for (index, row) in rows.enumerated() where rowIndicesByLine[row.line] == nil {
            rowIndicesByLine[row.line] = index
        }
        for range in mergedRanges {
            guard let topIndex = rowIndicesByLine[range.lines.lowerBound] else { continue }
            guard let value = rows[topIndex][range.firstColumn] else { continue }
            for line in range.lines.dropFirst() {
                guard let index = rowIndicesByLine[line] else { continue }
                rows[index].set(range.firstColumn, to: value)
            }
        }
    }

    /// The sheet's links to the web. Links to files or to other cells are left out. A link that covers several columns
    /// is given to the first of them only.
    ///
    /// - Parameter targets: The sheet's addresses, by relationship id.
    func hyperlinks(targets: [String: String]) -> Hyperlinks {
        var links = formulaLinks
        for linked in linkedRanges {
            guard let target = targets[linked.relationshipID] else { continue }
            for line in linked.range.lines {
                links[line, default: [:]][linked.range.firstColumn] = target + linked.fragment
            }
        }
        return links.mapValues { linksInRow in linksInRow.filter { URL(webAddress: $0.value) != nil } }
    }
}

extension Records {
    /// Puts the addresses that a workbook's cells link to into the cells.
    ///
    /// In a column of links, images or positions, or one with an unknown name, the address replaces the cell's text. If
    /// the sheet has no column of links, the addresses of linked titles go into a new one.
    mutating func addHyperlinks(_ links: Hyperlinks) {
        let fields = columns.map { ColumnNames.match(for: $0)?.field }
        // Nil stands for a column whose name is not recognised.
        let replacedFields: [PlaceField?] = [.link, .image, .position, nil]
        let linkedTitleColumn = fields.contains(.link) ? nil : fields.firstIndex(of: .title)
        let newLinkColumn = columns.count
        for index in rows.indices {
            guard let linksInRow = links[rows[index].line] else { continue }
            for (column, address) in linksInRow where fields.indices.contains(column) {
                if column == linkedTitleColumn {
                    // The new column is added at the first linked title.
                    if columns.count == newLinkColumn { columns.append("link") }
                    rows[index].cells.set(newLinkColumn, to: address)
                } else if replacedFields.contains(fields[column]) {
                    rows[index].cells.set(column, to: address)
                }
            }
        }
    }
}

extension TableRow {
    /// Sets a cell, first widening the row with blanks if it is too short.
    fileprivate mutating func set(_ column: Int, to text: String) {
        cells += repeatElement("", count: max(column + 1 - cells.count, 0))
        cells[column] = text
    }
}
