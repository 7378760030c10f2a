import Foundation
import HereaboutsModel
import HereaboutsText

/// Follows a run with no button pressed, and reports its phases, pace, splits and totals.
///
/// A *split* is each whole kilometre of the run, or whichever distance `splitMeters` gives. The workout is fed two
/// things: each change of *activity* (walking, running and so on), and a pedometer's running totals.
///
/// ```swift
/// for try await event in Workout(targetPace: 0.33).events(from: motion) {
///     if case .phase(.run) = event.kind { play(fastSongs) }
/// }
/// ```
public struct Workout: Sendable {
    /// A time of unbroken running.
    private struct RunningSpell {
        let start: Date
        /// The distant future, while the spell lasts.
        var end = Date.distantFuture
    }

    /// The distance that the pedometer had reached at a time.
    private struct DistanceReading {
        let time: Date
        let meters: Double
    }

    /// Metres in a mile, for `splitMeters`.
    public static let mile = 1609.344

    private static let kilometer = 1000.0
    /// How many finished spells are remembered. Steps arrive late, and may belong to a spell that has ended.
    private static let keptSpells = 10
    /// The pace is taken over this much time.
    private static let paceWindowSeconds = 20.0
    /// No pace is reported from less running than this.
    private static let leastPaceSeconds = 5.0
    /// The most splits that one reading can add, so that an absurd distance cannot hang the workout.
    private static let mostSplitsPerReading = 100.0
    /// The usual time between two readings while the person moves.
    private static let usualReadingSeconds = 2.5

    /// The pace to aim for, in seconds a metre. Nil if there is none.
    private let targetPace: Double?
    private let splitMeters: Double
    /// Works out the phase from the activities. The usual order is warm-up, run, cool-down and finish.
    private var phases = WorkoutPhases()
    /// What the person is doing. Nil before the first activity.
    private var activity: MotionActivity?
    /// The recent spells of running, oldest first.
    private var spells: [RunningSpell] = []
    /// The readings of the last `paceWindowSeconds`, oldest first.
    private var readings: [DistanceReading] = []
    /// The running in this workout so far. Nil until there is some.
    private var summary: Summary?

    /// Creates a workout that has not begun.
    ///
    /// - Parameters:
    ///   - targetPace: In seconds a metre. Five and a half minutes a kilometre is 0.33.
    ///   - splitMeters: A kilometre, or ``mile``. Less than a metre is taken as a kilometre.
    public init(targetPace: Double? = nil, splitMeters: Double = 1000) {
        self.targetPace = targetPace
        self.splitMeters = splitMeters >= 1 ? splitMeters : Self.kilometer
    }

    /// Takes a change of activity, and returns the events that happened up to the start of the new activity.
    package mutating func update(_ next: MotionActivity) -> [Event] {
        let events = advance(to: next.start)
        // An activity with no flags means that the source cannot tell what the person is doing, so the last activity is
        // taken to go on. It also goes on if the new one has the same `name`, such as "running", as when only the
        // source's confidence has changed.
        guard !next.flags.isEmpty, next.name != activity?.name else { return events }

        if let activity, Gait(of: activity) == .running {
            // A spell was appended when this running began, so the last spell is the open one.
            spells[spells.count - 1].end = next.start
        }
        if Gait(of: next) == .running {
            spells = spells.suffix(Self.keptSpells) + [RunningSpell(start: next.start)]
        }
        activity = next
        return events
    }

    /// Takes the pedometer's next running total, and returns the events that happened up to the total's end time. All
    /// the totals must count from the same start.
    ///
    /// A total that has no distance, or is no newer than the last, is ignored.
    package mutating func update(_ total: Steps) -> [Event] {
        let lastReadingTime = readings.last?.time ?? .distantPast
        guard let meters = total.distanceMeters, meters.isFinite, total.end > lastReadingTime else { return [] }
        let reading = DistanceReading(time: total.end, meters: meters)

        var events = advance(to: reading.time)
        if let previous = readings.last, let spell = lastSpell(between: previous, and: reading) {
            events += addRunning(from: previous, to: reading, during: spell)
            if let pace = paceEvent(at: reading, during: spell) { events.append(pace) }
        }
        readings = readings.filter { reading.time.since($0.time) < Self.paceWindowSeconds }
        readings.append(reading)
        return events
    }

    /// Lets time pass, and returns the events up to then. Someone who stands still gives no update, so call this now
    /// and then.
    package mutating func advance(to time: Date) -> [Event] {
        guard let activity else { return [] }
        var events: [Event] = []
        for transition in phases.advance(to: time, during: activity) {
            events.append(Event(time: transition.time, kind: .phase(transition.next)))
            // A workout that finishes straight from its warm-up had no run, and so gets no summary.
            if transition.next == .finish, transition.previous != .warmUp, let summary {
                events.append(Event(time: transition.time, kind: .summary(summary)))
            }
            // The next run's totals start from nothing. Any running before a warm-up was too brief to begin a run.
            if transition.next == .finish || transition.next == .warmUp { summary = nil }
        }
        return events
    }

    /// The latest spell of running that overlaps the time between two readings.
    private func lastSpell(between previous: DistanceReading, and reading: DistanceReading) -> RunningSpell? {
        spells.last { $0.start < reading.time && $0.end > previous.time }
    }

    /// Adds the running between two readings to the summary, and returns an event for each split that it completes.
    private mutating func addRunning(
        from previous: DistanceReading, to reading: DistanceReading, during spell: RunningSpell
    ) -> [Event] {
        let runningSeconds = min(spell.end, reading.time).since(max(spell.start, previous.time))
        let gainedMeters = max(reading.meters - previous.meters, 0)
        let meters = min(gainedMeters, Self.mostSplitsPerReading * splitMeters)

        // The spell may cover only part of the time between the readings, and only that share of the distance was run.
        // But no readings come while the person stands still, so a long interval was mostly spent standing. The
        // distance is therefore spread over just the running time, or over one usual interval if the running was
        // briefer. After a minute's wait and 1 second of running, the share is 1 / 2.5 and not 1 / 61.
        let intervalSeconds = reading.time.since(previous.time)
        let movingSeconds = min(intervalSeconds, max(runningSeconds, Self.usualReadingSeconds))
        let runningShare = min(runningSeconds / movingSeconds, 1)

        var updated = summary ?? Summary(start: spell.start)
        let firstNewSplit = updated.splits.count
        updated.addRunning(seconds: runningSeconds, meters: meters * runningShare, splitMeters: splitMeters)
        summary = updated
        return (firstNewSplit..<updated.splits.count).map { index in
            Event(time: reading.time, kind: .split(number: index + 1, seconds: updated.splits[index]))
        }
    }

    /// The recent pace. Nil unless the phase is `run`, and also when the spell has gone on too briefly to tell.
    private func paceEvent(at reading: DistanceReading, during spell: RunningSpell) -> Event? {
        // The pace is measured from the oldest reading that is still kept and was taken since this spell began.
        guard phases.current == .run, let first = readings.first(where: { $0.time >= spell.start }) else { return nil }
        let seconds = reading.time.since(first.time)
        guard seconds >= Self.leastPaceSeconds, reading.meters > first.meters else { return nil }
        let pace = seconds / (reading.meters - first.meters)
        let standing = targetPace.map { Standing(pace: pace, target: $0) }
        return Event(time: reading.time, kind: .pace(pace, standing))
    }
}
