import Foundation
import HereaboutsModel
import HereaboutsText

/// Guesses when someone left a place during a long silence between two fixes, for ``Track``.
///
/// A phone at rest records nothing, and wakes some way into the next trip. So a long silence is mostly spent where it
/// began, and only its end is travel. The thresholds were set by tuning on recorded days.
enum DepartureGuess {
    /// Two fixes that are no further apart than this have no trip between them.
    private static let shortestTripMeters = 50.0
    /// How far back from the end of the silence the activities are followed.
    private static let longestMovementSeconds = 6 * 3600.0
    /// The least speed of a trip, in metres a second. Any more movement than that allows was at the place itself.
    private static let slowestSpeed = 0.5
    /// The usual speeds, in metres a second.
    private static let walkingSpeed = 1.3
    private static let drivingSpeed = 12.0
    /// The time that a drive takes besides the driving.
    private static let driveOverheadSeconds = 400.0
    /// Time on a bicycle or in a vehicle counts as travel only on a trip that is longer than this.
    private static let shortestRideMeters = 1000.0
    /// If the travel would take more than this share of the silence, the whole silence is taken to be the trip.
    private static let largestTravelShare = 0.6

    /// When the person left the place of one fix to reach the next. Nil if they did not stay, or did not leave.
    static func time(from fix: Fix, to next: Fix, activities: [MotionActivity]) -> Date? {
        let silenceSeconds = next.time.since(fix.time)
        guard silenceSeconds >= StayFinder.shortestStaySeconds else { return nil }
        let meters = fix.coordinate.distance(to: next.coordinate)
        guard meters > shortestTripMeters else { return nil }

        let earliest = max(fix.time, next.time - longestMovementSeconds)
        let movementStart = activities.extentOfMovement(from: next.time, towards: earliest)
        let observedSeconds = min(next.time.since(movementStart), meters / slowestSpeed)
        let presumedSeconds = presumedTravelSeconds(meters: meters, from: fix.time, to: next.time, activities)
        let travelSeconds = max(presumedSeconds, observedSeconds)
        if silenceSeconds - travelSeconds < StayFinder.shortestPartOfStaySeconds { return nil }

        // In a tunnel or a plane the silence is the trip, unless the activities show when the trip began.
        let isOnlyPresumed = observedSeconds < travelSeconds
        if isOnlyPresumed, travelSeconds > largestTravelShare * silenceSeconds { return nil }
        return next.time - travelSeconds
    }

    /// How long a trip takes on foot or by car, whichever is quicker, or else the time that was spent riding.
    private static func presumedTravelSeconds(
        meters: Double, from start: Date, to end: Date, _ activities: [MotionActivity]
    ) -> TimeInterval {
        let quickestSeconds = min(meters / walkingSpeed, driveOverheadSeconds + meters / drivingSpeed)
        guard meters > shortestRideMeters else { return quickestSeconds }
        let ridingSeconds = activities.seconds(from: start, to: end) { !$0.isDisjoint(with: [.automotive, .cycling]) }
        return max(quickestSeconds, ridingSeconds)
    }
}
