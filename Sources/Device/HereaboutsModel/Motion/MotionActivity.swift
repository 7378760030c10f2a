import Foundation

/// What someone is doing, such as walking or driving. It is this library's counterpart of Core Motion's
/// `CMMotionActivity`.
///
/// An activity has no end of its own, and lasts until the next one starts.
public struct MotionActivity: Hashable, Sendable, Codable {
    /// How sure the estimate is.
    public enum Confidence: String, Sendable, Codable, CaseIterable {
        /// The estimate may well be wrong.
        case low
        /// The estimate is probably right.
        case medium
        /// The estimate is very probably right.
        case high
    }

    /// The order in which ``name`` prefers flags, when several are set.
    private static let flagsByPrecedence: [Flags] = [.automotive, .cycling, .running, .walking, .stationary, .unknown]

    /// When the activity began.
    public var start: Date
    /// What the person is doing.
    public var flags: Flags
    /// How sure the flags are.
    public var confidence: Confidence

    /// Creates an activity.
    public init(start: Date, flags: Flags, confidence: Confidence = .high) {
        self.start = start
        self.flags = flags
        self.confidence = confidence
    }

    /// One word for the activity.
    ///
    /// The word is the first of `automotive`, `cycling`, `running`, `walking`, `stationary` and `unknown` whose flag is
    /// set. With no flag set, it is `moving`, since the device is then moving in a way that was not recognised.
    public var name: String {
        let mainFlag = Self.flagsByPrecedence.first(where: flags.contains)
        // `names` has one name for each flag that is set, so a single flag has exactly one.
        return mainFlag?.names.first ?? "moving"
    }
}
