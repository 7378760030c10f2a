import Foundation
import HereaboutsText

/// Checks a file of recorded positions that names more than one device, for ``TraceRepair``.
///
/// The points of two devices in use at once would read as endless trips between them.
enum TraceDevices {
    /// When one device was recording.
    private struct Usage {
        let device: Int32
        var start: Date
        var end: Date
        var pointCount = 0

        var seconds: TimeInterval { end.since(start) }
    }

    /// A message describes at most this many devices.
    private static let mostListed = 10
    /// A new phone and the old one may both be on for a day or two. An overlap counts as such a handover only if it
    /// lasts at most `longestHandoverSeconds`, and at most `largestShareOfHandover` of the shorter of the two devices'
    /// periods of use.
    private static let longestHandoverSeconds = 7 * 86_400.0
    private static let largestShareOfHandover = 0.05

    /// Throws if devices were recording at the same time. If one followed another, it returns a warning, which has the
    /// same type as an error. Returns nil if the points are all from one device.
    ///
    /// - Parameter names: The names of the file's devices. A point's `device` is an index into them.
    static func check(_ points: [TimedPoint], names: [String], file: String) throws(InputError) -> InputError? {
        // This spares the usual file, which names one device or none, a pass over its points.
        guard names.count > 1 else { return nil }
        let usages = usages(in: points)
        guard usages.count > 1 else { return nil }

        let list = usages.prefix(mostListed).map { describe($0, names: names) }.joined(separator: ", ")
        if hasOverlap(among: usages) {
            throw InputError(
                file: file, "it has the points of \(usages.count) devices at once: \(list). Choose with --device")
        }
        return InputError(
            file: file, "it has the points of \(usages.count) devices, one after another, and all were read: \(list)")
    }

    /// One for each device, in the order in which they started.
    private static func usages(in points: [TimedPoint]) -> [Usage] {
        var usageByDevice: [Int32: Usage] = [:]
        for point in points {
            guard let device = point.device else { continue }
            var usage = usageByDevice[device] ?? Usage(device: device, start: point.time, end: point.time)
            usage.start = min(usage.start, point.time)
            usage.end = max(usage.end, point.time)
            usage.pointCount += 1
            usageByDevice[device] = usage
        }
        return usageByDevice.values.sorted { ($0.start, $0.device) < ($1.start, $1.device) }
    }

    /// Compares every pair of devices. A file may name at most a thousand, so that is quick.
    private static func hasOverlap(among usages: [Usage]) -> Bool {
        usages.indices.contains { index in
            let startedLater = usages[(index + 1)...]
            return startedLater.contains { wereInUseTogether(usages[index], $0) }
        }
    }

    private static func wereInUseTogether(_ earlier: Usage, _ later: Usage) -> Bool {
        let overlapSeconds = min(earlier.end, later.end).since(later.start)
        let shorterSeconds = min(earlier.seconds, later.seconds)
        return overlapSeconds > min(longestHandoverSeconds, largestShareOfHandover * shorterSeconds)
    }

    private static func describe(_ usage: Usage, names: [String]) -> String {
        let name = names[Int(usage.device)].quoted
        return "\(name) has \(usage.pointCount) points from \(day(of: usage.start)) to \(day(of: usage.end))"
    }

    private static func day(of date: Date) -> Substring {
        date.iso8601.prefix("2026-05-16".count)
    }
}
