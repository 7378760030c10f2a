import Foundation
import HereaboutsModel
import HereaboutsText

/// Follows a run with no button pressed.
///
/// ```swift
/// for try await event in Workout(targetPace: 0.33).events(from: motion) {
///     if case .phase(.run) = event.kind { play(fastSongs) }
/// }
/// ```
public struct Workout: Sendable {
    /// A part of a workout.
    public enum Phase: String, Sendable {
        /// Twenty seconds of walking, which may lead to a run.
        case warmUp = "warm_up"
        /// Five seconds of running.
        case run
        /// Walking, half a minute after running. Running again goes back to the run.
        case coolDown = "cool_down"
        /// A minute and a half off one's feet, or five minutes of cooling down.
        case finish
    }

    /// Something that happened.
    public struct Event: Hashable, Sendable {
        /// What happened.
        public enum Kind: Hashable, Sendable {
            /// A phase began.
            case phase(Phase)
            /// The pace over the last 20 seconds of a run, in seconds a metre, and how it stands against any target.
            case pace(Double, Standing?)
            /// Another mile or kilometre has been run, in this many seconds.
            case split(number: Int, seconds: TimeInterval)
            /// It follows the finish, if there was a run.
            case summary(Summary)
        }

        /// When.
        public let time: Date
        /// What.
        public let kind: Kind

        package func moved(to time: Date) -> Event { Event(time: time, kind: kind) }
    }

    /// How a pace stands against the target.
    public enum Standing: String, Sendable {
        /// Faster.
        case ahead
        /// Within 5%.
        case onPace = "on_pace"
        /// Slower.
        case behind
    }

    /// The running in one workout, without its walks and stops.
    public struct Summary: Hashable, Sendable {
        /// When the running began.
        public let start: Date
        /// How long was spent running.
        public internal(set) var seconds = 0.0
        /// How far was run.
        public internal(set) var distanceMeters = 0.0
        /// The seconds that each whole mile or kilometre took.
        public internal(set) var splits: [TimeInterval] = []

        /// Seconds a metre.
        public var pace: Double { seconds / max(distanceMeters, 1) }

        package func moved(to start: Date) -> Summary {
            Summary(start: start, seconds: seconds, distanceMeters: distanceMeters, splits: splits)
        }

        /// Sets it against the runs of the seven days before it, or gives nil if there were none.
        public func compared(with others: [Summary]) -> Comparison? {
            let week = others.filter { (1...History.keptSeconds).contains(start.since($0.start)) }
            let (meters, seconds) = (week.reduce(0) { $0 + $1.distanceMeters }, week.reduce(0) { $0 + $1.seconds })
            guard meters > 0, seconds > 0 else { return nil }
            return Comparison(
                runs: week.count, distanceRatio: distanceMeters * Double(week.count) / meters,
                paceRatio: pace * meters / seconds)
        }
    }

    /// A run against those of the week before it.
    public struct Comparison: Hashable, Sendable {
        /// How many there were.
        public let runs: Int
        /// Its distance as a multiple of their mean.
        public let distanceRatio: Double
        /// Its pace as a multiple of their mean, so below 1 is faster.
        public let paceRatio: Double
    }

    /// Metres in a mile, for `splitMeters`.
    public static let mile = 1609.344

    /// Nil until one begins, and after it finishes.
    package private(set) var phase: Phase?
    private let targetPace: Double?
    private let splitMeters: Double
    private var activity: MotionActivity?
    private var lastOnFoot = Date.distantPast
    private var lastRunning = Date.distantPast
    /// When each recent spell of running began and ended.
    private var spells: [(start: Date, end: Date)] = []
    private var recent: [(time: Date, meters: Double)] = []
    private var summary: Summary?

