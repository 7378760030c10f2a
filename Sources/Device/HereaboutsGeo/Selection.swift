extension Array {
    /// Puts at `rank` what sorting the range would, with nothing greater before it and nothing less after.
    ///
    /// This is Hoare's selection, which stays linear when many elements share one key.
    @inlinable package mutating func select(_ rank: Int, in range: Range<Int>, by key: (Element) -> Double) {
        var (low, high) = (range.lowerBound, range.upperBound - 1)
        while low < high {
            let samples = (key(self[low]), key(self[rank]), key(self[high]))
            let pivot = Swift.max(
                Swift.min(samples.0, samples.1), Swift.min(Swift.max(samples.0, samples.1), samples.2))
            var (left, right) = (low, high)
            while left <= right {
                while key(self[left]) < pivot { left += 1 }
                while key(self[right]) > pivot { right -= 1 }
                guard left <= right else { break }
                swapAt(left, right)
                (left, right) = (left + 1, right - 1)
            }
            if right < rank { low = left }
            if rank < left { high = right }
        }
    }
}
