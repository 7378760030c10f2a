import HereaboutsModel

// These two methods split the work on a large file among the processor's cores. The ranges hold the indices of the
// items to work on, such as rows.
extension Range<Int> {
    /// The range as consecutive pieces of one size. The last may be shorter.
    package func chunked(by size: Int) -> [Range<Int>] {
        stride(from: lowerBound, to: upperBound, by: size).map { start in
            start..<Swift.min(start + size, upperBound)
        }
    }
}

extension [Range<Int>] {
    /// Transforms every index of every range, with the ranges spread over the cores. The results keep their order.
    package func concurrentlyFlatMap<Value: Sendable>(_ transform: @Sendable (Int) -> Value) -> [Value] {
        concurrentMap { $0.map(transform) }.flatMap { $0 }
    }
}
