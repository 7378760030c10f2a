import Foundation
import HereaboutsModel
import HereaboutsText

extension [MotionActivity] {
    func seconds(from start: Date, to end: Date, where holds: (MotionActivity.Flags) -> Bool) -> TimeInterval {
        var (index, total) = (Swift.max(partitionPoint { $0.start > start } - 1, 0), 0.0)
        while index < count, self[index].start < end {
            let until =
                index + 1 < count ? Swift.min(self[index + 1].start, end) : Swift.min(self[index].start + 3600, end)
            if holds(self[index].flags) { total += Swift.max(until.since(Swift.max(self[index].start, start)), 0) }
            index += 1
        }
        return total
    }

    /// How far the movement that is under way at a time reaches towards a limit, which may be earlier. Brief pauses do not end it.
    func reach(from time: Date, towards limit: Date) -> Date {
        let step: TimeInterval = limit < time ? -10 : 10
        var (reached, probe) = (time, time)
        while abs(probe.since(reached)) <= 30, abs(probe.since(time)) + 10 <= abs(limit.since(time)) {
            let moving = seconds(from: Swift.min(probe, probe + step), to: Swift.max(probe, probe + step)) {
                $0.isDisjoint(with: [.stationary, .unknown]) && !$0.isEmpty
            }
            probe += step
            if moving > 5 { reached = probe }
        }
        return reached
    }
}
