import Foundation
import HereaboutsFormats
import HereaboutsText

/// Reads one sheet of an xlsx workbook (ECMA-376). A formula gives its saved value, and is never worked out.
struct Workbook {
    static let index = "xl/workbook.xml"

    private let zip: Zip
    private var sheets: [(name: String, part: String, isHidden: Bool)] = []
    private var strings: [String] = []
    private var isDateStyle: [Bool] = []
    /// The day that is counted from, in days since 1970.
    private var epoch = -25_569.0

    init(_ zip: Zip) throws(InputError) {
        self.zip = zip
        let parts = try elements(["relationship"], in: "xl/_rels/workbook.xml.rels")
        for element in try elements(["sheet", "workbookpr"], in: Self.index) {
            if ["1", "true"].contains(element.attribute("date1904")) { epoch = -24_107 }
            guard
                let target = parts.first(where: { $0.attribute("id") == element.attribute("id") })?.attribute("target")
            else { continue }
            sheets.append(
                (
                    element.attribute("name") ?? "",
                    target.hasPrefix("/") ? String(target.dropFirst()) : "xl/" + target,
                    element.attribute("state") ?? "visible" != "visible"
                ))
        }
        var strings: [String] = []
        try part("xl/sharedStrings.xml")?.forEach(["si"]) { strings.append(Self.text(of: $0)) }
        self.strings = strings
        let styles = try elements(["numfmts", "cellxfs"], in: "xl/styles.xml")
        let codes = Dictionary(
            styles.flatMap { $0.all("numfmt") }.map { ($0.attribute("numfmtid"), $0.attribute("formatcode") ?? "") }
        ) { $1 }
        isDateStyle = styles.flatMap { $0.all("xf") }.map { style in
            codes[style.attribute("numfmtid")].map(Self.showsDate)
                ?? [14, 15, 16, 17, 22].contains(Int(style.attribute("numfmtid") ?? ""))
        }
    }

    /// Unless one is named, the first visible sheet that has positions or addresses, or else the first with rows.
    func records(of chosen: String?) throws(InputError) -> Records {
        var found: (name: String, records: Records)?
        for sheet in sheets where chosen.map({ $0.lowercased() == sheet.name.lowercased() }) ?? !sheet.isHidden {
            let (rows, hiddenLines, links) = try rows(in: sheet.part)
            guard !rows.isEmpty else { continue }
            var records = try Spreadsheet.records(from: rows, file: zip.name, format: "Excel workbook")
            records.hiddenLines = hiddenLines
            records.addHyperlinks(links)
            let hasPlaces = Mapping(recognizing: records).hasLocation
            if hasPlaces || found == nil { found = (sheet.name, records) }
            if hasPlaces { break }
        }
        guard case (let name, var records)? = found else {
            let names = sheets.map(\.name.quoted).joined(separator: ", ")
            throw InputError(
                file: zip.name,
                chosen.map { "it has no sheet \($0.quoted) with rows. Its sheets are \(names)" }
                    ?? "the workbook is empty")
        }
        records.sheets = [name] + sheets.filter { !$0.isHidden && $0.name != name }.map(\.name)
        if chosen == nil, records.sheets.count > 1 {
            records.notes.append(InputError(file: zip.name, "only its sheet \(name.quoted) was read"))
        }
        return records
    }

