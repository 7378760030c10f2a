import Foundation
import HereaboutsModel
import HereaboutsText

/// The fixes that can be believed, in order.
struct Track {
    private static let worstAccuracyMeters = 500.0
    /// Metres a second. No airliner goes faster.
    private static let fastestSpeed = 350.0
    /// A shorter hop between two quick fixes is jitter.
    private static let leastImpossibleMeters = 2000.0
    /// After longer than this, the fixes between two leaps are as likely to be the true ones.
    private static let longestImpossibleSeconds = 86_400.0
    /// An end is taken for false only if there are this many fixes for each of its own.
    private static let fixesPerImpossibleEnd = 5
    private static let stayMeters = 100.0
    private static let longestStraySeconds = 3 * 3600.0

    private(set) var fixes: [Fix] = []

    /// The times of those that were added to end a rest.
    private var departures: Set<Date> = []

    /// - Parameter knownDepartures: Fixes after which the person is known to have left.
    init(_ all: [Fix], activities: [MotionActivity], knownDepartures: Set<Date>) {
        var believable = all.filter { $0.accuracyMeters <= Self.worstAccuracyMeters }
        if NullIsland.isFalse(among: believable.lazy.map(\.coordinate)) {
            believable.removeAll { NullIsland.contains($0.coordinate) }
        }
        var usable = Self.withoutImpossibleEnds(Self.withoutImpossibleTrips(Self.withoutRoughFixesInStays(believable)))
        usable.removeFirst(Self.wildEnd(of: Array(usable.prefix(5))))
        usable.removeLast(Self.wildEnd(of: usable.suffix(5).reversed()))
        var index = 0
        while index < usable.count {
            let isLone = Self.isLoneStray(usable[index...], after: fixes.suffix(2), activities)
            let wild = isLone ? 1 : fixes.last.flatMap { Self.wildRun(in: usable[index...], after: $0) } ?? 0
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

    /// Drops a run of any length that is reached, and left again, faster than anyone travels. A Wi-Fi router that has moved
    /// house puts a phone at its old address for hours.
    private static func withoutImpossibleTrips(_ fixes: [Fix]) -> [Fix] {
        let leaps = impossibleLeaps(in: fixes)
        var kept: [Fix] = []
        var next = 0
        for (out, back) in zip(leaps, leaps.dropFirst()) where out > next {
            let leap = fixes[out].coordinate.distance(to: fixes[out - 1].coordinate)
            let isReturn = fixes[back].coordinate.distance(to: fixes[out - 1].coordinate) < 0.3 * leap
            guard isReturn, fixes[back].time.since(fixes[out].time) <= longestImpossibleSeconds else { continue }
            kept += fixes[next..<out]
            next = back
        }
        return kept + fixes[next...]
    }

    /// Drops such a run at the start or the end, where there is no return to give it away, if it is short beside the rest.
    private static func withoutImpossibleEnds(_ fixes: [Fix]) -> [Fix] {
        let leaps = impossibleLeaps(in: fixes)
        guard let first = leaps.first, let last = leaps.last else { return fixes }
        let isShort = { (run: Range<Int>) in
            let seconds = fixes[run.upperBound - 1].time.since(fixes[run.lowerBound].time)
            return run.count * fixesPerImpossibleEnd <= fixes.count && seconds <= longestImpossibleSeconds
        }
        let start = isShort(0..<first) ? first : 0
        let end = isShort(last..<fixes.count) ? last : fixes.count
        return Array(fixes[start..<end])
    }

    /// The indices of the fixes that nobody could have reached from the one before.
    private static func impossibleLeaps(in fixes: [Fix]) -> [Int] {
        fixes.indices.dropFirst().filter { index in
            let meters = fixes[index].leastDistance(to: fixes[index - 1])
            return meters > max(leastImpossibleMeters, fastestSpeed * fixes[index].time.since(fixes[index - 1].time))
        }
    }

    /// Drops rough fixes that follow a good one and are within twice their stated error of it, unless the next good one is elsewhere.
    private static func withoutRoughFixesInStays(_ fixes: [Fix]) -> [Fix] {
        let good = fixes.indices.filter { fixes[$0].accuracyMeters <= stayMeters }
        var dropped: Set<Int> = []
        for (before, after) in zip(good, good.dropFirst() + [fixes.count]) where after > before + 1 {
            let spot = fixes[before].coordinate
            let between = before + 1..<after
            let fits = between.allSatisfy { fixes[$0].coordinate.distance(to: spot) <= 2 * fixes[$0].accuracyMeters }
            let isBack = after == fixes.count || fixes[after].coordinate.distance(to: spot) <= stayMeters
            if fits, isBack { dropped.formUnion(between) }
        }
        return dropped.isEmpty ? fixes : fixes.indices.filter { !dropped.contains($0) }.map { fixes[$0] }
    }

    /// One fix far from a stay that goes on before and after it, with no sign of movement. At night fixes are too far apart
    /// for its speed to give it away.
    private static func isLoneStray(
        _ rest: ArraySlice<Fix>, after earlier: ArraySlice<Fix>, _ activities: [MotionActivity]
    ) -> Bool {
        guard earlier.count == 2, rest.count >= 3, let last = earlier.last, let stray = rest.first,
            stray.leastDistance(to: last) > stayMeters
        else { return false }
        let later = rest.dropFirst().prefix(2)
        guard (earlier + later).allSatisfy({ $0.leastDistance(to: last) <= stayMeters }), let back = later.first else {
            return false
        }
        // The fixes on either side show how often the phone records. A longer silence may have been a real outing.
        let usualGap = max(
            last.time.since(earlier[earlier.startIndex].time), later[later.endIndex - 1].time.since(back.time))
        let movingSeconds = activities.seconds(from: last.time, to: back.time) {
            !$0.isDisjoint(with: [.walking, .running, .cycling, .automotive])
        }
        return back.time.since(last.time) <= min(3 * usualGap, longestStraySeconds) && movingSeconds < 60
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
