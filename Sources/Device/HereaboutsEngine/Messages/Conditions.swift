import Foundation
import HereaboutsGeo

/// What the system lets the app do just now.
package struct Conditions: Equatable, Sendable, Codable {
    package enum LocationAccess: String, Sendable, Codable, CaseIterable {
        case always
        case whenInUse = "when_in_use"
        case denied
    }

    package var locationAccess = LocationAccess.always
    package var isLocationPrecise = true
    /// Core Motion exists and is permitted.
    package var hasMotion = true
    /// An alert would reach the reader, as a notification or in the open app.
    package var mayNotify = true
    /// The system's 20, less the regions that the rest of the app holds.
    package var regionSlots = Region.systemLimit
    package var timeZone = TimeZone.gmt

    package init() {}
}
