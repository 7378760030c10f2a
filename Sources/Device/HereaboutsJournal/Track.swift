import Foundation

/// The fixes that can be believed, in order.
struct Track {
    private static let worstAccuracyMeters = 500.0

    private(set) var fixes: [Fix] = []

    /// The times of those that were added to end a rest.
    private var departures: Set<Date> = []

    /// - Parameter knownDepartures: Fixes after which the person is known to have left.
    init(_ all: [Fix], activities: [MotionActivity], knownDepartures: Set<Date>) {
        var usable = all.filter { $0.accuracyMeters <= Self.worstAccuracyMeters }
        usable.removeFirst(Self.wildEnd(of: Array(usable.prefix(5))))
        usable.removeLast(Self.wildEnd(of: usable.suffix(5).reversed()))
        var index = 0
        while index < usable.count {
            let wild = fixes.last.flatMap { Self.wildRun(in: usable[index...], after: $0) } ?? 0
            if wild == 0, let last = fixes.last, !knownDepartures.contains(last.time),
                let time = Self.departure(from: last, to: usable[index], activities)
            {
                fixes.append(Fix(time: time, coordinate: last.coordinate, accuracyMeters: last.accuracyMeters))
                departures.insert(time)
            }
            if wild == 0 { fixes.append(usable[index]) }
            index += max(wild, 1)
        }
    }

    /// Whether a time falls in a trip whose start, and so whose speed, is only a guess.
    func isGuessed(at time: Date) -> Bool {
        departures.contains(fixes[max(fixes.partitionPoint { $0.time > time } - 1, 0)].time)
    }

    /// A phone at rest records nothing, and wakes some way into the next trip. So a long silence is spent where it began.
    private static func departure(from fix: Fix, to next: Fix, _ activities: [MotionActivity]) -> Date? {
        guard next.time.since(fix.time) >= Stays.leastSeconds,
            case let meters = fix.coordinate.distance(to: next.coordinate), meters > 50
        else { return nil }
        let riding = activities.seconds(from: fix.time, to: next.time) {
            !$0.isDisjoint(with: [.automotive, .cycling])
        }
        let moving = min(
            next.time.since(activities.reach(from: next.time, towards: max(fix.time, next.time - 6 * 3600))),
            meters / 0.5)
        // In a tunnel or a plane the silence is the trip.
        let travel = max(min(meters / 1.3, 400 + meters / 12), meters > 1000 ? riding : 0, moving)
        return next.time.since(fix.time) - travel < Stays.leastSeconds / 2
            || travel > 0.6 * next.time.since(fix.time) && moving < travel ? nil : next.time - travel
    }

    /// On the line between two fixes.
    func position(at time: Date) -> Coordinate {
        let next = min(max(fixes.partitionPoint { $0.time > time }, 1), fixes.count - 1)
        guard next > 0 else { return fixes[0].coordinate }
        let (a, b) = (fixes[next - 1], fixes[next])
        let share = min(max(time.since(a.time) / b.time.since(a.time), 0), 1)
        return a.coordinate.moved(share: share, towards: b.coordinate)
    }

    /// How long the silence is that a time falls in.
    func silence(at time: Date) -> TimeInterval {
        let next = fixes.partitionPoint { $0.time > time }
        return next == 0 || next == fixes.count ? 0 : fixes[next].time.since(fixes[next - 1].time)
    }

    /// Without the jitter, which would lengthen it.
    func path(from start: Date, to end: Date) -> [Coordinate] {
        var path = [position(at: start)]
        for fix in fixes[fixes.partitionPoint { $0.time > start }...].prefix(while: { $0.time < end })
        where fix.coordinate.distance(to: path[path.count - 1]) >= max(20, fix.accuracyMeters) {
            path.append(fix.coordinate)
        }
        return path + [position(at: end)]
    }

    /// Up to eight fixes that leap away and back, faster than anyone could have.
    private static func wildRun(in rest: ArraySlice<Fix>, after last: Fix) -> Int? {
        guard let first = rest.first, case let leap = first.leastDistance(to: last), leap > 100 else { return nil }
        for (count, back) in zip(1..., rest.dropFirst().prefix(8))
        where back.coordinate.distance(to: last.coordinate) < 0.3 * leap {
            if 2 * leap > 12 * back.time.since(last.time)
                || count == 1 && back.time.since(last.time) < 600 && 2 * leap > 3 * back.time.since(last.time)
            {
                return count
            }
        }
        return nil
    }

    /// Up to three fixes at an end, from which the rest are a leap that is far quicker than the move after it.
    private static func wildEnd(of fixes: [Fix]) -> Int {
        let speeds = zip(fixes, fixes.dropFirst()).map {
            (meters: $0.leastDistance(to: $1), seconds: abs($1.time.since($0.time)))
        }
        let leap = speeds.indices.dropLast().last { index in
            let (hop, next) = (speeds[index], speeds[index + 1])
            return hop.meters > 500 && hop.seconds < 300
                && hop.meters / hop.seconds > max(25, 6 * next.meters / next.seconds)
        }
        return leap.map { $0 + 1 } ?? 0
    }
}
