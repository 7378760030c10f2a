import HereaboutsText

/// The header of a CSV file, found whatever the separator is and past any title above it.
///
/// ``Table`` and ``ContactsTable`` each supply a score for how well a row would serve as their header.
struct TableHeader {
    /// How many rows of titles or notes may stand above the header.
    static let mostRowsAbove = 30

    let row: TableRow
    /// A reader that has the right separator, and gives the rows after the header.
    let remainingRows: RowReader

    /// Tries the first rows with each separator. Of the rows with the highest score, it returns the first.
    ///
    /// - Parameters:
    ///   - file: The file to search.
    ///   - perfectScore: The search ends as soon as a row has this score.
    ///   - score: Rates a row, where higher is better. It returns nil if the row cannot be the header.
    static func find(in file: TextFile, perfectScore: Int? = nil, score: (TableRow) -> Int?) -> TableHeader? {
        let bytes = Array(file.text.utf8)
        var best: TableHeader?
        var bestScore = Int.min

        for separator in RowReader.separators {
            var reader = RowReader(bytes: bytes, separator: separator, file: file)
            for _ in 0...mostRowsAbove {
                // An error may only mean that this is the wrong separator.
                guard let row = try? reader.next() else { break }
                guard let rowScore = score(row), rowScore > bestScore else { continue }

                best = TableHeader(row: row, remainingRows: reader)
                bestScore = rowScore
                if rowScore == perfectScore { return best }
            }
        }
        return best
    }
}
