import Foundation
import HereaboutsText

/// Results go to standard output, and all else to standard error. Nothing is buffered.
///
/// Every line is stripped of control characters, since titles and file names come from outside.
enum Console {
    static func print(_ line: String) throws(InputError) { try print(lines: [line]) }

    static func print(lines: [String]) throws(InputError) { try write(lines.map { $0.printable + "\n" }.joined()) }

    static func print(json: JSONValue) throws(InputError) { try write(json.line + "\n") }

    static func note(_ line: String) { writeError(line.printable + "\n") }

    static func warn(_ warnings: [InputError]) {
        for warning in warnings { note("warning: \(warning)") }
    }

    /// There is nowhere left to report a failure of standard error.
    static func writeError(_ text: String) { try? FileHandle.standardError.write(contentsOf: Data(text.utf8)) }

    /// Rows in columns: the first aligned left, and the others right.
    static func table(_ rows: [[String]]) -> [String] {
        let widths = (rows.first ?? []).indices.map { column in rows.map { $0[column].count }.max() ?? 0 }
        return rows.map { row in
            zip(row, widths).enumerated().map { column, cell in
                column == 0 ? cell.0.padded(to: cell.1) : String(repeating: " ", count: cell.1 - cell.0.count) + cell.0
            }
            .joined(separator: "  ")
        }
    }

    private static func write(_ text: String) throws(InputError) {
        do {
            try FileHandle.standardOutput.write(contentsOf: Data(text.utf8))
        } catch {
            throw InputError(file: "standard output", "it cannot be written: \(error.localizedDescription)")
        }
    }
}

extension String {
    func padded(to width: Int) -> String { self + String(repeating: " ", count: Swift.max(width - count, 0)) }
}

extension Int {
    /// For example "1 alert" or "3 alerts".
    func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}
