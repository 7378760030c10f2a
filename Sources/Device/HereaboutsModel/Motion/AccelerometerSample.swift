import Foundation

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
