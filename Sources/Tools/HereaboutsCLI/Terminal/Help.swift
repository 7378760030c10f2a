/// The description of a ``Command``: what it does and what it takes.
///
/// The argument parser, `--help`, the man page and the shell completions are all made from it, so they cannot disagree.
struct Help {
    /// Text is wrapped to this many columns.
    private static let pageWidth = 100
    private static let indent = "  "
    /// The least number of spaces between a term and its meaning.
    private static let columnGap = 2

    /// The word that runs the command.
    let name: String
    /// What follows the name in the usage line, such as `FILE [OPTIONS]`.
    let synopsis: String
    /// One line, with no full stop.
    let summary: String
    /// A paragraph that says more than the summary. It is wrapped afresh when printed, so its own line breaks are
    /// ignored.
    let details: String
    let options: [Option]
    /// Whole command lines. There must be at least one, since the overview of all commands shows the first.
    let examples: [String]

    /// What `--help` prints.
    var lines: [String] {
        var lines = [summary + ".", "", "Usage: hereabouts \(name) \(synopsis)", ""]
        lines += Self.wrap(details, to: Self.pageWidth)
        if !options.isEmpty {
            lines += ["", "Options:"]
            lines += Self.definitionList(options.map { (term: $0.usage, meaning: $0.summary) })
        }
        lines += ["", "Examples:"]
        lines += examples.map { Self.indent + $0 }
        return lines
    }

    /// Lays out terms in a column, with their meanings wrapped beside them.
    static func definitionList(_ items: [(term: String, meaning: String)]) -> [String] {
        let longestTerm = items.map(\.term.count).max() ?? 0
        let meaningColumn = indent.count + longestTerm + columnGap

        var lines: [String] = []
        for item in items {
            let meaningLines = wrap(item.meaning, to: pageWidth - meaningColumn)
            for (index, meaningLine) in meaningLines.enumerated() {
                let termColumn = index == 0 ? indent + item.term : ""
                lines.append(termColumn.padded(to: meaningColumn) + meaningLine)
            }
        }
        return lines
    }

    private static func wrap(_ text: String, to width: Int) -> [String] {
        var lines: [String] = []
        for word in text.split(whereSeparator: \.isWhitespace) {
            if let lastLine = lines.last, lastLine.count + " ".count + word.count <= width {
                lines[lines.count - 1] += " " + word
            } else {
                lines.append(String(word))
            }
        }
        return lines
    }
}
