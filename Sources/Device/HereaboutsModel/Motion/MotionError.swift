/// Why a ``MotionSource`` could give no activities or steps.
public struct MotionError: Error, Hashable, Sendable, CustomStringConvertible {
    /// The person has not allowed Motion & Fitness, or no longer does.
    public static let notAuthorized = MotionError("Motion & Fitness is not allowed.")
    /// The device has no such sensor, a restriction forbids it, or the app lacks `NSMotionUsageDescription`.
    public static let unavailable = MotionError("Motion data is not available on this device.")

    /// The cause, in English.
    public let description: String

    package init(_ description: String) {
        self.description = description
    }
}

extension Authorization {
    /// The error that a ``MotionSource`` throws while its permission is in this state, or nil if it is granted.
    package var motionError: MotionError? {
        switch self {
        case .granted: nil
        case .unavailable: .unavailable
        case .notAsked, .denied: .notAuthorized
        }
    }
}
