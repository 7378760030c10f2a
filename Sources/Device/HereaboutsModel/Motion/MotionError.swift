/// Why a ``MotionSource`` gave nothing.
public struct MotionError: Error, Hashable, Sendable, CustomStringConvertible {
    /// The person has not allowed it, or no longer does.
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
    /// Nil if it is granted.
    package var motionError: MotionError? {
        self == .granted ? nil : self == .unavailable ? .unavailable : .notAuthorized
    }
}
