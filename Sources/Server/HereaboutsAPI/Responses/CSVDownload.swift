import HereaboutsHTTP
import HereaboutsText

/// A CSV file for an editor to download and open in a spreadsheet. Text is escaped so that the spreadsheet never runs
/// it as a formula.
struct CSVDownload {
    /// The byte order mark tells Excel that the file is UTF-8.
    private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    /// A spreadsheet runs a cell that starts with one of these as a formula, even after spaces and inside quotes. The
    /// last four are the full-width forms of the first four.
    private static let formulaStarts = Set("=+-@＝＋－＠".unicodeScalars)

    private var bytes = byteOrderMark

    init(header: [String]) {
        addRow(header)
    }

    /// Adds a row, in which a nil value is an empty cell.
    mutating func addRow(_ values: [(any JSONConvertible)?]) {
        let cells = values.map { Self.cell(for: $0?.json ?? .null) }
        bytes += (cells.joined(separator: ",") + "\r\n").utf8
    }

    func response(named fileName: String) -> Response {
        Response(type: "text/csv; charset=utf-8", body: bytes).downloaded(as: fileName)
    }

    private static func cell(for value: JSONValue) -> String {
        // A number or a boolean is written bare, and null as an empty cell.
        guard case .string(let text) = value else { return value.text ?? "" }
        // The test for a formula looks past leading spaces and control characters.
        let firstVisible = text.unicodeScalars.first { $0 > " " }
        let isFormula = firstVisible.map(formulaStarts.contains) ?? false
        // CSV escapes a quotation mark by doubling it. That is done on bytes, because Swift takes a quotation mark with
        // a combining accent after it for a different character, and would miss it.
        let escaped = text.utf8.flatMap { $0 == UInt8(ascii: "\"") ? [$0, $0] : [$0] }
        // A leading apostrophe makes a spreadsheet treat the cell as text.
        return "\"" + (isFormula ? "'" : "") + String(decoding: escaped, as: UTF8.self) + "\""
    }
}
