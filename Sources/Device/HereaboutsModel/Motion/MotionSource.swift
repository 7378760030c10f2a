import Foundation

/// Activities and steps, live and for the past seven days. `DeviceMotion` gives Core Motion's, and `AccelerometerMotion` works
/// them out from samples.
///
/// Streams and queries throw a ``MotionError`` unless the source is authorised, and a stream does so at the moment when that ends.
@MainActor
public protocol MotionSource: AnyObject {
    /// Whether the person allows it. `unavailable` means that the device has no such sensor, or may not use it.
    var authorization: Authorization { get }

    /// The current activity at once, and then each change.
    func activities() -> AsyncThrowingStream<Activity, any Error>
    /// Past activities in order, smoothed with hindsight. The first is the state at the start, and may begin before it.
    func activities(from start: Date, to end: Date) async throws -> [Activity]
    /// Totals since a time, which may be past: at once, about every 2.5 seconds while stepping, and on coming back to the foreground.
    func steps(from start: Date) -> AsyncThrowingStream<Steps, any Error>
    /// The total between two times.
    func steps(from start: Date, to end: Date) async throws -> Steps
}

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

/// One reading of an accelerometer, in g, with gravity. The axes may point any way.
public struct AccelerometerSample: Hashable, Sendable {
    /// When it was read.
    public var time: Date
    /// Along the three axes.
    public var acceleration: SIMD3<Double>

    /// Creates a sample.
    public init(time: Date, x: Double, y: Double, z: Double) {
        (self.time, acceleration) = (time, SIMD3(x, y, z))
    }
}
