import Foundation
import HereaboutsTesting

/// CSV files and Excel workbooks.
extension PlaceWriter {
    /// A header and its rows, with the columns in any order and under any of their usual names.
    private mutating func table(_ rows: [Row]) -> [[String]] {
        let axisNames = oneOf([
            ["lat", "lon"], ["Latitude", "Longitude"], ["POINT_Y", "POINT_X"], ["stop_lat", "stop_lon"],
        ])
        let header = [oneOf(["title", "Name", "HEADLINE"])] + axisNames
        let columnOrder = header.indices.shuffled(using: &dice)
        let table = [header] + rows.map { [$0.title, $0.latitude, $0.longitude] }
        return table.map { cells in columnOrder.map { cells[$0] } }
    }

    mutating func csv(_ rows: [Row]) -> String {
        let separator = oneOf([",", ";", "\t", "|"])
        let quotesAll = dice.chance(0.3)
        let lines = table(rows).map { cells in
            let quoted = cells.map { cell in
                let needsQuotes = quotesAll || cell.contains(separator) || cell.contains("\"")
                return needsQuotes ? "\"\(cell.replacing("\"", with: "\"\""))\"" : cell
            }
            return quoted.joined(separator: separator)
        }
        let lineEnd = oneOf(["\n", "\r\n", "\r", "\n\n"])
        let byteOrderMark = "\u{FEFF}"
        let caption = "Our places" + lineEnd
        let start = oneOf(["", byteOrderMark, caption])
        return start + lines.joined(separator: lineEnd) + oneOf(["", lineEnd])
    }

    /// An Excel workbook, with blank lines here and there.
    mutating func workbook(_ rows: [Row]) -> Data {
        var sharedStrings: [String] = []
        var sheet = ""
        var line = dice.pick(0...3)
        for cells in table(rows) {
            line += dice.pick(1...2)
            sheet += #"<row r="\#(line)">"#
            // A workbook leaves out its blank cells.
            for (column, text) in zip("ABC", cells) where !text.isEmpty {
                sheet += cell(text, at: "\(column)\(line)", sharedStrings: &sharedStrings)
            }
            sheet += "</row>"
        }

        let target = oneOf(["worksheets/a.xml", "/xl/worksheets/a.xml"])
        return Sample.zip([
            "xl/workbook.xml": #"<workbook xmlns:r="r"><sheets><sheet name="A" r:id="1"/></sheets></workbook>"#,
            "xl/_rels/workbook.xml.rels": #"<Relationships><Relationship Id="1" Target="\#(target)"/></Relationships>"#,
            "xl/sharedStrings.xml": "<sst>\(sharedStrings.joined())</sst>",
            "xl/worksheets/a.xml": "<worksheet><sheetData>\(sheet)</sheetData></worksheet>",
        ])
    }

    /// A cell that holds a number, an inline string, or the index of a string that it adds to `sharedStrings`.
    private mutating func cell(_ text: String, at reference: String, sharedStrings: inout [String]) -> String {
        if Double(text) != nil, dice.chance(0.7) { return #"<c r="\#(reference)"><v>\#(text)</v></c>"# }

        let plainText = "<t>\(escaped(text))</t>"
        let firstLetter = escaped(String(text.prefix(1)))
        let otherLetters = escaped(String(text.dropFirst()))
        let richText = "<r><t>\(firstLetter)</t></r><r><t>\(otherLetters)</t></r>"
        let content = oneOf([plainText, richText])
        if dice.chance(0.5) { return #"<c r="\#(reference)" t="inlineStr"><is>\#(content)</is></c>"# }

        sharedStrings.append("<si>\(content)</si>")
        return #"<c r="\#(reference)" t="s"><v>\#(sharedStrings.count - 1)</v></c>"#
    }
}
