import Foundation
import HereaboutsText

/// Notices a file with the points of more than one device, which would read as endless trips between them.
enum TraceDevices {
    private static let mostListed = 10
    /// A new phone and the old one may both be on for a day or two. A longer or larger overlap is two devices in use at once.
    private static let longestHandoverSeconds = 7 * 86_400.0
    private static let largestShareOfHandover = 0.05
    /// Metres a second. No airliner goes faster.
    private static let impossibleSpeed = 350.0
    private static let leastLeapMeters = 1000.0
    private static let leastZigzags = 10
    private static let leastZigzagMeters = 500.0

    /// Throws if devices were recording at the same time, and warns if one followed another.
    static func check(_ points: [TraceRepair.Point], names: [String], file: String) throws(InputError) -> [InputError] {
        guard names.count > 1 else { return [] }
        var spans: [Int32: (start: Date, end: Date, count: Int)] = [:]
        for point in points {
            guard let device = point.device else { continue }
            let span = spans[device] ?? (point.time, point.time, 0)
            spans[device] = (min(span.start, point.time), max(span.end, point.time), span.count + 1)
        }
        guard spans.count > 1 else { return [] }
        let inOrder = spans.sorted { ($0.value.start, $0.key) < ($1.value.start, $1.key) }
        let list = inOrder.prefix(mostListed).map { device, span in
            "\(names[Int(device)].quoted) has \(span.count) points from \(span.start.iso8601.prefix(10)) to \(span.end.iso8601.prefix(10))"
        }.joined(separator: ", ")
        let overlaps = zip(inOrder, inOrder.dropFirst()).contains { earlier, later in
            let overlap = min(earlier.value.end, later.value.end).since(later.value.start)
            let shorter = min(earlier.value.end.since(earlier.value.start), later.value.end.since(later.value.start))
            return overlap > min(longestHandoverSeconds, largestShareOfHandover * shorter)
        }
        guard !overlaps else {
            throw InputError(
                file: file, "it has the points of \(spans.count) devices at once: \(list). Choose with --device")
        }
        return [
            InputError(
                file: file, "it has the points of \(spans.count) devices, one after another, and all were read: \(list)"
            )
        ]
    }

    /// For a file that names no devices.
    static func warningOfLeaps(in points: [TraceRepair.Point], file: String) -> [InputError] {
        var leapRows: [Int] = []
        // The rows at which the trace comes straight back from far away.
        var zigzagRows: [Int] = []
        for index in points.indices.dropFirst() {
            let point = points[index]
            let previous = points[index - 1]
            let meters = previous.coordinate.distance(to: point.coordinate)
            guard meters > leastZigzagMeters, point.accuracyMeters ?? 0 < Float(meters / 2) else { continue }
            if meters > max(leastLeapMeters, impossibleSpeed * point.time.since(previous.time)) {
                leapRows.append(point.line)
            }
            if index > 1, points[index - 2].coordinate.distance(to: point.coordinate) < meters / 3 {
                zigzagRows.append(point.line)
            }
        }
        if zigzagRows.count >= max(leastZigzags, points.count / 10) {
            return InputError.summarizing(
                rows: zigzagRows, of: file, "it goes to and fro between two places. Are two devices in this file?")
        }
        return InputError.summarizing(
            rows: leapRows, of: file, "it is further from the point before than anyone could have gone")
    }
}
