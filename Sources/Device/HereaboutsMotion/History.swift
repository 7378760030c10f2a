import Foundation
import HereaboutsModel
import HereaboutsText

/// The last seven days of activities and steps. The names of its members are a stored format.
package struct History: Codable, Equatable, Sendable {
    /// Running totals at a time. Between two marks they grow evenly, so that the parts of a day add up to the whole.
    private struct Mark: Codable, Equatable {
        var time: Date
        var steps = 0.0
        var meters = 0.0
    }

    package static let currentVersion = 1
    package static let keptSeconds = 7 * 86_400.0

    private var version = currentVersion
    package private(set) var activities: [MotionActivity] = []
    private var marks: [Mark] = []
    /// What GPS has shown of this person's steps, as multiples of the usual length.
    var walkingScale = 1.0
    var runningScale = 1.0

    package init() {}

    var end: Date? { [activities.last?.start, marks.last?.time].compactMap { $0 }.max() }

    /// Returns the stride with its distance scaled to the person.
    @discardableResult
    package mutating func add(_ stride: MotionTracker.Stride) -> MotionTracker.Stride {
        var (stride, last) = (stride, marks.last ?? Mark(time: .distantPast))
        stride.meters *= stride.isRunning ? runningScale : walkingScale
        if stride.start.since(last.time) > 0.01 {
            marks.append(Mark(time: stride.start, steps: last.steps, meters: last.meters))
        }
        last = Mark(
            time: max(stride.end, last.time), steps: last.steps + stride.steps, meters: last.meters + stride.meters)
        marks.append(last)
        return stride
    }

    package mutating func add(_ activity: MotionActivity) { activities.appendIfChanged(activity) }

    /// Keeps what was in force at the limit.
    mutating func forget(before limit: Date) {
        activities.removeFirst(max(activities.partitionPoint { $0.start > limit } - 1, 0))
        marks.removeFirst(max(marks.partitionPoint { $0.time > limit } - 1, 0))
    }

    package func steps(from start: Date, to end: Date) -> Steps {
        let (first, last) = (mark(at: start), mark(at: max(start, end)))
        return Steps(
            start: start, end: end, count: Int(exactly: last.steps.rounded() - first.steps.rounded()) ?? 0,
            distanceMeters: last.meters - first.meters)
    }

    private func mark(at time: Date) -> Mark {
        let next = marks.partitionPoint { $0.time > time }
        guard next > 0, next < marks.count else { return (next == 0 ? marks.first : marks.last) ?? Mark(time: time) }
        let (a, b) = (marks[next - 1], marks[next])
        let share = time.since(a.time) / b.time.since(a.time)
        return Mark(
            time: time, steps: a.steps + (b.steps - a.steps) * share, meters: a.meters + (b.meters - a.meters) * share)
    }
}

extension [MotionActivity] {
    /// One that lasted no time gives way.
    package mutating func appendIfChanged(_ activity: MotionActivity) {
        while let last, activity.start.since(last.start) < 0.001 { removeLast() }
        if (last?.flags, last?.confidence) != (activity.flags, activity.confidence) { append(activity) }
    }
}
