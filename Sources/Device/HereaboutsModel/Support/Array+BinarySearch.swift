extension Array {
    /// Finds, by binary search, the index of the first element that passes a test. Returns `count` if none does.
    ///
    /// All the elements that fail must come before all those that pass, as in a sorted array:
    ///
    /// ```swift
    /// [10, 20, 30].partitionPoint { $0 > 15 }  // 1
    /// ```
    @inlinable package func partitionPoint(where passes: (Element) -> Bool) -> Int {
        var low = 0
        var high = count
        while low < high {
            let middle = (low + high) / 2
            if passes(self[middle]) {
                high = middle
            } else {
                low = middle + 1
            }
        }
        return low
    }
}
