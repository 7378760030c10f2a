import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Guesses the modes of a trace that names none, from its speed.
enum ModeGuess {
    private static let walkingSpeeds = 0.3...2.5
    /// A slow spell shorter than this, between two fast ones, is a red light or a station.
    private static let longestStopSeconds = 150.0

    static func label(_ points: [Trace.Point]) -> [Trace.Point] {
        guard let trace = Trace(points), points.count > 1 else { return points }
        // Speed is taken over at least 20 seconds, since a recorder's jitter looks like a sprint over one.
        let speeds = points.indices.map { index in
            let (start, end) = (points[index].time, points[min(index + 1, points.count - 1)].time)
            let margin = max(20 - end.since(start), 0) / 2
            let (from, to) = (max(start - margin, trace.start), min(end + margin, trace.end))
            return trace.coordinate(at: from).distance(to: trace.coordinate(at: to)) / to.since(from)
        }
        var labelled = points
        for index in points.indices { labelled[index].mode = speeds[index] < walkingSpeeds.lowerBound ? .still : .walk }
        for ride in rides(points, speeds) {
            let fast = speeds[ride].filter { $0 > walkingSpeeds.upperBound }.sorted()
            let cruising = fast[fast.count * 9 / 10]
            for index in ride { labelled[index].mode = cruising < 4.2 ? .run : cruising < 8.5 ? .bike : .car }
        }
        return labelled
    }

    private static func rides(_ points: [Trace.Point], _ speeds: [Double]) -> [ClosedRange<Int>] {
        var rides: [ClosedRange<Int>] = []
        for index in points.indices where speeds[index] > walkingSpeeds.upperBound {
            if let last = rides.last, points[index].time.since(points[last.upperBound + 1].time) < longestStopSeconds {
                rides[rides.count - 1] = last.lowerBound...index
            } else {
                rides.append(index...index)
            }
        }
        return rides
    }
}
