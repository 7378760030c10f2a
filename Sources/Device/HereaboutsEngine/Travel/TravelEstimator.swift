import Foundation
import HereaboutsModel
import HereaboutsText

/// Works out how the reader is travelling, from Core Motion, speed and the ground covered between fixes (location
/// readings). The ``Judge``, which decides about alerts, asks it at each fix that it trusts, so that nobody is alerted
/// in a vehicle.
///
/// No one source is enough. Core Motion reports no activity for most of a tram ride, and reports walking for half of an
/// e-bike ride. Speed cannot tell a driver at a red light from someone on a bench. So the estimator remembers the last
/// sign of a *ride* from any source, and takes the ride to go on until something shows that it is over.
///
/// The extensions `+Rides` and `+Ground` find the signs of a ride. `+Conclusion` and `+Fixes` weigh them.
struct TravelEstimator: Equatable, Sendable {
    /// The latest sign that the reader was in a vehicle or on a bicycle.
    struct Ride: Equatable, Sendable {
        /// The last moment at which the reader is known to have been riding.
        var time: Date
        var isCycling: Bool
        /// Whether the reader has plainly walked since.
        var isOver = false
    }

    /// Core Motion's history lags by minutes, so it is read again from this long before the last fix.
    private static let historyOverlapSeconds = 300.0
    /// The history is never read from further back than this.
    private static let longestHistorySeconds = 3 * 3600.0
    /// Core Motion's `automotive` flag comes and goes during a drive, and may be off for this long.
    private static let longestGapInDriveSeconds = 120.0

    /// Core Motion's recent readings of what the reader was doing.
    var log = ActivityLog()
    var lastRide: Ride?
    /// Any reasons to think that Core Motion's "walking" is really a bicycle or a scooter.
    var stepDoubt = StepDoubt()
    var recentFixes = RecentFixes()
    /// When Core Motion last reported the reader on foot.
    var lastStepTime: Date?
    /// When the reader last covered ground that steps do not explain, but too slowly to prove a ride.
    var lastUnexplainedMoveTime: Date?
    /// When iOS last reported the beginning of a *visit*: that the phone has settled somewhere.
    var lastVisitTime: Date?
    /// The run of fixes since the last sign of a ride, which shows whether the reader is walking or has stopped when
    /// Core Motion does not say. It is nil if the last fix was so inaccurate that it could have hidden a ride.
    var slowStretch: SlowStretch?

    /// How far back to ask for Core Motion's history, given the last trusted fix.
    static func historyStart(after previous: Fix?, at now: Date) -> Date {
        let overlapStart = (previous?.time ?? now) - historyOverlapSeconds
        return max(overlapStart, now - longestHistorySeconds)
    }

    /// Adds readings from Core Motion to the log, for the next estimate to use.
    mutating func addActivities(_ activities: [MotionActivity], at now: Date) {
        log.add(activities, at: now)
    }

    /// Call this when the permission for Core Motion is withdrawn. A reading holds until the next one, so the last
    /// would otherwise hold for ever.
    mutating func forgetActivities() {
        log = ActivityLog()
    }

    /// Whether Core Motion's latest reading is of walking or running.
    func isStepping(at now: Date) -> Bool {
        // A span is a period in which Core Motion reported one kind of activity.
        log.spans(until: now).last?.kind.isOnFoot ?? false
    }

    /// Whether Core Motion has lately reported a vehicle, and no steps since.
    func isSurelyInVehicle(at now: Date) -> Bool {
        let latest = log.spans(until: now).last { $0.kind == .automotive || $0.kind.isOnFoot }
        guard let latest, latest.kind == .automotive else { return false }
        return now.since(latest.end) < Self.longestGapInDriveSeconds
    }

    /// The speed at the last trusted fix, as it reported or as the ground covered shows. Nil if neither does.
    var latestSpeed: Double? { recentFixes.fixes.last?.speed }

    /// Takes a trusted fix, and returns how the reader is travelling. `previous` is the trusted fix before it.
    mutating func estimate(at fix: Fix, after previous: Fix?, now: Date) -> Travel {
        let hasOwnSpeed = fix.speed != nil
        // The copy among the recent fixes may have a speed that the fix itself lacked. A state that was saved by
        // release 0.1.0 has no recent fixes.
        let previous = recentFixes.fixes.last ?? previous
        let fix = recentFixes.add(fix)
        let evidence = TravelEvidence(
            fix: fix, hasOwnSpeed: hasOwnSpeed, previous: previous, spans: log.spans(until: now), now: now)
        // The next reading of the history starts no earlier than this, so the log is kept from the same time.
        log.forget(before: fix.time - Self.historyOverlapSeconds)

        if let steps = evidence.lastSpanOnFoot { lastStepTime = max(lastStepTime ?? steps.end, steps.end) }
        updateLastRide(from: evidence)
        updateSlowStretch(with: fix, after: previous)
        return conclusion(from: evidence)
    }

    private mutating func updateSlowStretch(with fix: Fix, after previous: Fix?) {
        guard fix.accuracyMeters <= SlowStretch.worstAccuracyMeters else {
            slowStretch = nil
            return
        }

        if let previous, let stretch = slowStretch, !hasRidden(since: stretch.firstFix.time) {
            slowStretch = stretch.extended(to: fix, after: previous)
        } else {
            // This fix begins both a new stretch and the reader's stay at their present spot.
            slowStretch = SlowStretch(firstFix: fix, firstFixAtSpot: fix)
        }
    }

    private func hasRidden(since time: Date) -> Bool {
        (lastRide?.time ?? .distantPast) >= time
    }
}
