// The few statistics that the benchmarks share.

extension Sequence<Double> {
    /// Adds the values in order.
    var total: Double { reduce(0, +) }
}

extension [Double] {
    /// Zero if there are no values.
    var mean: Double { total / Double(Swift.max(count, 1)) }

    /// The value that this percentage of the values lie below, so that 50 gives the median. The array must not be
    /// empty.
    func percentile(_ percentage: Int) -> Double {
        sorted()[count * percentage / 100]
    }
}

extension Collection {
    /// The percentage of the elements that pass a test. Zero if there are none.
    func percentage(where test: (Element) -> Bool) -> Double {
        100 * Double(count(where: test)) / Double(Swift.max(count, 1))
    }
}
