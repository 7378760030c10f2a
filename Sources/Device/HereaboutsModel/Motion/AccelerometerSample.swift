import Foundation

/// One reading of an accelerometer. `HereaboutsMotion` works out activities and steps from a run of these.
public struct AccelerometerSample: Hashable, Sendable {
    /// When the reading was taken.
    public var time: Date
    /// The acceleration along the device's three axes, in g, with gravity included. The axes may point any way.
    public var acceleration: SIMD3<Double>

    /// Creates a sample from the acceleration along each axis, in g.
    public init(time: Date, x: Double, y: Double, z: Double) {
        self.time = time
        acceleration = SIMD3(x, y, z)
    }
}
