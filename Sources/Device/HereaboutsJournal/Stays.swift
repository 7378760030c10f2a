import Foundation
import HereaboutsModel
import HereaboutsText

/// Finds where someone stayed.
struct Stays {
    /// A shorter stop is part of its trip.
    static let leastSeconds = 480.0
    private static let radiusMeters = 100.0
    /// Two stays this close, with no time to go anywhere between them, are one.
    private static let sameSpotMeters = 250.0

    let track: Track
    let activities: [MotionActivity]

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
            // One fix that strays, with the next back inside, ends nothing.
            while let middle = sum.normalized,
                let next = (last + 1..<min(last + 3, fixes.count)).first(where: {
                    isStill(at: middle, from: fixes[last], to: fixes[$0], skipping: $0 > last + 1)
                })
            {
                (last, sum) = (next, sum + UnitVector(fixes[next].coordinate))
            }
            let (center, end) = ((sum.normalized?.coordinate) ?? fixes[first].coordinate, fixes[last].time)
            guard end.since(fixes[first].time) >= Self.leastSeconds / 2 else {
                first += max((last - first) / 4, 1)
                continue
            }
            stays.append(trimmed(JournalEntry(start: fixes[first].time, end: end, path: [center]), first...last))
            first = last + 1
        }
        return stays
    }

    private func isStill(at middle: UnitVector, from last: Fix, to next: Fix, skipping: Bool) -> Bool {
        let (meters, span) = (middle.distance(to: UnitVector(next.coordinate)), next.time.since(last.time))
        guard !skipping || span < Self.leastSeconds else { return false }
        // Indoors a position wanders, and the phone knows that it has not.
        return meters <= Self.radiusMeters + min(next.accuracyMeters, 100) / 2
            || meters <= Self.sameSpotMeters
                && seconds(from: last.time - 120, to: next.time) { $0 == .stationary } >= span + 119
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
        if let last = range.last(where: { isResting($0, -1) }) {
            stay.end = max(track.fixes[last].time, stay.end - 180)
        }
        stay.end = max(stay.start, stay.end)
        return stay
    }

    /// A walk across a station or a car park gets nowhere on the map, and is still part of the trip.
    private func withoutComingAndGoing(_ stay: JournalEntry) -> JournalEntry {
        let (arrived, left) = (
            activities.reach(from: stay.start, towards: stay.end), activities.reach(from: stay.end, towards: stay.start)
        )
        // Any longer and it is what the person came for, as in a shop.
        var trimmed = stay
        if arrived.since(stay.start) <= 720 { trimmed.start = arrived }
        if stay.end.since(left) <= 720 { trimmed.end = max(left, trimmed.start) }
        return trimmed
    }

    private func isOne(_ a: JournalEntry, _ b: JournalEntry) -> Bool {
        a.path[0].distance(to: b.path[0]) <= Self.sameSpotMeters && b.start.since(a.end) < 300
            && track.path(from: a.end, to: b.start).allSatisfy { $0.distance(to: a.path[0]) <= 2 * Self.sameSpotMeters }
    }

    /// A jam, or a train that waits: nobody got out.
    private func isHoldUp(_ stay: JournalEntry) -> Bool {
        stay.seconds < 1200 && seconds(from: stay.start, to: stay.end) { $0.contains(.automotive) } > 0.8 * stay.seconds
    }

    private func seconds(from start: Date, to end: Date, where holds: (MotionActivity.Flags) -> Bool) -> TimeInterval {
        activities.seconds(from: start, to: end, where: holds)
    }
}
