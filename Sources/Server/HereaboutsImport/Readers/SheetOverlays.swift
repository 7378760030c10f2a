import Foundation
import HereaboutsFormats
import HereaboutsText

/// What a workbook's sheet keeps apart from its cells: which of them are merged, and where they link to.
struct SheetOverlays {
    private struct Range {
        let lines: ClosedRange<Int>
        let columns: ClosedRange<Int>

        /// Such as "B2:B3", or one cell.
        init?(_ reference: String?) {
            let corners = reference?.split(separator: ":") ?? []
            let lines = corners.compactMap { Int32($0.drop(while: \.isLetter)).map(Int.init) }
            let columns = corners.map(SheetOverlays.column)
            guard let top = lines.min(), let bottom = lines.max(), let left = columns.min(), let right = columns.max(),
                left >= 0
            else { return nil }
            self.lines = top...bottom
            self.columns = left...right
        }
    }

    /// It bounds the work, and is more than a sheet of a million rows has.
    private static let mostCoveredCells = 5_000_000

    private var merged: [Range] = []
    private var linked: [(range: Range, relationship: String, fragment: String)] = []
    private var formulaLinks: [Int: [Int: String]] = [:]
    private var coveredCells = 0

    var isEmpty: Bool { merged.isEmpty && linked.isEmpty && formulaLinks.isEmpty }

    /// From 0, for a reference such as "B2".
    static func column(of reference: Substring) -> Int {
        reference.utf8.prefix { !$0.isDigit }.prefix(3).reduce(0) { $0 * 26 + Int($1 & 31) } - 1
    }

    mutating func add(_ element: XML.Element) throws(FieldError) {
        guard let range = Range(element.attribute("ref")) else { return }
        coveredCells += range.lines.count
        guard coveredCells <= Self.mostCoveredCells else {
            throw FieldError("its merged and linked cells cover more than \(Self.mostCoveredCells) rows")
        }
        if element.name == "mergecell" {
            merged.append(range)
        } else if let relationship = element.attribute("id") {
            linked.append((range, relationship, element.attribute("location").map { "#" + $0 } ?? ""))
        }
    }

    mutating func addLink(inFormula formula: String, line: Int, column: Int) {
        guard formula.hasPrefix("HYPERLINK("), let match = formula.prefixMatch(of: /HYPERLINK\("([^"]*)"\s*[,;)]/)
        else { return }
        formulaLinks[line, default: [:]][column] = String(match.1)
    }

    /// A cell that is merged over several rows is each row's. One that is merged across is a title, and stays single.
    func fillMergedCells(in rows: inout [TableRow]) {
        let indicesByLine = Dictionary(rows.enumerated().map { ($1.line, $0) }) { first, _ in first }
        for range in merged {
            let column = range.columns.lowerBound
            guard let value = indicesByLine[range.lines.lowerBound].flatMap({ rows[$0][column] }) else { continue }
            for index in range.lines.dropFirst().compactMap({ indicesByLine[$0] }) {
                rows[index].set(column, to: value)
            }
        }
    }

    /// Web addresses, by line and column.
    ///
    /// - Parameter targets: By the id of their relationship.
    func links(to targets: [String: String]) -> [Int: [Int: String]] {
        var links = formulaLinks
        for (range, relationship, fragment) in linked {
            guard let target = targets[relationship] else { continue }
            for line in range.lines { links[line, default: [:]][range.columns.lowerBound] = target + fragment }
        }
        return links.mapValues { $0.filter { URL(webAddress: $0.value) != nil } }
    }
}

extension Records {
    /// In a column of links, images or positions, a cell's target takes the place of its text. A linked title becomes the
    /// link if there is no such column.
    mutating func addHyperlinks(_ links: [Int: [Int: String]]) {
        let fields = columns.map { ColumnNames.field(named: $0)?.field }
        let linkedTitle = fields.contains(.link) ? nil : fields.firstIndex(of: .title)
        let newColumn = columns.count
        for (index, row) in rows.enumerated() {
            for (column, target) in links[row.line] ?? [:] where fields.indices.contains(column) {
                if column == linkedTitle {
                    if columns.count == newColumn { columns.append("link") }
                    rows[index].cells.set(newColumn, to: target)
                } else if [.link, .image, .position, nil].contains(fields[column]) {
                    rows[index].cells.set(column, to: target)
                }
            }
        }
    }
}

extension TableRow {
    fileprivate mutating func set(_ column: Int, to text: String) {
        cells += repeatElement("", count: max(column + 1 - cells.count, 0))
        cells[column] = text
    }
}
