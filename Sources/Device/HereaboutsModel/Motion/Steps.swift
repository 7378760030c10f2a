import Foundation

/// Steps taken between two times.
public struct Steps: Hashable, Sendable, Codable {
    /// From when.
    public var start: Date
    /// Until when.
    public var end: Date
    /// How many.
    public var count: Int
    /// How far they went, if the device can tell.
    public var distanceMeters: Double?
    /// Steps a second just now. Only a live total has it.
    public var cadence: Double?
    /// Seconds a metre just now. Only a live total has it.
    public var pace: Double?

    /// Creates a total.
    public init(
        start: Date, end: Date, count: Int, distanceMeters: Double? = nil, cadence: Double? = nil, pace: Double? = nil
    ) {
        (self.start, self.end, self.count, self.distanceMeters, self.cadence, self.pace) = (
            start, end, count, distanceMeters, cadence, pace
        )
    }
}
