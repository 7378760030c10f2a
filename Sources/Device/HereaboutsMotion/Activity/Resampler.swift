import Foundation

/// Turns samples at any rate into even ticks. A tick is the mean of the line through the samples, which also keeps most vibration
/// from aliasing.
package struct Resampler: Sendable {
    package static let rate = 25.6

    private var time: Double
    private var value: SIMD3<Double>
    private let origin: Double
    private var ticks = 0.0
    private var area = SIMD3<Double>.zero

    package init(at time: Double, _ value: SIMD3<Double>) {
        (self.time, self.value, origin) = (time, value, time)
    }

    /// The time must be later than the last.
    package mutating func add(at end: Double, _ next: SIMD3<Double>, _ tick: (SIMD3<Double>) -> Void) {
        let slope = (next - value) / (end - time)
        while case let edge = origin + (ticks + 1) / Self.rate, edge <= end {
            let reached = value + slope * (edge - time)
            tick((area + (value + reached) / 2 * (edge - time)) * Self.rate)
            (time, value, area, ticks) = (edge, reached, .zero, ticks + 1)
        }
        area += (value + next) / 2 * (end - time)
        (time, value) = (end, next)
    }
}