    private func rows(in name: String) throws(InputError) -> (
        rows: [TableRow], hiddenLines: Set<Int>, links: [Int: [Int: String]]
    ) {
        var (rows, line, size) = ([TableRow](), 0, 0)
        var hiddenLines: Set<Int> = []
        var overlays = SheetOverlays()
        try part(name)?.forEach(["row", "mergecell", "hyperlink"]) { row in
            guard row.name == "row" else { return try overlays.add(row) }
            line = row.attribute("r").flatMap { Int32($0) }.map(Int.init) ?? line + 1
            if ["1", "true"].contains(row.attribute("hidden")) { hiddenLines.insert(line) }
            var (cells, column) = ([String](), -1)
            for cell in row.all("c") {
                column = cell.attribute("r").map { SheetOverlays.column(of: $0[...]) } ?? column + 1
                if let formula = cell["f"]?.text { overlays.addLink(inFormula: formula, line: line, column: column) }
                guard column >= cells.count, case let text = text(ofCell: cell).trimmed, !text.isEmpty else { continue }
                guard column < Records.mostColumns else {
                    throw InputError(file: zip.name, row: line, "it has more than \(Records.mostColumns) columns")
                }
                cells += repeatElement("", count: column - cells.count) + [text]
            }
            size += cells.count
            guard size <= RowReader.mostCells else {
                throw InputError(file: zip.name, row: line, "the sheet has more than \(RowReader.mostCells) cells")
            }
            if !cells.isEmpty { rows.append(TableRow(line: line, cells: cells)) }
        }
        let folder = name.prefix(name.lastIndex(of: "/").map { name.distance(from: name.startIndex, to: $0) } ?? 0)
        var targets: [String: String] = [:]
        try part("\(folder)/_rels\(name.dropFirst(folder.count)).rels")?.forEach(["relationship"]) {
            targets[$0.attribute("id") ?? ""] = $0.attribute("target")
        }
        // A merged or linked cell can widen every row to the widest.
        let widestRow = rows.map(\.cells.count).max() ?? 0
        guard overlays.isEmpty || rows.count * widestRow <= RowReader.mostCells else {
            throw InputError(file: zip.name, "the sheet has more than \(RowReader.mostCells) cells")
        }
        overlays.fillMergedCells(in: &rows)
        // A row ends at its last value, so the header is widened to cover columns that have no name.
        for index in rows.indices.prefix(60) {
            rows[index].cells += repeatElement("", count: widestRow - rows[index].cells.count)
        }
        return (rows, hiddenLines, overlays.links(to: targets))
    }

    private func text(ofCell cell: XML.Element) -> String {
        let value = cell["v"]?.rawText ?? ""
        switch cell.attribute("t") {
        case "s": return Int(value).flatMap { strings.indices.contains($0) ? strings[$0] : nil } ?? ""
        case "inlineStr": return cell["is"].map(Self.text) ?? ""
        case "b": return value == "1" ? "true" : "false"
        case "e": return ""
        case "str", "d": return value
        default:
            guard let number = Double(value), number.isFinite else { return value }
            guard let style = cell.attribute("s").flatMap({ Int($0) }), isDateStyle.indices.contains(style),
                isDateStyle[style]
            else {
                return number.json.line
            }
            return Self.time(days: number, epoch: epoch)
        }
    }

    /// A cell's time has no zone, so the "Z" goes.
    static func time(days: Double, epoch: Double = -25_569) -> String {
        let stamp = Date(timeIntervalSince1970: ((days + epoch) * 86_400).rounded()).iso8601
        return String(stamp.prefix(days == days.rounded() ? 10 : 19))
    }

    private func part(_ name: String) throws(InputError) -> XML? {
        zip.names.contains(name) ? try XML(name: zip.name, data: zip.read(name)) : nil
    }

    private func elements(_ names: Set<String>, in name: String) throws(InputError) -> [XML.Element] {
        var found: [XML.Element] = []
        try part(name)?.forEach(names) { if found.count < 10_000 { found.append($0) } }
        return found
    }

    /// Runs of rich text are joined, and phonetic guides left out.
    private static func text(of item: XML.Element) -> String {
        (item.all("t") + item.all("r").flatMap { $0.all("t") }).map(\.rawText).joined().replacing("_x000D_", with: "")
    }

    private static func showsDate(_ code: String) -> Bool {
        code.prefix(200).replacing(/"[^"]*"|\[[^\]]*\]|\\./, with: "").lowercased().contains { $0 == "y" || $0 == "d" }
    }
}
