import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// Works out how the reader is travelling, from Core Motion, speed and the ground covered between fixes.
///
/// No one source is enough. Core Motion calls most of a tram ride nothing at all and half of an e-bike ride walking,
/// and speed cannot tell a red light from a bench. So the estimator remembers the last sign of a *ride* from any
/// source, and takes the ride to last until something shows that it is over.
struct TravelEstimator: Equatable, Sendable, Codable {
    private struct Ride: Equatable, Sendable, Codable {
        var time: Date
        var isCycle: Bool
        /// The reader has plainly walked since.
        var isOver = false
    }

    /// An unbroken run of fixes at walking pace or less.
    private struct Calm: Equatable, Sendable, Codable {
        var first: Fix
        /// The fix since which the reader has not left the spot.
        var anchor: Fix
    }

    // Metres a second, allowing for a fix's noise.
    private static let stillSpeed = 0.9
    private static let walkingSpeed = 2.5
    /// A walk that Core Motion vouches for may be faster, though past `briskSpeed` it needs a second fix.
    private static let steppingSpeed = 3.2
    private static let briskSpeed = 2.8
    private static let runningSpeed = 6.5
    private static let cyclingSpeed = 12.0
    /// With no motion and no recent ride, this long at walking pace is walking.
    static let calmSeconds = 12.0
    /// About how long Core Motion takes to notice that walking has begun or ended.
    private static let recentSeconds = 8.0
    private static let settlingSeconds = 60.0
    /// After a ride, only plain walking permits an alert for this long.
    private static let afterRideSeconds = 120.0
    /// Standing in one spot for this long, with no sign of a vehicle, is no red light.
    private static let parkedSeconds = 300.0
    /// History lags by minutes, so this much of it is read again.
    private static let overlapSeconds = 300.0

    private var log = ActivityLog()
    private var ride: Ride?
    private var lastStep: Date?
    /// When the reader last covered ground that steps do not explain, too slowly to prove a ride.
    private var lastDrift: Date?
    private var calm: Calm?

    /// How far back to ask for history.
    static func recallStart(after previous: Fix?, at now: Date) -> Date {
        max((previous?.time ?? now) - overlapSeconds, now - 3 * 3600)
    }

    mutating func note(_ activities: [MotionActivity], at now: Date) {
        log.add(activities, at: now)
    }

    /// Without this, the last reading before motion was denied would hold for ever.
    mutating func forgetActivities() {
        log = ActivityLog()
    }

    func isStepping(at now: Date) -> Bool { log.spans(until: now).last?.kind.isOnFoot ?? false }

    mutating func assess(_ fix: Fix, after previous: Fix?, at now: Date) -> Travel {
        let spans = log.spans(until: now)
        defer { log.forget(before: fix.time - Self.overlapSeconds) }
        // A few steps that are already over may be a jolt, or a move to the door of a bus.
        let steps = spans.last { $0.kind.isOnFoot && ($0.end == now || $0.seconds >= 5) }
        let recentSteps = steps.flatMap { now.since($0.end) <= Self.recentSeconds ? $0.kind : nil }
        let earlierSpeed = previous.flatMap { fix.time.since($0.time) <= 20 ? $0.speed : nil }
        if let steps { lastStep = max(lastStep ?? steps.end, steps.end) }

        for span in spans where span.kind == .driving || span.kind == .pedalling {
            noteRide(at: span.end, isCycle: span.kind == .pedalling)
        }
        if let previous { explainGround(from: previous, to: fix, spans, now) }
        // Among fixes a second apart, noise alone would often pass the limit, so each is averaged with the last.
        let isContinuous = previous.map { fix.time.since($0.time) <= 2 } ?? false
        if let speed = fix.speed.map({ isContinuous ? max(($0 + (earlierSpeed ?? $0)) / 2, $0 - 1) : $0 }),
            Self.isTooFast(speed, after: earlierSpeed, for: recentSteps)
        {
            noteRide(at: now, isCycle: speed < Self.cyclingSpeed && Self.wasPedalling(spans, at: now))
        }
        if let ride, let steps, steps.end.since(ride.time) >= Self.recentSeconds, steps.isPlainWalking {
            self.ride?.isOver = true
        }
        updateCalm(with: fix, after: previous)

        let (current, speed) = (spans.last?.kind ?? .unknown, fix.speed ?? 0)
        let sinceRide = ride.map { now.since($0.time) } ?? .infinity
        if let ride, !ride.isOver {
            return judgeBySpeed(fix, after: previous, current: current, sinceRide: sinceRide)
                ?? (ride.isCycle ? .cycling : .inVehicle)
        }
        if current.isOnFoot {
            return current == .stepping && speed > Self.briskSpeed && earlierSpeed == nil ? .unsure : .onFoot
        }
        guard sinceRide >= Self.afterRideSeconds else { return .unsure }
        if recentSteps != nil, speed <= 1.6 { return .onFoot }
        if speed <= Self.stillSpeed, seemsStill(fix, spans.last, isFirst: previous == nil) { return .still }
        return judgeBySpeed(fix, after: previous, current: current, sinceRide: sinceRide) ?? .unsure
    }

    /// Noise seldom makes two fixes in a row brisk, so a pair is held to a lower limit than one.
    private static func isTooFast(_ speed: Double, after earlier: Double?, for steps: ActivityLog.Kind?) -> Bool {
        let limit = steps == nil ? walkingSpeed : steps == .running ? runningSpeed : steppingSpeed
        return speed > limit || min(speed, earlier ?? 0) > 0.8 * limit && steps != nil
    }

