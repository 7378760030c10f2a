import Foundation
import HereaboutsModel
import HereaboutsText

/// Guesses when someone left a place during a long silence between two fixes, for ``Track``. A *fix* is one recorded
/// position, and a *silence* is the time between one fix and the next. The *activities* are what the motion sensors say
/// that the person was doing, such as walking or driving.
///
/// A phone at rest records nothing, and wakes some way into the next trip. So a long silence is mostly spent where it
/// began, and only its end is travel. The thresholds were set by tuning on recorded days.
enum DepartureGuess {
    /// Two fixes that are no further apart than this have no trip between them.
    private static let shortestTripMeters = 50.0
    /// How far back from the end of the silence the activities are followed.
    private static let longestMovementSeconds = 6 * 3600.0
    /// The least speed of a trip, in metres a second. If the activities show movement for longer than the trip would
    /// take at this speed, the earlier movement is taken to have been within the place, as in a shop.
    private static let slowestSpeed = 0.5
    /// The usual speeds, in metres a second.
    private static let walkingSpeed = 1.3
    private static let drivingSpeed = 12.0
    /// A fixed time that is added to every drive, besides the time at `drivingSpeed`.
    private static let driveOverheadSeconds = 400.0
    /// Time on a bicycle or in a vehicle counts as travel only on a trip that is longer than this.
    private static let shortestRideMeters = 1000.0
    /// If the travel would take more than this share of the silence, and its time is only presumed from the distance,
    /// the whole silence is taken to be the trip, and no departure is guessed.
    private static let largestTravelShare = 0.6

    /// When the person left the place of one fix to reach the next. Nil if there was no stay followed by a trip: the
    /// fixes are at one place, or the silence leaves too little time for a stay.
    static func time(from fix: Fix, to next: Fix, activities: [MotionActivity]) -> Date? {
        let silenceSeconds = next.time.since(fix.time)
        guard silenceSeconds >= StayFinder.shortestStaySeconds else { return nil }
        let meters = fix.coordinate.distance(to: next.coordinate)
        guard meters > shortestTripMeters else { return nil }

        // There are two estimates of the travel time, and the longer is used. The observed one is how long the
        // activities show unbroken movement before the next fix. The presumed one is how long such a distance usually
        // takes.
        let earliest = max(fix.time, next.time - longestMovementSeconds)
        let movementStart = activities.extentOfMovement(from: next.time, towards: earliest)
        let observedSeconds = min(next.time.since(movementStart), meters / slowestSpeed)
        let presumedSeconds = presumedTravelSeconds(meters: meters, from: fix.time, to: next.time, activities)
        let travelSeconds = max(presumedSeconds, observedSeconds)
        // The time before the departure need only be long enough for part of a stay, since `StayFinder` may join it to
        // other stops.
        if silenceSeconds - travelSeconds < StayFinder.shortestPartOfStaySeconds { return nil }

        // A phone in a tunnel or a plane records nothing while it travels. So if travel would fill most of the silence,
        // a departure is guessed only when the activities show when the trip began.
        let isOnlyPresumed = observedSeconds < travelSeconds
        if isOnlyPresumed, travelSeconds > largestTravelShare * silenceSeconds { return nil }
        return next.time - travelSeconds
    }

    /// How long a trip takes on foot or by car, whichever is quicker. On a trip of over a kilometre, the time that the
    /// activities show on a bicycle or in a vehicle is used instead, if it is longer.
    private static func presumedTravelSeconds(
        meters: Double, from start: Date, to end: Date, _ activities: [MotionActivity]
    ) -> TimeInterval {
        let quickestSeconds = min(meters / walkingSpeed, driveOverheadSeconds + meters / drivingSpeed)
        guard meters > shortestRideMeters else { return quickestSeconds }
        let ridingSeconds = activities.seconds(from: start, to: end) { flags in
            !flags.isDisjoint(with: [.automotive, .cycling])
        }
        return max(quickestSeconds, ridingSeconds)
    }
}
