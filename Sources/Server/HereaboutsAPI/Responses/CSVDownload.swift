import HereaboutsHTTP
import HereaboutsText

/// A CSV file for an editor to download and open in a spreadsheet, in which text stays text.
struct CSVDownload {
    /// The byte order mark tells Excel that the file is UTF-8.
    private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    /// A spreadsheet runs a cell that starts with one of these as a formula, even after spaces and inside quotes.
    private static let formulaStarts = Set("=+-@＝＋－＠".unicodeScalars)

    private var bytes = byteOrderMark

    init(header: [String]) {
        addRow(header)
    }

    /// Nil gives an empty cell.
    mutating func addRow(_ values: [(any JSONConvertible)?]) {
        let cells = values.map { Self.cell(for: $0?.json ?? .null) }
        bytes += (cells.joined(separator: ",") + "\r\n").utf8
    }

    func response(named fileName: String) -> Response {
        Response(type: "text/csv; charset=utf-8", body: bytes).downloaded(as: fileName)
    }

    private static func cell(for value: JSONValue) -> String {
        guard case .string(let text) = value else { return value.text ?? "" }
        let firstVisible = text.unicodeScalars.first { $0 > " " }
        let isFormula = firstVisible.map(formulaStarts.contains) ?? false
        // Quotes are doubled byte by byte, since one with an accent after it is another character to Swift.
        let escaped = text.utf8.flatMap { $0 == UInt8(ascii: "\"") ? [$0, $0] : [$0] }
        return "\"" + (isFormula ? "'" : "") + String(decoding: escaped, as: UTF8.self) + "\""
    }
}
