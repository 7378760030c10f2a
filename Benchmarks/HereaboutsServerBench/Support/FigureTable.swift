/// The results of one or more runs of a benchmark, side by side, as ``ServerBench`` prints them.
///
/// Only the last column is held to the targets. Any others are there for comparison.
struct FigureTable {
    /// One run. Every column has the same figures, in the same order.
    struct Column {
        let title: String
        let figures: [Figure]
    }

    let columns: [Column]

    private var judgedFigures: [Figure] { columns.last?.figures ?? [] }

    var meetsAllTargets: Bool { judgedFigures.allSatisfy(\.isMet) }

    var markdownLines: [String] {
        let header = ["Figure"] + columns.map(\.title) + ["Target"]
        let alignments = ["---"] + columns.map { _ in "--:" } + ["---"]
        var lines = [markdownRow(header), markdownRow(alignments)]
        for (row, figure) in judgedFigures.enumerated() {
            let values = columns.map { $0.figures[row].valueText }
            let verdict = figure.isMet ? figure.targetText : "\(figure.targetText): MISSED"
            lines.append(markdownRow([figure.name] + values + [verdict]))
        }
        return lines
    }
}

/// One line of a Markdown table.
func markdownRow(_ cells: [String]) -> String {
    "| " + cells.joined(separator: " | ") + " |"
}
