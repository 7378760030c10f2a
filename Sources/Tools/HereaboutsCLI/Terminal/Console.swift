import Foundation
import HereaboutsText

/// Where commands write. Results go to standard output, and all else to standard error. Nothing is buffered.
///
/// Lines are stripped of control characters, since a title or a file's name could otherwise send commands to the
/// terminal.
enum Console {
    // MARK: Standard output

    static func print(_ line: String) throws(InputError) {
        try print(lines: [line])
    }

    static func print(lines: [String]) throws(InputError) {
        let text = lines.map { $0.printable + "\n" }.joined()
        try writeOutput(text)
    }

    /// Prints a JSON document on one line.
    static func print(json: JSONValue) throws(InputError) {
        try writeOutput(json.line + "\n")
    }

    private static func writeOutput(_ text: String) throws(InputError) {
        do {
            try FileHandle.standardOutput.write(contentsOf: Data(text.utf8))
        } catch {
            throw InputError(file: "standard output", "it cannot be written: \(error.localizedDescription)")
        }
    }

    // MARK: Standard error

    /// Tells the user something that is not part of the result.
    static func note(_ line: String) {
        writeError(line.printable + "\n")
    }

    static func warn(_ warnings: [InputError]) {
        for warning in warnings {
            note("warning: \(warning)")
        }
    }

    /// Writes text as it is, control characters included, so it must not come from outside.
    static func writeError(_ text: String) {
        // There is nowhere left to report a failure of standard error.
        try? FileHandle.standardError.write(contentsOf: Data(text.utf8))
    }

    // MARK: Tables

    /// Lays out rows of equal length as lines. The first column is aligned to the left, and the others to the right.
    static func table(_ rows: [[String]]) -> [String] {
        guard let firstRow = rows.first else { return [] }
        let widths = firstRow.indices.map { column in
            rows.map { $0[column].count }.max() ?? 0
        }
        return rows.map { row in
            let cells = widths.enumerated().map { column, width in
                column == 0 ? row[column].padded(to: width) : row[column].rightAligned(in: width)
            }
            return cells.joined(separator: "  ")
        }
    }
}
