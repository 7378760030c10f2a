import Foundation

/// How well the engine can do its job just now. It is reported whenever it changes.
package struct Status: Equatable, Sendable, Codable {
    /// A setting of the phone that stops or weakens alerts.
    package enum Obstacle: String, Sendable, Codable, CaseIterable {
        case locationDenied = "location_denied"
        case locationOnlyInUse = "location_only_in_use"
        case approximateLocation = "approximate_location"
        case notificationsOff = "notifications_off"
        case noRegionSlots = "no_region_slots"
        case noMotion = "no_motion"
    }

    package var obstacles: [Obstacle] = []
    /// Places are too dense for the regions: one could be reached before the horizon wakes the app.
    package var isCrowded = false
    /// Set if no story could be told at the last check.
    package var pause: Pause?

    package init() {}
}

/// A time in which the policy lets no story be told.
package struct Pause: Equatable, Sendable, Codable {
    package var reason: Decision.Reason
    package var until: Date
}

extension Conditions {
    var obstacles: [Status.Obstacle] {
        Status.Obstacle.allCases.filter { obstacle in
            switch obstacle {
            case .locationDenied: locationAccess == .denied
            case .locationOnlyInUse: locationAccess == .whenInUse
            case .approximateLocation: !isLocationPrecise
            case .notificationsOff: !mayNotify
            case .noRegionSlots: regionSlots < 1
            case .noMotion: !hasMotion
            }
        }
    }

    package var canLocate: Bool { locationAccess != .denied && isLocationPrecise }
}
