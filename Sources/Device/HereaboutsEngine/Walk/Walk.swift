import Foundation
import HereaboutsGeo
import HereaboutsModel
import HereaboutsText

/// A spell of continuous location updates that the reader has asked for, by tapping "Start a walk".
///
/// It needs only the While Using permission, because iOS lets updates that began in the foreground go on in the
/// background. Those updates are costly and the reader may forget them, so this type watches for the walk's end.
struct Walk: Equatable, Sendable {
    /// A reader who has come no further than this, beyond the errors of the fixes, is still in the same spot.
    private static let sameSpotMeters = 40.0
    /// The walk ends after this long in one spot. That allows for a queue or a chat, and not for a meal.
    private static let longestStopSeconds = 600.0
    /// On a tour it ends only after an hour, since the reader may listen to a recording, and then go inside.
    private static let longestStopOnTourSeconds = 3600.0
    /// The walk ends when a ride has lasted this long and gone this far. A run for a green light or one wrong fix does
    /// neither.
    private static let leastRideSeconds = 90.0
    private static let leastRideMeters = 300.0

    var start: Date
    /// Whether the reader started the walk in order to take their ``Tour``.
    var isForTour = false
    /// When a stop of that tour was last told.
    var lastStopTime: Date?
    /// The first fix at the spot where the reader is. Nil until the walk has had a fix.
    var firstFixAtSpot: Fix?
    /// The first fix of what seems to be a ride. Nil if the reader has been on foot or still since.
    var firstFixOfRide: Fix?
    /// Where the reader was when the geofences were last planned.
    var lastPlanPosition: Coordinate?

    /// Takes a trusted fix.
    mutating func advance(to fix: Fix, travel: Travel) {
        let metersFromSpot = firstFixAtSpot.map(fix.minMetersMoved) ?? .infinity
        if metersFromSpot > Self.sameSpotMeters { firstFixAtSpot = fix }

        switch travel {
        case .inVehicle, .cycling: firstFixOfRide = firstFixOfRide ?? fix
        case .onFoot, .still: firstFixOfRide = nil
        case .unsure: break
        }
    }

    /// Whether the reader has ridden away by the time of this fix.
    func hasEndedInRide(at fix: Fix) -> Bool {
        guard let firstFixOfRide else { return false }
        let seconds = fix.time.since(firstFixOfRide.time)
        return seconds >= Self.leastRideSeconds && fix.minMetersMoved(to: firstFixOfRide) >= Self.leastRideMeters
    }

    /// When the walk reaches its time limit. Each stop of a tour starts that time again, so a long tour is not cut off.
    func latestEnd(under policy: WalkPolicy) -> Date {
        (lastStopTime ?? start) + policy.timeLimit.seconds
    }

    /// When the walk will end unless the reader moves, and why.
    func deadline(under policy: WalkPolicy) -> (time: Date, ending: WalkEnding) {
        let timeLimit = latestEnd(under: policy)
        let longestStopSeconds = isForTour ? Self.longestStopOnTourSeconds : Self.longestStopSeconds
        let stillnessLimit = (firstFixAtSpot?.time ?? start) + longestStopSeconds
        return timeLimit <= stillnessLimit ? (timeLimit, .timeLimit) : (stillnessLimit, .stillness)
    }
}
