import Foundation
import HereaboutsGeo
import HereaboutsModel

/// The saved form of a ``Walk``. Phones hold files with these keys, so they must not change. See ``StoredEngineState``.
struct StoredWalk: Codable {
    var start: Date
    var firstFixAtSpot: Fix?
    var firstFixOfRide: Fix?
    var lastPlanPosition: Coordinate?
    /// True, or else left out.
    var isForTour: Bool?
    var lastStopTime: Date?

    private enum CodingKeys: String, CodingKey {
        case start, firstFixAtSpot, firstFixOfRide, lastPlanPosition, isForTour, lastStopTime
    }

    init(_ walk: Walk) {
        start = walk.start
        firstFixAtSpot = walk.firstFixAtSpot
        firstFixOfRide = walk.firstFixOfRide
        lastPlanPosition = walk.lastPlanPosition
        isForTour = walk.isForTour ? true : nil
        lastStopTime = walk.lastStopTime
    }

    var restored: Walk {
        Walk(
            start: start, isForTour: isForTour ?? false, lastStopTime: lastStopTime, firstFixAtSpot: firstFixAtSpot,
            firstFixOfRide: firstFixOfRide,
            lastPlanPosition: lastPlanPosition)
    }
}
