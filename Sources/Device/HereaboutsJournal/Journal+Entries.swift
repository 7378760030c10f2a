import Foundation
import HereaboutsModel
import HereaboutsText

extension Journal {
    /// Where there is no count, steps are estimated at this length.
    private static let usualStepMeters = 0.75

    /// Whether steps are estimated from distance and time, since no source has counted any. Those before the first count always are.
    public var estimatesSteps: Bool { contents.steps.isEmpty }

    /// Every visit and leg in order, with no gap between them. It takes some milliseconds for each day.
    public func entries() -> [JournalEntry] {
        let reported = reportedVisits
        let anchors = (reported + contents.confirmed.filter { $0.mode == nil }.map(Self.entry)).flatMap { visit in
            [visit.start, visit.end].map { Fix(time: $0, coordinate: visit.path[0], accuracyMeters: 30) }
        }
        let track = Track(
            Self.merged(anchors + contents.fixes, by: \.time), activities: contents.activities,
            knownDepartures: Set(contents.reported.map(\.end)))
        guard let firstFix = track.fixes.first?.time, let lastFix = track.fixes.last?.time else { return [] }
        // Positions often start some way into a trip, and stop before its end.
        let first = contents.activities.reach(from: firstFix, towards: firstFix - 1800)
        let last = contents.activities.reach(
            from: lastFix, towards: max(min(lastFix + 1800, contents.activities.last?.start ?? lastFix), lastFix))
        var pinned = contents.confirmed.map(Self.entry)
        for index in pinned.indices where !pinned[index].isVisit {
            pinned[index].path = track.path(from: pinned[index].start, to: pinned[index].end)
        }
        var visits: [JournalEntry] = []
        for stay in Stays(track: track, activities: contents.activities).all(with: reported) {
            // What the person has confirmed is cut out of it.
            var rest = stay
            for index in pinned.indices where pinned[index].overlap(from: rest.start, to: rest.end) > 0 {
                var before = rest
                before.end = pinned[index].start
                if before.seconds >= Stays.leastSeconds { visits.append(before) }
                // One that was confirmed while it lasted goes on.
                if pinned[index].isVisit, pinned[index].path[0].distance(to: stay.path[0]) < 250 {
                    pinned[index].end = max(
                        pinned[index].end, min(stay.end, pinned.dropFirst(index + 1).first?.start ?? stay.end))
                }
                rest.start = pinned[index].end
            }
            if rest.seconds >= Stays.leastSeconds / 2 { visits.append(rest) }
        }
        let legs = Legs(track: track, activities: contents.activities)
        var (entries, time) = ([JournalEntry](), first)
        for entry in (pinned + visits).sorted(by: { $0.start < $1.start }) {
            entries += legs.between(time, entry.start) + [entry]
            time = entry.end
        }
        return Self.absorbingScraps(entries + legs.between(time, last)).map { entry in
            var entry = entry
            if entry.isVisit, !entry.isConfirmed {
                entry.name =
                    (contents.named + contents.confirmed).last {
                        $0.name != nil && $0.point?.distance(to: entry.path[0]) ?? .infinity < 100
                    }?.name
            }
            entry.steps =
                counted(from: entry.start, to: entry.end) + estimated(in: entry, from: entry.start, to: entry.end)
            return entry
        }
    }

    /// The days that have entries, oldest first, by the calendar of a zone.
    public func days(in zone: TimeZone, stepGoal: Int = 10_000) -> [JournalDay] {
        var byDay: [Int: [JournalEntry]] = [:]
        for entry in entries() {
            let first = WallClock(entry.start, in: zone).day
            for day in (first...max(WallClock(entry.end - 0.001, in: zone).day, first)).suffix(400) {
                byDay[day, default: []].append(entry)
            }
        }
        return byDay.sorted { $0.key < $1.key }.map { day, entries in
            let (start, end) = (
                WallClock(day: day, minute: 0).date(in: zone), WallClock(day: day + 1, minute: 0).date(in: zone)
            )
            let total = entries.reduce(counted(from: start, to: end)) {
                $0 + estimated(in: $1, from: max($1.start, start), to: min($1.end, end))
            }
            let meters = entries.compactMap { entry in
                entry.mode.map {
                    ($0, entry.distanceMeters * entry.overlap(from: start, to: end) / max(entry.seconds, 1))
                }
            }
            return JournalDay(
                start: start, entries: entries, steps: total,
                distanceMetersByMode: Dictionary(meters, uniquingKeysWith: +),
                progress: Double(total) / Double(max(stepGoal, 1)))
        }
    }

    /// An open visit lasts until the next, or until the last that was heard of the person.
    private var reportedVisits: [JournalEntry] {
        let heard = [contents.fixes.last?.time, contents.activities.last?.start, contents.steps.last?.end].compactMap {
            $0
        }.max()
        return zip(contents.reported, contents.reported.dropFirst().map(\.start) + [.distantFuture]).map { span, next in
            var visit = Self.entry(span)
            visit.isConfirmed = false
            guard span.end == .distantFuture else { return visit }
            let away = contents.fixes.first {
                $0.time > span.start && $0.coordinate.distance(to: visit.path[0]) > 300 + $0.accuracyMeters
            }?.time
            visit.end = max(min((away ?? .distantFuture) - 120, next - 120, heard ?? span.start), span.start)
            return visit
        }
    }

    private func estimated(in entry: JournalEntry, from start: Date, to limit: Date) -> Int {
        let end = min(limit, contents.steps.first?.start ?? limit)
        let seconds = { (gait: MotionActivity.Flags) in
            contents.activities.seconds(from: start, to: end) { $0.contains(gait) }
        }
        let byTime = Int(1.6 * seconds(.walking) + 2.7 * seconds(.running))
        guard let mode = entry.mode else { return byTime }
        let length = mode == .walking ? Self.usualStepMeters : mode == .running ? 1.4 * Self.usualStepMeters : .infinity
        let byDistance = entry.distanceMeters * entry.overlap(from: start, to: end) / max(entry.seconds, 1) / length
        return max(Int(byDistance), length.isFinite ? byTime : 0)
    }

    private func counted(from start: Date, to end: Date) -> Int {
        let sum = contents.steps[contents.steps.partitionPoint { $0.end > start }...].prefix { $0.start < end }.reduce(
            0.0
        ) { sum, total in
            sum + Double(total.count) * max(min(total.end, end).since(max(total.start, start)), 0)
                / max(total.end.since(total.start), 0.001)
        }
        return Int(exactly: sum.rounded()) ?? 0
    }

    /// A few metres at the very start or end are no trip.
    private static func absorbingScraps(_ all: [JournalEntry]) -> [JournalEntry] {
        var entries = all
        if entries.count > 1, entries[1].isVisit, !entries[0].isConfirmed, entries[0].distanceMeters < 30,
            entries[0].seconds < 60, !entries[0].isVisit
        {
            entries.removeFirst()
        }
        if entries.count > 1, entries[entries.count - 2].isVisit, let last = entries.last, !last.isConfirmed,
            !last.isVisit, last.distanceMeters < 30, last.seconds < 60
        {
            entries.removeLast()
        }
        return entries
    }

    private static func entry(_ span: Span) -> JournalEntry {
        JournalEntry(
            start: span.start, end: span.end, mode: span.mode, path: span.point.map { [$0] } ?? [], name: span.name,
            isConfirmed: true)
    }
}