    /// Someone who has just stopped walking may have boarded a bus that has yet to leave, so stillness must last.
    private func seemsStill(_ fix: Fix, _ span: ActivityLog.Span?, isFirst: Bool) -> Bool {
        guard let span, span.kind != .unknown, lastDrift.map({ $0 < lastStep ?? .distantPast }) ?? true else {
            return false
        }
        let hasStayed = calm.map { fix.time.since($0.anchor.time) >= Self.settlingSeconds } ?? false
        guard span.kind == .resting else { return hasStayed && lastStep != nil }
        return hasStayed || calm != nil && span.seconds >= Self.settlingSeconds || isFirst
    }

    /// For when Core Motion does not vouch for walking: it is denied or unknown, or the reader uses a wheelchair.
    private func judgeBySpeed(_ fix: Fix, after previous: Fix?, current: ActivityLog.Kind, sinceRide: TimeInterval)
        -> Travel?
    {
        guard let calm, sinceRide >= Self.afterRideSeconds else { return nil }
        let (seconds, meters) = (fix.time.since(calm.first.time), fix.coordinate.distance(to: calm.first.coordinate))
        // If Core Motion has heard this reader's steps today and hears none now, slow progress is a tram in traffic.
        let wouldHearSteps = current != .unknown && lastStep.map { fix.time.since($0) < 3 * 3600 } ?? false
        let needed = sinceRide < 600 || current != .unknown ? Self.afterRideSeconds : Self.calmSeconds
        if current != .resting, !wouldHearSteps, seconds >= needed, fix.speed ?? 0 >= 0.5,
            meters >= min(0.5 * seconds, 40), let previous
        {
            return Self.showWalking(previous, fix) ? .onFoot : .unsure
        }
        let anchored = fix.time.since(calm.anchor.time)
        let hasParked =
            anchored >= (ride == nil ? Self.afterRideSeconds : Self.parkedSeconds) && sinceRide >= Self.parkedSeconds
        return hasParked ? .still : nil
    }

    /// Fixes at two red lights are slow too, and may average a walking pace. A walker's speed agrees with the ground.
    private static func showWalking(_ previous: Fix, _ fix: Fix) -> Bool {
        let (seconds, speed) = (fix.time.since(previous.time), fix.speed ?? 0)
        let average = fix.coordinate.distance(to: previous.coordinate) / seconds
        guard previous.speed ?? 0 >= 0.5, average >= 0.5 else { return false }
        return seconds <= 40 || speed >= 0.9 && abs(average - speed) <= 0.6
    }

    /// Of two signs at one time, a vehicle's wins.
    private mutating func noteRide(at time: Date, isCycle: Bool) {
        if time > ride?.time ?? .distantPast || time == ride?.time && !isCycle && ride?.isCycle == true {
            ride = Ride(time: time, isCycle: isCycle)
        }
    }

    /// Only Core Motion's word makes a ride a bicycle's. Steps and then speed are also how a drive begins.
    private static func wasPedalling(_ spans: [ActivityLog.Span], at time: Date) -> Bool {
        let last = spans.last { $0.kind == .pedalling || $0.kind == .driving }
        return last.map { $0.kind == .pedalling && time.since($0.end) < 60 } ?? false
    }

    /// Ground that steps cannot account for was covered on wheels, whatever Core Motion called it.
    private mutating func explainGround(from previous: Fix, to fix: Fix, _ spans: [ActivityLog.Span], _ now: Date) {
        let between = spans.filter { $0.end > previous.time }.map {
            ActivityLog.Span(kind: $0.kind, start: max($0.start, previous.time), end: $0.end)
        }
        let walkable = between.reduce(0) {
            $0 + $1.seconds * ($1.kind == .running ? Self.runningSpeed : $1.kind == .stepping ? Self.briskSpeed : 0)
        }
        let unexplained = fix.leastDistance(to: previous) - walkable
        guard unexplained > 20, !between.contains(where: { $0.kind == .driving || $0.kind == .pedalling }) else {
            return
        }
        let seconds = now.since(previous.time)
        let offFoot = seconds - between.reduce(0) { $0 + ($1.kind.isOnFoot ? $1.seconds : 0) }
        guard offFoot > 0.2 * seconds else { return noteRide(at: now, isCycle: false) }
        let end = Self.endOfLikeliestRide(in: between) ?? now
        if unexplained > Self.walkingSpeed * offFoot {
            noteRide(at: end, isCycle: false)
        } else {
            lastDrift = end
        }
    }

    /// The end of the stretch between two walks in which the phone was shaken the longest.
    private static func endOfLikeliestRide(in spans: [ActivityLog.Span]) -> Date? {
        let stretches = spans.split(whereSeparator: \.kind.isOnFoot)
        let weights = stretches.map { $0.reduce(0) { $0 + $1.seconds * ($1.kind == .resting ? 0.1 : 1) } }
        return zip(stretches, weights).max { $0.1 < $1.1 }?.0.last?.end
    }

    private mutating func updateCalm(with fix: Fix, after previous: Fix?) {
        // Underground, fixes are too rough to show that a train is moving.
        guard fix.accuracyMeters <= 100 else {
            calm = nil
            return
        }
        guard var run = calm, let previous, (ride?.time ?? .distantPast) < run.first.time else {
            calm = Calm(first: fix, anchor: fix)
            return
        }
        // A long silence may hide a short drive, which would not show in the average speed.
        let (seconds, meters) = (fix.time.since(previous.time), fix.leastDistance(to: previous))
        if seconds > 420, meters > 0.6 * seconds || meters > 40 && meters < 0.4 * seconds { run.first = fix }
        if fix.leastDistance(to: run.anchor) > 25 { run.anchor = fix }
        calm = run
    }
}
