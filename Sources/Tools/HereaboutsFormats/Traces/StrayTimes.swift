import Foundation
import HereaboutsText

/// Finds the few points of a trace whose dates are wrong, as they are before a receiver's clock is set or when its count of weeks rolls over.
enum StrayTimes {
    private static let daySeconds = 86_400.0
    /// In a trace with a point every few minutes, a leap of this much there and back is no real gap.
    private static let leapSeconds = daySeconds / 2
    /// At an end of the trace, or among sparse points, only a leap of this much shows a wrong date.
    private static let longLeapSeconds = 31 * daySeconds
    private static let longestRun = 10
    /// A trace must have this many points for each stray at an end, or the strays could as well be the sound ones.
    private static let pointsPerStray = 5

    /// - Parameter isInOrder: Whether the format gives its points in order of time.
    static func indices(in times: [Date], isInOrder: Bool) -> [Int] {
        var runs = runs(in: times, splitAt: leapSeconds)
        let isDense = isInOrder && runs.count * pointsPerStray <= times.count
        if !isDense { runs = self.runs(in: times, splitAt: longLeapSeconds) }
        guard runs.count > 1 else { return [] }
        let strays = runs.filter { run in
            guard run.count <= longestRun else { return false }
            let before = run.lowerBound > 0 ? times[run.lowerBound - 1] : nil
            let after = run.upperBound < times.count ? times[run.upperBound] : nil
            if let before, let after { return abs(after.since(before)) <= (isDense ? leapSeconds : daySeconds) }
            guard let neighbor = before ?? after, run.count * pointsPerStray <= times.count else { return false }
            return abs(times[run.lowerBound].since(neighbor)) > longLeapSeconds
        }
        return strays.flatMap { $0 }
    }

    private static func runs(in times: [Date], splitAt seconds: TimeInterval) -> [Range<Int>] {
        let leaps = times.indices.dropFirst().filter { abs(times[$0].since(times[$0 - 1])) > seconds }
        return zip([0] + leaps, leaps + [times.count]).map { $0..<$1 }
    }
}
