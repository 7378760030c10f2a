import Foundation
import HereaboutsGeo
import HereaboutsModel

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

    /// Metres a second, allowing for a fix's noise: a brisk walk, a walk that Core Motion vouches for, and a run.
    private static let walkingSpeed = 2.5
    private static let steppingSpeed = tune("stepping", 3.2)
    private static let runningSpeed = 6.5
    private static let cyclingSpeed = 12.0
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

    mutating func note(_ activities: [Activity], at now: Date) {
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
        let steps = spans.last { $0.kind.isOnFoot && ($0.end == now || $0.seconds >= 5) }
        if let steps { lastStep = max(lastStep ?? steps.end, steps.end) }
        for span in spans where span.kind == .driving || span.kind == .pedalling {
            noteRide(at: span.end, isCycle: span.kind == .pedalling)
        }
        if let previous { explainGround(from: previous, to: fix, spans, now) }

        let current = spans.last?.kind ?? .unknown
        let recentSteps = steps.flatMap { now.since($0.end) <= tune("recentSteps", 15) ? $0 : nil }
        let limit =
            recentSteps.map { $0.kind == .running ? Self.runningSpeed : Self.steppingSpeed } ?? Self.walkingSpeed
        let earlier = previous.flatMap { fix.time.since($0.time) <= 20 ? $0.speed : nil }
        let isBrisk = earlier.map { min($0, fix.speed ?? 0) > tune("brisk", 9) * limit / Self.steppingSpeed } ?? false
        if let speed = fix.speed, speed > limit || isBrisk {
            noteRide(at: now, isCycle: speed < Self.cyclingSpeed && seemsToCycle(stepping: recentSteps != nil, at: now))
        }
        updateCalm(with: fix, after: previous)

        let sinceRide = ride.map { now.since($0.time) } ?? .infinity
        let riding: Travel = ride?.isCycle == true ? .cycling : .inVehicle
        if sinceRide <= 0 { return riding }
        if let ride, let steps, steps.end.since(ride.time) >= tune("walked", 8), steps.seconds >= (steps.isSure ? tune("walkedSpan", 8) : tune("walkedUnsure", 20)) { self.ride?.isOver = true }
        let hasWalkedSinceRide = ride?.isOver ?? true
        if recentSteps?.kind == .stepping, fix.speed ?? 0 > tune("doubtful", 2.5), earlier == nil { return .unsure }
        if recentSteps != nil, hasWalkedSinceRide, current.isOnFoot || sinceRide >= Self.afterRideSeconds && fix.speed ?? 0 <= tune("recentSpeed", 9) {
            return .onFoot
        }
        if sinceRide < Self.afterRideSeconds { return hasWalkedSinceRide ? .unsure : riding }
        let hasDrifted = lastDrift.map { $0 >= lastStep ?? .distantPast } ?? false
        let hasRested = current == .resting && spans.last?.seconds ?? 0 >= tune("rested", 60)
        let hasStayed = calm.map { fix.time.since($0.anchor.time) >= tune("stayGap", 60) } ?? false
        if hasWalkedSinceRide, !hasDrifted, current != .unknown, current == .resting || lastStep != nil,
            fix.speed ?? 0 <= tune("still", 0.8), hasRested || hasStayed || previous == nil && current == .resting
        {
            return .still
        }
        return judgeBySpeed(fix, current: current, sinceRide: sinceRide) ?? (hasWalkedSinceRide ? .unsure : riding)
    }

    /// For when Core Motion does not vouch for walking: it is denied or unknown, or the reader uses a wheelchair.
    private mutating func judgeBySpeed(_ fix: Fix, current: ActivityLog.Kind, sinceRide: TimeInterval) -> Travel? {
        guard let calm else { return nil }
        let rodeLately = sinceRide < 600
        let (seconds, meters) = (fix.time.since(calm.first.time), fix.coordinate.distance(to: calm.first.coordinate))
        // A tram creeping along reads as unclassified, so that reading must last longer than no reading at all.
        let needed = rodeLately || current != .unknown ? Self.afterRideSeconds : 12
        let isHeard = current != .unknown && lastStep.map { fix.time.since($0) < tune("heard", 10800) } ?? false
        if current != .resting, !isHeard, seconds >= needed, fix.speed ?? 0 >= 0.5, meters >= min(0.5 * seconds, 40) {
            return .onFoot
        }
        let anchored = fix.time.since(calm.anchor.time)
        guard anchored >= (ride == nil ? Self.afterRideSeconds : Self.parkedSeconds), sinceRide >= Self.parkedSeconds
        else { return nil }
        return .still
    }

    private mutating func noteRide(at time: Date, isCycle: Bool) {
        if time > ride?.time ?? .distantPast { ride = Ride(time: time, isCycle: isCycle) }
    }

    /// Speed with a rhythm like steps is a bicycle or scooter, unless the reader is walking through a train.
    private func seemsToCycle(stepping: Bool, at time: Date) -> Bool {
        if let ride, time.since(ride.time) < 180 { return ride.isCycle }
        return stepping
    }

    /// Ground that steps cannot account for was covered on wheels, whatever Core Motion called it.
    private mutating func explainGround(from previous: Fix, to fix: Fix, _ spans: [ActivityLog.Span], _ now: Date) {
        let between = spans.filter { $0.end > previous.time }.map {
            ActivityLog.Span(kind: $0.kind, start: max($0.start, previous.time), end: $0.end)
        }
        let walkable = between.reduce(0) {
            $0 + $1.seconds * ($1.kind == .running ? Self.runningSpeed : $1.kind == .stepping ? tune("walkable", 2.8) : 0)
        }
        let unexplained = fix.leastDistance(to: previous) - walkable
        guard unexplained > tune("unexpl", 40), !between.contains(where: { $0.kind == .driving || $0.kind == .pedalling }) else {
            return
        }
        let seconds = now.since(previous.time)
        let offFoot = seconds - between.reduce(0) { $0 + ($1.kind.isOnFoot ? $1.seconds : 0) }
        guard offFoot > 0.2 * seconds else { return noteRide(at: now, isCycle: seemsToCycle(stepping: true, at: now)) }
        let end = Self.endOfLikeliestRide(in: between) ?? now
        if unexplained > Self.walkingSpeed * offFoot {
            noteRide(at: end, isCycle: seemsToCycle(stepping: false, at: end))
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
