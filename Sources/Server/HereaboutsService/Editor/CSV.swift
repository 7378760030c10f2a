import HereaboutsHTTP
import HereaboutsText

/// A spreadsheet to download, in which text stays text.
struct CSV {
    /// The mark tells Excel that it is UTF-8.
    private var bytes: [UInt8] = [0xEF, 0xBB, 0xBF]

    init(_ header: [String]) {
        add(header)
    }

    mutating func add(_ cells: [(any JSONConvertible)?]) {
        bytes += (cells.map { Self.cell($0?.json ?? .null) }.joined(separator: ",") + "\r\n").utf8
    }

    func response(named name: String) -> Response {
        Response(type: "text/csv; charset=utf-8", body: bytes).downloaded(as: name)
    }

    private static func cell(_ value: JSONValue) -> String {
        guard case .string(let text) = value else { return value.text ?? "" }
        // A spreadsheet works out a cell that starts so, even after spaces and inside quotes.
        let isFormula = text.unicodeScalars.first { $0.value > 32 }.map("=+-@＝＋－＠".unicodeScalars.contains) ?? false
        let escaped = text.utf8.flatMap { $0 == UInt8(ascii: "\"") ? [$0, $0] : [$0] }
        return "\"" + (isFormula ? "'" : "") + String(decoding: escaped, as: UTF8.self) + "\""
    }
}

extension Response {
    consuming func downloaded(as name: String) -> Response {
        with("Content-Disposition", "attachment; filename=\"\(name)\"")
    }
}
