import Foundation
import HereaboutsModel

/// The saved form of a ``TravelEstimator``, which works out whether the reader is on foot, still or riding.
///
/// Phones hold files with these keys, so they must not change, even where the engine now uses other names. Each type
/// spells its keys out, so that renaming a property breaks the build rather than the format. See ``StoredEngineState``.
struct StoredTravelEstimator: Codable {
    var log: StoredActivityLog
    var ride: StoredRide?
    /// When Core Motion last reported the reader on foot.
    var lastStep: Date?
    /// When the reader last covered ground that their steps do not explain, but too slowly to prove a ride.
    var lastDrift: Date?
    /// The run of fixes (location readings) since the last sign of a ride.
    var calm: StoredSlowStretch?
    /// When Core Motion last reported cycling, or steps at a riding speed.
    var lastFalseSteps: Date?
    /// When the reader last moved faster than most people walk.
    var lastHurry: Date?
    /// When Core Motion last reported a vehicle.
    var lastVehicle: Date?
    /// When iOS last reported that the phone had settled somewhere.
    var lastVisit: Date?
    /// The last few trusted fixes. It is nil if there are none.
    var recentFixes: [Fix]?

    private enum CodingKeys: String, CodingKey {
        case log, ride, lastStep, lastDrift, calm, lastFalseSteps, lastHurry, lastVehicle, lastVisit, recentFixes
    }

    init(_ estimator: TravelEstimator) {
        log = StoredActivityLog(estimator.log)
        ride = estimator.lastRide.map(StoredRide.init)
        lastStep = estimator.lastStepTime
        lastDrift = estimator.lastUnexplainedMoveTime
        calm = estimator.slowStretch.map(StoredSlowStretch.init)
        lastFalseSteps = estimator.stepDoubt.lastFalseStepsTime
        lastHurry = estimator.stepDoubt.lastHurryTime
        lastVehicle = estimator.stepDoubt.lastVehicleTime
        lastVisit = estimator.lastVisitTime
        recentFixes = estimator.recentFixes.fixes.isEmpty ? nil : estimator.recentFixes.fixes
    }

    var restored: TravelEstimator {
        TravelEstimator(
            log: log.restored,
            lastRide: ride?.restored,
            stepDoubt: StepDoubt(
                lastFalseStepsTime: lastFalseSteps, lastHurryTime: lastHurry, lastVehicleTime: lastVehicle),
            recentFixes: RecentFixes(fixes: recentFixes ?? []),
            lastStepTime: lastStep,
            lastUnexplainedMoveTime: lastDrift,
            lastVisitTime: lastVisit,
            slowStretch: calm?.restored)
    }
}

/// The saved form of an ``ActivityLog``: Core Motion's recent readings.
struct StoredActivityLog: Codable {
    var readings: [MotionActivity]

    private enum CodingKeys: String, CodingKey {
        case readings
    }

    init(_ log: ActivityLog) {
        readings = log.readings
    }

    var restored: ActivityLog { ActivityLog(readings: readings) }
}

/// The saved form of a ``TravelEstimator/Ride``: the latest sign that the reader was in a vehicle or on a bicycle.
struct StoredRide: Codable {
    var time: Date
    /// Whether the ride was on a bicycle.
    var isCycle: Bool
    /// Whether the reader has plainly walked since.
    var isOver: Bool

    private enum CodingKeys: String, CodingKey {
        case time, isCycle, isOver
    }

    init(_ ride: TravelEstimator.Ride) {
        time = ride.time
        isCycle = ride.isCycling
        isOver = ride.isOver
    }

    var restored: TravelEstimator.Ride { TravelEstimator.Ride(time: time, isCycling: isCycle, isOver: isOver) }
}

/// The saved form of a ``SlowStretch``: an unbroken run of fixes with no sign of a ride.
struct StoredSlowStretch: Codable {
    var first: Fix
    /// The first fix at the spot where the reader is now.
    var anchor: Fix

    private enum CodingKeys: String, CodingKey {
        case first, anchor
    }

    init(_ stretch: SlowStretch) {
        first = stretch.firstFix
        anchor = stretch.firstFixAtSpot
    }

    var restored: SlowStretch { SlowStretch(firstFix: first, firstFixAtSpot: anchor) }
}
