import Synchronization

/// Counts requests, and gives them in Prometheus's text format.
final class Metrics: Sendable {
    private struct Series {
        let route: String
        let method: String
        let status: Int
        /// One for each bound, and one for the rest.
        var counts = [Int](repeating: 0, count: Metrics.bounds.count + 1)
        var seconds = 0.0
    }

    private static let bounds = [0.0001, 0.001, 0.01, 0.1, 1]
    /// There are a few dozen at most, and comparing them is quicker than hashing.
    private let series = Mutex<[Series]>([])

    func count(route: String, method: String, status: Int, seconds: Double) {
        let bucket = Self.bounds.partitionPoint { $0 >= seconds }
        series.withLock { series in
            let index =
                series.firstIndex { $0.status == status && $0.route == route && $0.method == method } ?? series.count
            if index == series.count { series.append(Series(route: route, method: method, status: status)) }
            series[index].counts[bucket] += 1
            series[index].seconds += seconds
        }
    }

    func text(
        for site: Site, pushes: (outcomes: [String: Int], isFailing: Bool),
        registrations: [RegistrationLimit.Outcome: Int]
    ) -> String {
        let atlas = site.atlas
        func heading(_ name: String, _ type: String, _ help: String) -> [String] {
            ["# HELP \(name) \(help)", "# TYPE \(name) \(type)"]
        }
        let name = "hereabouts_request_seconds"
        var lines = heading("hereabouts_pushes_total", "counter", "Pushes that this node has tried, by APNs's answer.")
        lines += pushes.outcomes.sorted { $0.key < $1.key }.map { "hereabouts_pushes_total{outcome=\"\($0)\"} \($1)" }
        lines += heading(
            "hereabouts_push_failing", "gauge", "1 while pushes fail for a cause that an operator must mend.")
        lines.append("hereabouts_push_failing \(pushes.isFailing ? 1 : 0)")
        let installs = "hereabouts_install_registrations_total"
        lines += heading(installs, "counter", "Installs that this node has registered, renewed or refused.")
        lines += RegistrationLimit.Outcome.allCases.map {
            "\(installs){outcome=\"\($0.rawValue)\"} \(registrations[$0] ?? 0)"
        }
        lines += heading(name, "histogram", "Time from a whole request to its answer.")
        for series in series.withLock({ $0 }) {
            let labels = "route=\"\(series.route)\",method=\"\(series.method)\",status=\"\(series.status)\""
            var total = 0
            for (bound, count) in zip(Self.bounds.map { "\($0)" } + ["+Inf"], series.counts) {
                total += count
                lines.append("\(name)_bucket{\(labels),le=\"\(bound)\"} \(total)")
            }
            lines += ["\(name)_sum{\(labels)} \(series.seconds)", "\(name)_count{\(labels)} \(total)"]
        }
        let gauges = [
            ("hereabouts_places", "Places that are public now.", atlas.placeCount),
            ("hereabouts_database_up", "0 while the database cannot be read.", site.isInTouch ? 1 : 0),
            (
                "hereabouts_storage_full", "1 while ordinary writes are refused for want of room.",
                site.database.isStorageFull ? 1 : 0
            ),
            (
                "hereabouts_catalog_whole", "1 while readers fetch the whole catalogue, and not tiles.",
                atlas.wholeCatalog == nil ? 0 : 1
            ),
            ("hereabouts_tiles", "Tiles in memory.", atlas.sheets.count),
            ("hereabouts_revision", "The last write that is being served.", atlas.revision),
        ]
        for (name, help, value) in gauges { lines += heading(name, "gauge", help) + ["\(name) \(value)"] }
        return lines.joined(separator: "\n") + "\n"
    }
}
