extension Array where Element: Equatable {
    /// The fewest insertions, deletions, substitutions and swaps of neighbours that turn this array into another.
    ///
    /// This is the "optimal string alignment" form of the Damerau–Levenshtein distance. It fills a table whose cell
    /// in row `i` and column `j` is the distance from the first `i` elements of this array to the first `j` of
    /// `target`. Only the last three rows are kept.
    package func editDistance(to target: Self) -> Int {
        var rowBeforePrevious: [Int] = []
        var previousRow = [Int](0...target.count)
        for i in indices {
            // `row` is row `i + 1` of the table, and each pass of the inner loop adds its column `j + 1`.
            var row = [i + 1]
            for j in target.indices {
                let byDeleting = previousRow[j + 1] + 1
                let byInserting = row[j] + 1
                let bySubstituting = previousRow[j] + (self[i] == target[j] ? 0 : 1)
                var distance = Swift.min(byDeleting, byInserting, bySubstituting)

                let areNeighborsSwapped = i > 0 && j > 0 && self[i] == target[j - 1] && self[i - 1] == target[j]
                if areNeighborsSwapped {
                    distance = Swift.min(distance, rowBeforePrevious[j - 1] + 1)
                }
                row.append(distance)
            }
            rowBeforePrevious = previousRow
            previousRow = row
        }
        return previousRow[target.count]
    }
}
