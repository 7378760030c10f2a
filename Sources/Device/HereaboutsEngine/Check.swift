import Foundation
import HereaboutsModel

/// One spell of being awake to find out where the reader is and how they are travelling.
///
/// A check ends as soon as there is nothing to wait for, since every second awake costs half a second of GPS.
struct Check: Equatable, Sendable, Codable {
    /// iOS grants about 25 seconds.
    static let longestSeconds = 25.0
    /// About how long the receiver takes.
    static let fixSeconds = 3.0
    /// How long a fix waits for Core Motion's history before it is judged without.
    static let recallSeconds = 2.0
    /// Bounds the cost of a receiver that fails at once, or keeps returning a cached fix.
    static let mostFailures = 3

    var deadline: Date
    var isAwaitingFix = false
    var isAwaitingActivities = false
    /// A fix that came before the history did.
    var parkedFix: Fix?
    /// The best untrusted position, to plan from if nothing better comes.
    var roughFix: Fix?
    var failures = 0
    var hasJudged = false
    /// When to take another fix.
    var nextFix: Date?
    /// The reader may be about to get out of a vehicle, so the first steps are worth a fix.
    var isListeningForSteps = false
    /// Place regions whose entry is waiting to be confirmed.
    var entered: [Region] = []

    init(at now: Date) {
        deadline = now + Self.longestSeconds
    }

    func hasTimeForFix(at time: Date) -> Bool { time + Self.fixSeconds <= deadline }
}

/// What is worth staying awake for after a fix.
enum FollowUp: Equatable {
    case nothing
    case fix(inSeconds: TimeInterval)
    case steps

    /// - Parameter nearestEdge: Metres to the nearest place that could alert.
    init(
        after judgement: Judge.Judgement, _ situation: Planner.Situation, nearestEdge: Double, isStepping: Bool,
        secondsLeft: TimeInterval
    ) {
        let speed = situation.fix.speed ?? 0
        let isHeldByTravel = judgement.holds.contains(where: \.isAboutTravel)
        let lastChance = secondsLeft - Check.fixSeconds
        self = .nothing
        if judgement.holds.contains(.tooManyAtOnce) {
            self = .fix(inSeconds: 2)
        } else if isHeldByTravel, isStepping, speed < tune("doubtSpeed", 6) {
            // Steps with speed are a scooter, or a bad fix of a walker. A second look tells which.
            self = .fix(inSeconds: tune("doubtWait", 4))
        } else if isHeldByTravel, judgement.travel == .unsure, situation.idleChecks < 2 {
            self = .fix(inSeconds: 12)
        } else if isHeldByTravel, speed < tune("lingerSpeed", 2.5), Double(situation.idleChecks) < tune("lingerIdle", 1) {
            self = .steps
        } else if judgement.holds.contains(.dwelling), situation.idleChecks == 0 {
            self = .fix(inSeconds: lastChance)
        } else if judgement.travel == .onFoot, nearestEdge > 0, situation.idleChecks == 0 {
            let seconds = (nearestEdge - tune("approachMargin", 20)) / 1.2
            if seconds <= lastChance * tune("approach", 1) { self = .fix(inSeconds: min(max(seconds, tune("approachMin", 8)), lastChance)) }
        }
    }
}
