import Foundation
import HereaboutsGeo
import HereaboutsText

extension [Coordinate] {
    /// A time for each point of a path whose file gives only its start and end. The speed is taken to be steady.
    func timesAtSteadySpeed(from start: Timestamp, to end: Timestamp) -> [Timestamp] {
        // The zone matters only for a time that gives no UTC offset. GMT has no daylight saving, so two such times
        // differ by just what is written, which is also how `adding(seconds:)` counts.
        let seconds = end.date(in: .gmt).since(start.date(in: .gmt))
        return sharesOfLength.map { start.adding(seconds: $0 * seconds) }
    }

    /// How far along the path each point is, from 0 to 1. The points of a path with no length are spread evenly.
    private var sharesOfLength: [Double] {
        guard !isEmpty else { return [] }
        var totalMeters = 0.0
        var metersFromStart = [0.0]
        for (from, to) in zip(self, dropFirst()) {
            totalMeters += from.distance(to: to)
            metersFromStart.append(totalMeters)
        }
        guard totalMeters > 0 else { return indices.map { Double($0) / Double(Swift.max(count - 1, 1)) } }
        return metersFromStart.map { $0 / totalMeters }
    }
}
