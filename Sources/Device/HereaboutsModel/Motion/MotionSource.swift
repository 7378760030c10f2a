import Foundation

/// A source of a person's activities and step counts. It gives them live, and for the past seven days, which is all
/// that Core Motion keeps.
///
/// An activity is what the person is doing, such as walking or driving. Two classes conform: `DeviceMotion` passes on
/// what Apple's Core Motion reports, and `AccelerometerMotion` works it out from raw accelerometer samples.
///
/// Streams and queries throw a ``MotionError`` unless the source is authorised. A stream that is open throws at the
/// moment when the permission is withdrawn.
@MainActor
public protocol MotionSource: AnyObject {
    /// Whether the person allows the use of motion data.
    ///
    /// The value `unavailable` means that the device has no sensor for motion, or may not use it.
    var authorization: Authorization { get }

    /// A stream that gives the current activity at once, and then each change.
    func activities() -> AsyncThrowingStream<MotionActivity, any Error>

    /// The activities between two past times, in order. They may differ from what the live stream gave, because later
    /// readings are used to correct its first guesses.
    ///
    /// The first is the activity that was under way at `start`, and so may have begun before it.
    func activities(from start: Date, to end: Date) async throws -> [MotionActivity]

    /// A stream of running totals of the steps since a time, which may be in the past.
    ///
    /// A total comes at once, then about every 2.5 seconds while the person is stepping, and whenever the app comes
    /// back to the foreground.
    func steps(from start: Date) -> AsyncThrowingStream<Steps, any Error>

    /// The total of the steps between two times.
    func steps(from start: Date, to end: Date) async throws -> Steps
}
