/// The engine's conclusion about how the reader is getting around.
package enum Travel: String, Sendable, Codable {
    case onFoot = "on_foot"
    case cycling
    case inVehicle = "in_vehicle"
    case still
    case unsure

    /// What keeps a story from being told during this kind of travel.
    func objection(under policy: Policy) -> Decision.Reason? {
        switch self {
        case .onFoot, .still: nil
        case .cycling: policy.alertsCyclists ? nil : .cycling
        case .inVehicle: policy.deliversSilentlyInVehicle ? nil : .inVehicle
        case .unsure: .travelUnsure
        }
    }
}
