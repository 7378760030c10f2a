import Foundation

/// Prints the benchmarks' results in Markdown, so that they can be pasted into `docs/benchmarks.md`.
enum Markdown {
    static func printTable(header: [String], rows: [[String]]) {
        let rule = header.map { _ in "---" }
        print()
        for cells in [header, rule] + rows {
            print("| " + cells.joined(separator: " | ") + " |")
        }
        // The next benchmark may take minutes, so the table must not wait in a buffer.
        fflush(nil)
    }

    /// Such as "89%", for 0.89.
    static func percent(fraction: Double) -> String {
        percent(100 * fraction)
    }

    /// Such as "89%", for 89.
    static func percent(_ percentage: Double) -> String {
        String(format: "%.0f%%", percentage)
    }
}
