import Foundation
import HereaboutsGeo
import HereaboutsModel

/// Everything that the engine remembers, so that a kill between any two events loses nothing.
///
/// The names of its stored properties, and those of its parts, are the format of the state file.
package struct EngineState: Equatable, Sendable, Codable {
    package internal(set) var conditions = Conditions()
    package internal(set) var status = Status()
    var isInForeground = false
    var judge = Judge()
    var watchlist = Watchlist()
    var check: Check?
    var course = Course()
    /// How many regions the system took before it refused one.
    var acceptedRegions: Int?
    var lastEvent: Date?

    /// The state of a first run.
    package init() {}

    /// The state that stands in for a damaged one.
    package init(historyLostAt now: Date) {
        judge.ledger = Ledger(lostAt: now)
    }

    package var ledger: Ledger { judge.ledger }
    package var appointedStory: String? { judge.appointment?.key.story }
    package var appointmentTime: Date? { judge.appointment?.time }
    package var isChecking: Bool { check != nil }
    package var lastFix: Fix? { judge.screen.last }
    package var heading: Double? { course.heading }
    package var travel: Travel { course.travel }
    package var regions: [Region] { watchlist.regions }
}

/// Where the reader has been heading, from one check to the next.
struct Course: Equatable, Sendable, Codable {
    /// Less movement than this, beyond a fix's error, is staying put.
    private static let idleMeters = 20.0

    private var anchor: Coordinate?
    private(set) var heading: Double?
    private(set) var idleChecks = 0
    private(set) var travel = Travel.unsure

    mutating func advance(to fix: Fix, travel: Travel, isNewCheck: Bool) {
        self.travel = travel
        guard let anchor else {
            self.anchor = fix.coordinate
            return
        }
        if anchor.distance(to: fix.coordinate) > Self.idleMeters + fix.accuracyMeters {
            (self.anchor, heading, idleChecks) = (fix.coordinate, anchor.bearing(to: fix.coordinate), 0)
        } else if isNewCheck {
            idleChecks = min(idleChecks + 1, 100)
        }
    }
}