    /// Creates a workout that has not begun.
    ///
    /// - Parameters:
    ///   - targetPace: In seconds a metre. Five and a half minutes a kilometre is 0.33.
    ///   - splitMeters: A kilometre, or ``mile``.
    public init(targetPace: Double? = nil, splitMeters: Double = 1000) {
        (self.targetPace, self.splitMeters) = (targetPace, splitMeters >= 1 ? splitMeters : 1000)
    }

    /// Takes a change of activity.
    package mutating func update(_ new: MotionActivity) -> [Event] {
        let events = advance(to: new.start)
        // A moment of doubt ends nothing, and a change of confidence is no change.
        guard !new.flags.isEmpty, new.name != activity?.name else { return events }
        if activity?.name == "running" { spells[spells.count - 1].end = new.start }
        if new.name == "running" { spells = spells.suffix(10) + [(new.start, .distantFuture)] }
        activity = new
        return events
    }

    /// Takes a total from one stream of steps.
    package mutating func update(_ total: Steps) -> [Event] {
        guard let meters = total.distanceMeters, meters.isFinite, total.end > recent.last?.time ?? .distantPast else {
            return []
        }
        var events = advance(to: total.end)
        defer { recent = recent.filter { total.end.since($0.time) < 20 } + [(total.end, meters)] }
        guard let last = recent.last, let spell = spells.last(where: { $0.start < total.end && $0.end > last.time })
        else { return events }
        let (seconds, gone) = (
            min(spell.end, total.end).since(max(spell.start, last.time)),
            min(max(meters - last.meters, 0), 100 * splitMeters)
        )
        var sum = summary ?? Summary(start: spell.start)
        let (before, run) = (sum, gone * min(seconds / min(total.end.since(last.time), max(seconds, 2.5)), 1))
        (sum.seconds, sum.distanceMeters) = (sum.seconds + seconds, sum.distanceMeters + run)
        while case let mark = Double(sum.splits.count + 1) * splitMeters, mark <= sum.distanceMeters {
            sum.splits.append(before.seconds + seconds * (mark - before.distanceMeters) / run - sum.splits.reduce(0, +))
            events.append(
                Event(
                    time: total.end, kind: .split(number: sum.splits.count, seconds: sum.splits[sum.splits.count - 1])))
        }
        summary = sum
        guard phase == .run, let first = recent.first(where: { $0.time >= spell.start }),
            total.end.since(first.time) >= 5, meters > first.meters
        else { return events }
        let pace = total.end.since(first.time) / (meters - first.meters)
        return events + [
            Event(
                time: total.end,
                kind: .pace(pace, targetPace.map { pace < 0.95 * $0 ? .ahead : pace > 1.05 * $0 ? .behind : .onPace }))
        ]
    }

    /// Lets time pass. Someone who stands still gives no update, so call this now and then.
    package mutating func advance(to time: Date) -> [Event] {
        guard let activity else { return [] }
        var events: [Event] = []
        func enter(_ next: Phase, at moment: Date) {
            guard moment <= time, next != phase else { return }
            events.append(Event(time: moment, kind: .phase(next)))
            if next == .finish, let summary, phase != .warmUp {
                events.append(Event(time: moment, kind: .summary(summary)))
            }
            if next == .finish || next == .warmUp { summary = nil }
            phase = next == .finish ? nil : next
        }
        switch activity.name {
        case "running":
            enter(.run, at: activity.start + 5)
            (lastOnFoot, lastRunning) = (max(time, lastOnFoot), max(time, lastRunning))
        case "walking":
            if phase == nil, activity.start.since(lastRunning) > 300 { enter(.warmUp, at: activity.start + 20) }
            if phase == .run { enter(.coolDown, at: max(lastRunning + 30, activity.start + 10)) }
            if phase == .coolDown { enter(.finish, at: max(lastRunning + 330, activity.start)) }
            lastOnFoot = max(time, lastOnFoot)
        default: if phase != nil { enter(.finish, at: min(lastOnFoot, activity.start) + 90) }
        }
        return events
    }
}
