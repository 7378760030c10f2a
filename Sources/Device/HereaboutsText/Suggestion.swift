extension String {
    /// A sentence for someone who typed this in place of one of `words`.
    package func suggestion(among words: [String]) -> String {
        closest(among: words).map { "Did you mean \($0)?" } ?? "The choices are \(words.joined(separator: ", "))."
    }

    /// The word that this is most likely a slip for, or the start of.
    package func closest(among words: [String]) -> String? {
        let typed = Array(prefix(60).lowercased().drop { $0 == "-" })
        let scored = words.map { word in
            let letters = Array(word.lowercased().drop { $0 == "-" })
            let isStart = typed.count >= 3 && letters.starts(with: typed)
            return (word: word, edits: isStart ? 1 : Self.edits(from: typed, to: letters))
        }
        return scored.filter { $0.edits <= Swift.max(typed.count / 3, 1) }.min { $0.edits < $1.edits }?.word
    }

    /// Insertions, deletions, changes and swaps of neighbours.
    private static func edits(from a: [Character], to b: [Character]) -> Int {
        var (older, previous) = ([Int](), Array(0...b.count))
        for i in a.indices {
            var row = [i + 1]
            for j in b.indices {
                var least = Swift.min(previous[j + 1] + 1, row[j] + 1, previous[j] + (a[i] == b[j] ? 0 : 1))
                if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { least = Swift.min(least, older[j - 1] + 1) }
                row.append(least)
            }
            (older, previous) = (previous, row)
        }
        return previous[b.count]
    }
}
