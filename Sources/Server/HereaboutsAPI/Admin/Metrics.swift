import HereaboutsModel
import Synchronization

/// A histogram of how long requests take, for each route and status. ``API`` counts into it, and `/metrics` shows it.
/// That page is in the text format of the Prometheus monitoring system.
final class Metrics: Sendable {
    /// The histogram for one combination of route, method and status.
    private struct Series {
        let route: String
        let method: String
        let status: Int
        /// One for each bucket, and one for the requests that took longer than any.
        var counts = [Int](repeating: 0, count: Metrics.bucketLimits.count + 1)
        var totalSeconds = 0.0
    }

    /// The longest time of each bucket, in seconds.
    private static let bucketLimits = [0.0001, 0.001, 0.01, 0.1, 1]

    /// An array and not a dictionary: there are a few dozen series at most, and searching so few is quicker than
    /// hashing.
    private let allSeries = Mutex<[Series]>([])

    func count(route: String, method: String, status: Int, seconds: Double) {
        // The first bucket whose limit is long enough, or the extra one at the end if none is.
        let bucket = Self.bucketLimits.partitionPoint { $0 >= seconds }
        allSeries.withLock { all in
            let existingIndex = all.firstIndex { $0.status == status && $0.route == route && $0.method == method }
            if existingIndex == nil { all.append(Series(route: route, method: method, status: status)) }
            let index = existingIndex ?? all.count - 1
            all[index].counts[bucket] += 1
            all[index].totalSeconds += seconds
        }
    }

    func addRequestTimes(to text: inout PrometheusText) {
        let name = "hereabouts_request_seconds"
        let limitNames = Self.bucketLimits.map { "\($0)" } + ["+Inf"]
        text.addHeading(name, type: "histogram", "Time from a whole request to its answer.")
        for series in allSeries.withLock({ $0 }) {
            let labels = #"route="\#(series.route)",method="\#(series.method)",status="\#(series.status)""#
            // In Prometheus, each bucket includes the quicker ones.
            var cumulativeCount = 0
            for (limit, count) in zip(limitNames, series.counts) {
                cumulativeCount += count
                text.addLine(#"\#(name)_bucket{\#(labels),le="\#(limit)"} \#(cumulativeCount)"#)
            }
            text.addLine("\(name)_sum{\(labels)} \(series.totalSeconds)")
            text.addLine("\(name)_count{\(labels)} \(cumulativeCount)")
        }
    }
}
