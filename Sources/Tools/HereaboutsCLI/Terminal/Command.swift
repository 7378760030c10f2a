/// One of the things that `hereabouts` does.
protocol Command {
    static var help: Help { get }

    /// Checks the arguments. It reads no files, so that wrong usage is reported at once.
    init(_ arguments: Arguments) throws(UsageError)
    func run() throws
}

/// The command line was wrong, as opposed to a file or the machine.
struct UsageError: Error, CustomStringConvertible {
    let description: String
    var command: String?

    init(_ description: String) {
        self.description = description
    }
}

/// A flag, with or without a value.
struct Option {
    static let json = Option("--json", summary: "Print one JSON document.")

    let flag: String
    /// How help shows the value. Nil for a switch.
    let value: String?
    let summary: String
    /// The environment variable that stands in for the flag.
    let variable: String?

    init(_ flag: String, _ value: String? = nil, variable: String? = nil, summary: String) {
        (self.flag, self.value, self.variable) = (flag, value, variable)
        self.summary = summary + (variable.map { " Or set \($0)." } ?? "")
    }

    var term: String { [flag, value].compactMap { $0 }.joined(separator: " ") }
}

/// What a command takes. Both the parser and `--help` are driven by it, so they cannot disagree.
struct Help {
    private static let width = 100

    let name: String
    let synopsis: String
    let summary: String
    let details: String
    let options: [Option]
    let examples: [String]

    var lines: [String] {
        let flags = options.isEmpty ? [] : ["", "Options:"] + Self.list(options.map { ($0.term, $0.summary) })
        return [summary + ".", "", "Usage: hereabouts \(name) \(synopsis)", ""] + Self.wrap(details, to: Self.width)
            + flags + ["", "Examples:"] + examples.map { "  " + $0 }
    }

    /// Terms with their meanings wrapped beside them.
    static func list(_ items: [(term: String, meaning: String)]) -> [String] {
        let indent = (items.map(\.term.count).max() ?? 0) + 4
        return items.flatMap { term, meaning in
            wrap(meaning, to: width - indent).enumerated().map { number, line in
                (number == 0 ? "  " + term : "").padded(to: indent) + line
            }
        }
    }

    private static func wrap(_ text: String, to width: Int) -> [String] {
        text.split(whereSeparator: \.isWhitespace).reduce(into: []) { lines, word in
            if let last = lines.last, last.count + word.count < width {
                lines[lines.count - 1] += " " + word
            } else {
                lines.append(String(word))
            }
        }
    }
}
