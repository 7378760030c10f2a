import Foundation
import HereaboutsGeo

/// One of the circles that the system watches for the app.
package struct Region: Hashable, Identifiable, Sendable, Codable {
    package enum Role: String, Sendable, Codable {
        /// Stands for one or more places, and reports entry.
        case place
        /// Lies just beside the phone, and reports entry. The system reports entries much sooner than exits.
        case tripwire
        /// Holds the phone, and reports leaving.
        case horizon
    }

    /// iOS gives an app this many, whoever in the app asks for them.
    package static let systemLimit = 20
    /// iOS treats a smaller circle as being about this size.
    static let leastRadiusMeters = 100.0
    package static let idPrefix = "hereabouts."

    package let id: String
    package let role: Role
    package let circle: GeoCircle

    /// The id is a serial number, which tells a late event from a current one and puts no position in a log.
    package init(_ role: Role, _ circle: GeoCircle, serial: Int) {
        self.init(id: "\(Self.idPrefix)\(role.rawValue).\(serial)", role, circle)
    }

    package init(id: String, _ role: Role, _ circle: GeoCircle) {
        (self.id, self.role, self.circle) = (id, role, circle)
    }

    package static func isHorizon(_ id: ID) -> Bool { id.hasPrefix("\(idPrefix)\(Role.horizon.rawValue).") }

    package var reportsEntry: Bool { role != .horizon }
    package var reportsExit: Bool { role == .horizon }
}
