import Foundation

/// The fixes that can be believed, in order.
struct Track {
    private static let worstAccuracyMeters = 500.0

    private(set) var fixes: [Fix] = []

    init(_ all: [Fix]) {
        let usable = all.filter { $0.accuracyMeters <= Self.worstAccuracyMeters }
        var index = 0
        while index < usable.count {
            let wild =
                fixes.last.flatMap { Self.wildRun(in: usable[index...], after: $0) }
                ?? (index == 0 && Self.startsWild(usable) ? 1 : 0)
            if wild == 0 { fixes.append(usable[index]) }
            index += max(wild, 1)
        }
    }

    /// On the line between two fixes.
    func position(at time: Date) -> Coordinate {
        let next = min(max(fixes.partitionPoint { $0.time > time }, 1), fixes.count - 1)
        guard next > 0 else { return fixes[0].coordinate }
        let (a, b) = (fixes[next - 1], fixes[next])
        let share = min(max(time.since(a.time) / b.time.since(a.time), 0), 1)
        return a.coordinate.moved(
            meters: a.coordinate.distance(to: b.coordinate) * share, bearing: a.coordinate.bearing(to: b.coordinate))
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

    /// Up to three fixes that leap away and back, faster than anyone could have.
    private static func wildRun(in rest: ArraySlice<Fix>, after last: Fix) -> Int? {
        guard let first = rest.first, case let leap = first.leastDistance(to: last), leap > 100 else { return nil }
        for (count, back) in zip(1..., rest.dropFirst().prefix(3))
        where back.coordinate.distance(to: last.coordinate) < 0.3 * leap {
            if 2 * leap > 12 * back.time.since(last.time)
                || count == 1 && back.time.since(last.time) < 600 && 2 * leap > 3 * back.time.since(last.time)
            {
                return count
            }
        }
        return nil
    }

    private static func startsWild(_ fixes: [Fix]) -> Bool {
        fixes.count > 2 && fixes[0].leastDistance(to: fixes[1]) > 300 * fixes[1].time.since(fixes[0].time)
    }
}
