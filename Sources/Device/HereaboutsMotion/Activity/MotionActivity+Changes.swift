import Foundation
import HereaboutsModel
import HereaboutsText

extension MotionActivity {
    /// The activity from a time at which there are too few samples to say.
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
    /// An activity that is shorter than this lasted no time, but for rounding.
    private static let shortestActivitySeconds = 0.001

    /// Appends an activity unless it repeats the last. Any activity that this leaves with no duration is removed first.
    mutating func appendIfChanged(_ activity: MotionActivity) {
        while let last, activity.start.since(last.start) < Self.shortestActivitySeconds { removeLast() }
        if activity.isChange(from: last) { append(activity) }
    }

    /// The index of the activity that is in force at a time, or 0 if the time is before them all. The array must be in
    /// order of time.
    func indexInForce(at time: Date) -> Int {
        let firstLater = partitionPoint { $0.start > time }
        return Swift.max(firstLater - 1, 0)
    }
}
