import Foundation
import HereaboutsModel

/// The saved form of a ``TravelEstimator``. Its keys are a file format: see ``StoredEngineState``.
struct StoredTravelEstimator: Codable {
    var log: StoredActivityLog
    var ride: StoredRide?
    var lastStep: Date?
    var lastDrift: Date?
    var calm: StoredSlowStretch?

    private enum CodingKeys: String, CodingKey {
        case log, ride, lastStep, lastDrift, calm
    }

    init(_ estimator: TravelEstimator) {
        log = StoredActivityLog(estimator.log)
        ride = estimator.lastRide.map(StoredRide.init)
        lastStep = estimator.lastStepTime
        lastDrift = estimator.lastUnexplainedMoveTime
        calm = estimator.slowStretch.map(StoredSlowStretch.init)
    }

    var restored: TravelEstimator {
        TravelEstimator(
            log: log.restored, lastRide: ride?.restored, lastStepTime: lastStep, lastUnexplainedMoveTime: lastDrift,
            slowStretch: calm?.restored)
    }
}

/// The saved form of an ``ActivityLog``.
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

/// The saved form of a ``TravelEstimator/Ride``.
struct StoredRide: Codable {
    var time: Date
    var isCycle: Bool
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

/// The saved form of a ``SlowStretch``.
struct StoredSlowStretch: Codable {
    var first: Fix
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
