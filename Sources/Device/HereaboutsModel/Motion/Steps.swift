import Foundation

/// A total of the steps that someone took between two times, as a ``MotionSource`` counts them.
///
/// A total is either for a fixed period, or one of the running totals in the live stream that a source's `steps(from:)`
/// returns.
public struct Steps: Hashable, Sendable, Codable {
    /// When the counting began.
    public var start: Date
    /// When the counting ended.
    public var end: Date
    /// The number of steps.
    public var count: Int
    /// How far the steps went, or nil if the device cannot tell.
    public var distanceMeters: Double?
    /// The current rate, in steps a second. Only a total from a live stream has it.
    public var cadence: Double?
    /// The current pace, in seconds a metre. Only a total from a live stream has it.
    public var pace: Double?

    /// Creates a total.
    public init(
        start: Date, end: Date, count: Int, distanceMeters: Double? = nil, cadence: Double? = nil, pace: Double? = nil
    ) {
        self.start = start
        self.end = end
        self.count = count
        self.distanceMeters = distanceMeters
        self.cadence = cadence
        self.pace = pace
    }
}
