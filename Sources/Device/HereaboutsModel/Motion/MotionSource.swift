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
    func activities() -> AsyncThrowingStream<MotionActivity, any Error>
    /// Past activities in order, smoothed with hindsight. The first is the state at the start, and may begin before it.
    func activities(from start: Date, to end: Date) async throws -> [MotionActivity]
    /// Totals since a time, which may be past: at once, about every 2.5 seconds while stepping, and on coming back to the foreground.
    func steps(from start: Date) -> AsyncThrowingStream<Steps, any Error>
    /// The total between two times.
    func steps(from start: Date, to end: Date) async throws -> Steps
}
