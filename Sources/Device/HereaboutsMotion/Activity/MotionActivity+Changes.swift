import Foundation
import HereaboutsModel
import HereaboutsText

// An activity says what the person is doing from its `start` until the next activity's. Its flags are Core Motion's,
// such as `walking` or `automotive`. These helpers keep lists that hold only the changes.
extension MotionActivity {
    /// The activity for a period in which there are too few accelerometer samples to tell what the person is doing.
    static func unknown(from start: Date) -> MotionActivity {
        MotionActivity(start: start, flags: .unknown, confidence: .low)
    }

    /// Whether the flags or the confidence differ from those of the activity before. The first activity is a change.
    func isChange(from previous: MotionActivity?) -> Bool {
        guard let previous else { return true }
        return flags != previous.flags || confidence != previous.confidence
    }
}

extension [MotionActivity] {
    /// Two activities that start less than this apart are taken to start together, since dates have rounding errors.
    private static let sameStartToleranceSeconds = 0.001

    /// Appends an activity, unless it has the same flags and confidence as the last. It first removes any activities
    /// that start at the same time as the new one or later, since the new one replaces them.
    mutating func appendIfChanged(_ activity: MotionActivity) {
        // The difference is negative if the last activity starts after the new one.
        while let last, activity.start.since(last.start) < Self.sameStartToleranceSeconds { removeLast() }
        if activity.isChange(from: last) { append(activity) }
    }

    /// The index of the activity that is in force at a time, or 0 if the time is before them all. The array must be in
    /// order of time.
    func indexInForce(at time: Date) -> Int {
        let firstLater = partitionPoint { $0.start > time }
        return Swift.max(firstLater - 1, 0)
    }
}
