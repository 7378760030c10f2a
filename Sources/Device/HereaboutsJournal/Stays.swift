import Foundation

/// Finds where someone stayed.
struct Stays {
    /// A shorter stop is part of its trip.
    static let leastSeconds = 480.0
    private static let radiusMeters = 100.0
    /// Two stays this close, with no time to go anywhere between them, are one.
    private static let sameSpotMeters = 250.0

    let track: Track
    let activities: [Activity]

    /// - Parameter reported: The system's own visits.
    func all(with reported: [JournalEntry]) -> [JournalEntry] {
        var merged: [JournalEntry] = []
        for stay in (found + reported).sorted(by: { $0.start < $1.start }) {
            guard let last = merged.last, stay.start < last.end || isOne(last, stay) else {
                merged.append(stay)
                continue
            }
            if stay.seconds > last.seconds { merged[merged.count - 1].path = stay.path }
            merged[merged.count - 1].end = max(last.end, stay.end)
        }
        return merged.map(withoutComingAndGoing).filter { $0.seconds >= Self.leastSeconds && !isHoldUp($0) }
    }

    private var found: [JournalEntry] {
        let fixes = track.fixes
        var (stays, first) = ([JournalEntry](), 0)
        while first < fixes.count {
            var (last, sum) = (first, UnitVector(fixes[first].coordinate))
            while last + 1 < fixes.count, case let next = fixes[last + 1], let middle = sum.normalized,
                middle.distance(to: UnitVector(next.coordinate)) <= Self.radiusMeters + min(next.accuracyMeters, 100)
                    / 2
            {
                (last, sum) = (last + 1, sum + UnitVector(next.coordinate))
            }
            let (center, end) = ((sum.normalized?.coordinate) ?? fixes[first].coordinate, departure(after: last))
            guard end.since(fixes[first].time) >= Self.leastSeconds / 2 else {
                first += max((last - first) / 4, 1)
                continue
            }
            stays.append(trimmed(JournalEntry(start: fixes[first].time, end: end, path: [center]), first...last))
            first = last + 1
        }
        return stays
    }

    /// A phone at rest records nothing, and wakes some way into the next trip. So a long silence is spent where it began.
    private func departure(after index: Int) -> Date {
        let fix = track.fixes[index]
        guard index + 1 < track.fixes.count, case let next = track.fixes[index + 1],
            next.time.since(fix.time) >= Self.leastSeconds
        else { return fix.time }
        let meters = fix.coordinate.distance(to: next.coordinate)
        let moving = seconds(from: fix.time, to: next.time) { !$0.isDisjoint(with: [.automotive, .cycling]) }
        // In a tunnel or a plane the silence is the trip.
        let travel = max(min(meters / 1.3, 400 + meters / 12), meters > 1000 ? moving : 0)
        return travel > 0.6 * next.time.since(fix.time) ? fix.time : next.time - travel
    }

    /// The way in and the way out are inside the circle too, and belong to the trips.
    private func trimmed(_ stay: JournalEntry, _ range: ClosedRange<Int>) -> JournalEntry {
        let isResting = { (index: Int, step: Double) in
            let fix = track.fixes[index]
            return fix.coordinate.distance(to: track.position(at: fix.time + 40 * step)) < 25
        }
        var stay = stay
        guard let first = range.first(where: { isResting($0, 1) }) else { return stay }
        stay.start = min(track.fixes[first].time, stay.start + 180)
        if stay.end == track.fixes[range.upperBound].time, let last = range.last(where: { isResting($0, -1) }) {
            stay.end = max(track.fixes[last].time, stay.end - 180)
        }
        stay.end = max(stay.start, stay.end)
        return stay
    }

    /// A walk across a station or a car park gets nowhere on the map, and is still part of the trip.
    private func withoutComingAndGoing(_ stay: JournalEntry) -> JournalEntry {
        var stay = stay
        stay.start = activities.reach(from: stay.start, towards: min(stay.start + 600, stay.end))
        stay.end = activities.reach(from: stay.end, towards: max(stay.end - 600, stay.start))
        return stay
    }

    private func isOne(_ a: JournalEntry, _ b: JournalEntry) -> Bool {
        a.path[0].distance(to: b.path[0]) <= Self.sameSpotMeters && b.start.since(a.end) < 300
            && track.path(from: a.end, to: b.start).allSatisfy { $0.distance(to: a.path[0]) <= 2 * Self.sameSpotMeters }
    }

    /// A jam, or a train that waits: nobody got out.
    private func isHoldUp(_ stay: JournalEntry) -> Bool {
        stay.seconds < 1200 && seconds(from: stay.start, to: stay.end) { $0.contains(.automotive) } > 0.8 * stay.seconds
    }

    private func seconds(from start: Date, to end: Date, where holds: (Activity.Flags) -> Bool) -> TimeInterval {
        activities.seconds(from: start, to: end, where: holds)
    }
}
