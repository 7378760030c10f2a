import Foundation
import HereaboutsModel
import HereaboutsText

/// Cuts a trip into legs: the cheapest run of modes through its slices of ten seconds, given speed and activities. Standing still
/// costs every mode alike, so a drive lasts until the person walks away.
struct Legs {
    private typealias Costs = SIMD4<Double>

    private static let modes: [JournalEntry.Mode] = [.walking, .running, .cycling, .automotive]
    /// From each mode to each. Nobody goes from a bicycle to a bus without walking.
    private static let changes: [Costs] = [[0, 6, 7, 6], [6, 0, 20, 14], [7, 20, 0, 30], [6, 14, 30, 0]]
    /// What each mode costs at a speed, in metres a second.
    private static let bySpeed: [(speed: Double, costs: Costs)] = [
        (0.3, [0, 0.3, 0.08, 0.05]), (1.3, [0, 0.6, 0.7, 0.6]), (2.1, [0.1, 0.3, 0.5, 0.5]),
        (3, [1.2, 0.05, 0.2, 0.3]), (4.5, [2.5, 0.7, 0, 0.2]), (7, [4, 3, 0.05, 0.1]),
        (9.5, [5, 5, 0.8, 0]), (13, [6, 6, 3, 0]),
    ]
    private static let byFlag: [(flag: MotionActivity.Flags, costs: Costs)] = [
        (.automotive, [1, 2, 0.9, 0]), (.cycling, [1, 1, 0, 1.2]), (.running, [0.7, 0, 0.7, 1.2]),
        (.walking, [0, 0.6, 0.35, 1.2]),
    ]

    let track: Track
    let activities: [MotionActivity]

    func between(_ start: Date, _ end: Date) -> [JournalEntry] {
        guard end.since(start) >= 1 else { return [] }
        let count = min(Int((end.since(start) / 10).rounded(.up)), 20_000)
        let time = { (slice: Int) in
            slice == count ? end : start + (end.since(start) * Double(slice) / Double(count)).rounded()
        }
        let speeds = (0..<count).map { speed(at: time($0) + 5) }
        var (totals, choices) = (Costs(0, 3, 3, 3), [[Int]]())
        for slice in 0..<count {
            var (best, reached) = ([0, 0, 0, 0], Costs(repeating: .infinity))
            for from in 0..<4 {
                let changed = Self.changes[from] + totals[from]
                for to in 0..<4 where changed[to] < reached[to] { (best[to], reached[to]) = (from, changed[to]) }
            }
            totals = reached + costs(from: time(slice), to: time(slice + 1), speed: speeds[slice])
            choices.append(best)
        }
        var (mode, last, legs) = ((0..<4).min { totals[$0] < totals[$1] } ?? 0, count, [JournalEntry]())
        for slice in (0..<count).reversed() where slice == 0 || choices[slice][mode] != mode {
            var leg = JournalEntry(
                start: time(slice), end: time(last), mode: Self.modes[mode],
                path: track.path(from: time(slice), to: time(last)))
            // Nothing but two far points says how, or it was faster than any train.
            let middle = leg.start + leg.seconds / 2
            let isBlind =
                track.silence(at: middle)
                > max(0.9 * leg.seconds, track.isGuessed(at: middle) && leg.distanceMeters > 700 ? 0 : 1800)
                && activities.seconds(from: leg.start, to: leg.end) {
                    !$0.isEmpty && $0 != .unknown && $0 != .stationary
                } < 0.2 * leg.seconds
            if isBlind || leg.distanceMeters > 110 * leg.seconds { leg.mode = .unknown }
            legs.append(leg)
            (mode, last) = (choices[slice][mode], slice)
        }
        return legs.reversed()
    }

    /// The middle of three readings, so that one jump of the position is no sprint.
    private func speed(at time: Date) -> Double {
        [-20.0, 0, 20].map { track.position(at: time + $0 - 10).distance(to: track.position(at: time + $0 + 10)) / 20 }
            .sorted()[1]
    }

    private func costs(from start: Date, to end: Date, speed: Double) -> Costs {
        let next = min(max(Self.bySpeed.partitionPoint { $0.speed > speed }, 1), Self.bySpeed.count - 1)
        let (a, b) = (Self.bySpeed[next - 1], Self.bySpeed[next])
        // In a silence the speed is only a mean, perhaps of a wait, a ride and a walk.
        let trust = track.silence(at: start + 5) > 90 && !activities.isEmpty ? 0.15 : 1
        var costs = (a.costs + (b.costs - a.costs) * min(max((speed - a.speed) / (b.speed - a.speed), 0), 1)) * trust
        let seconds = max(end.since(start), 1)
        for (flag, flagged) in Self.byFlag {
            costs += flagged * activities.seconds(from: start, to: end) { $0.contains(flag) } / seconds
        }
        // A phone that lies still while it covers ground is in something smooth, such as a tram.
        if speed > 2 {
            costs += Costs(1, 1, 0.7, 0) * activities.seconds(from: start, to: end) { $0 == .stationary } / seconds
        }
        // Pedalling seldom goes unnoticed.
        if speed > 2 {
            costs += Costs(0.2, 0.4, 0.3, 0) * activities.seconds(from: start, to: end) { $0.isEmpty } / seconds
        }
        return costs
    }
}
