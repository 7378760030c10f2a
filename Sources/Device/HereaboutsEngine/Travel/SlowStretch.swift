import Foundation
import HereaboutsModel
import HereaboutsText

/// An unbroken run of fixes with no sign of a ride, up to the latest one.
///
/// Where Core Motion does not say, the ``TravelEstimator`` tells from it that the reader is walking, or has stopped.
struct SlowStretch: Equatable, Sendable {
    /// A fix with more error than this ends a stretch. Underground, fixes are too rough to show that a train is moving.
    static let worstAccuracyMeters = 100.0
    /// A fix that is further than this from the first one at a spot, beyond their errors, is at a new spot.
    private static let spotRadiusMeters = 25.0

    /// A gap between two fixes that is longer than this may hide a short drive, which would not show in the average
    /// speed.
    private static let longGapSeconds = 420.0
    /// A stretch goes on across a long gap only if the reader moved no further than this…
    private static let stayedPutMeters = 40.0
    /// …or if their average speed was in this range, in metres a second.
    private static let strollingSpeeds = 0.4...0.6

    /// The fix with which the stretch began.
    var firstFix: Fix
    /// The fix since which the reader has not left their current spot.
    var firstFixAtSpot: Fix

    /// The stretch with one more fix. `previous` is the fix before that.
    func extended(to fix: Fix, after previous: Fix) -> SlowStretch {
        var stretch = self
        if Self.mayHideRide(from: previous, to: fix) { stretch.firstFix = fix }
        if fix.leastDistance(to: firstFixAtSpot) > Self.spotRadiusMeters { stretch.firstFixAtSpot = fix }
        return stretch
    }

    private static func mayHideRide(from previous: Fix, to fix: Fix) -> Bool {
        let seconds = fix.time.since(previous.time)
        let meters = fix.leastDistance(to: previous)
        guard seconds > longGapSeconds, meters > stayedPutMeters else { return false }

        return meters < strollingSpeeds.lowerBound * seconds || meters > strollingSpeeds.upperBound * seconds
    }
}
