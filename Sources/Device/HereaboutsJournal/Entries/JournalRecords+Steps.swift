import Foundation
import HereaboutsModel
import HereaboutsText

// The steps in a day, or in an entry (a visit to a place, or one leg of a trip). From the time of the pedometer's first
// count on, they come from its counts. Before that they are estimated, from the distance covered and from how long the
// motion sensors say that the person walked or ran.
extension JournalRecords {
    /// The step lengths and step rates of a usual adult, for estimates.
    private static let walkingStepMeters = 0.75
    private static let runningStepMeters = 1.4 * walkingStepMeters
    private static let walkingStepsPerSecond = 1.6
    private static let runningStepsPerSecond = 2.7
    /// A pedometer's count is taken to last at least this long, to avoid dividing by zero.
    private static let shortestCountSeconds = 0.001

    /// The steps between two times.
    ///
    /// - Parameters:
    ///   - start: The start of the span.
    ///   - end: The end of the span.
    ///   - entries: The entries that touch the span, from which steps are estimated.
    func steps(from start: Date, to end: Date, during entries: [JournalEntry]) -> Int {
        // Estimates stop where the pedometer's counts begin. An entry after that gets a span that ends before it
        // starts, which adds nothing.
        let estimatesEnd = min(end, stepCounts.first?.start ?? end)
        var steps = countedSteps(from: start, to: end)
        for entry in entries {
            steps += estimatedSteps(in: entry, from: max(entry.start, start), to: min(entry.end, estimatesEnd))
        }
        return steps
    }

    /// The pedometer's steps. A count that lies partly outside the span adds its share.
    private func countedSteps(from start: Date, to end: Date) -> Int {
        // The counts are in order of time and do not overlap, so a binary search finds the first one in the span.
        let firstIndex = stepCounts.partitionPoint { $0.end > start }
        var sum = 0.0
        for reading in stepCounts[firstIndex...].prefix(while: { $0.start < end }) {
            let sharedSeconds = max(min(reading.end, end).since(max(reading.start, start)), 0)
            let wholeSeconds = max(reading.end.since(reading.start), Self.shortestCountSeconds)
            sum += Double(reading.count) * sharedSeconds / wholeSeconds
        }
        // `Int(exactly:)` gives nil for a sum that no `Int` can hold, where `Int(_:)` would crash.
        return Int(exactly: sum.rounded()) ?? 0
    }

    /// The steps in a part of an entry, going by the time spent on foot or the distance covered, whichever gives more.
    private func estimatedSteps(in entry: JournalEntry, from start: Date, to end: Date) -> Int {
        let stepMeters: Double
        switch entry.mode {
        // An entry with no mode of travel is a visit. It has no distance, so only time on foot can be used.
        case nil: return stepsByTimeOnFoot(from: start, to: end)
        case .walking: stepMeters = Self.walkingStepMeters
        case .running: stepMeters = Self.runningStepMeters
        case .cycling, .automotive, .unknown: return 0
        }
        let stepsByDistance = Int(entry.distanceMeters(from: start, to: end) / stepMeters)
        return max(stepsByDistance, stepsByTimeOnFoot(from: start, to: end))
    }

    /// Estimates steps from how long the motion sensors reported walking, and how long they reported running.
    private func stepsByTimeOnFoot(from start: Date, to end: Date) -> Int {
        let walkingSeconds = activities.seconds(from: start, to: end) { $0.contains(.walking) }
        let runningSeconds = activities.seconds(from: start, to: end) { $0.contains(.running) }
        return Int(Self.walkingStepsPerSecond * walkingSeconds + Self.runningStepsPerSecond * runningSeconds)
    }
}
