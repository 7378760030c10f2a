import Foundation

/// How well the engine can do its job just now. The engine sends ``Effect/report(_:)`` whenever it changes, and the SDK
/// turns it into problems that an app can show.
package struct Status: Equatable, Sendable {
    /// A setting of the phone that stops or weakens alerts. The raw values are in saved states and recordings, so they
    /// must not change.
    package enum Obstacle: String, Sendable, Codable, CaseIterable {
        case locationDenied = "location_denied"
        case locationOnlyInUse = "location_only_in_use"
        case approximateLocation = "approximate_location"
        case notificationsOff = "notifications_off"
        /// The rest of the app holds every geofence that the system allows.
        case noRegionSlots = "no_region_slots"
        /// Core Motion is missing or denied.
        case noMotion = "no_motion"
    }

    package var obstacles: [Obstacle] = []
    /// Whether places are too dense for the geofences, so that the reader could reach one before anything wakes the
    /// app.
    package var isCrowded = false
    /// Why no story could be told when the geofences were last planned, or nil if one could.
    package var pause: Pause?

    package init() {}
}

/// A period in which no story may be told, such as quiet hours or the rest of a day whose cap is used up.
package struct Pause: Equatable, Sendable {
    package var reason: Decision.Reason
    package var until: Date
}
