/// Turns accelerometer samples at any rate into evenly spaced *ticks*, for ``MotionTracker``.
///
/// It does not notice a gap in the samples, and would fill one with made-up ticks along a straight line. So the caller
/// must create a new resampler after a gap, as ``MotionTracker`` does.
///
/// The samples are joined by straight lines, and a tick is the mean of that line over its interval. Taking the mean
/// also damps vibration that is faster than the ticks, which would otherwise look like a slow movement (aliasing).
package struct Resampler: Sendable {
    /// The rate of ticks. Movement is analysed in windows of five seconds, and this rate gives a window exactly 128
    /// ticks. ``Fourier`` needs that number to be a power of two, because it wraps an index round with a bit mask.
    package static let ticksPerSecond = 25.6

    /// The time of the first sample, in seconds.
    private let startTime: Double
    /// How many ticks have been emitted. It is a whole number, kept as a `Double` for the arithmetic on times.
    private var finishedTicks = 0.0
    /// The time up to which the line has been followed, in seconds. Between calls, it is the time of the latest sample.
    private var time: Double
    /// The acceleration on the line at `time`.
    private var acceleration: SIMD3<Double>
    /// The area under the line, from the start of the unfinished tick to `time`.
    private var area = SIMD3<Double>.zero

    /// Starts from the first sample, whose time is in seconds.
    package init(at time: Double, _ acceleration: SIMD3<Double>) {
        startTime = time
        self.time = time
        self.acceleration = acceleration
    }

    /// Takes a sample, which must be later than the last, and calls `emit` with each tick that it completes.
    package mutating func add(at sampleTime: Double, _ sample: SIMD3<Double>, _ emit: (SIMD3<Double>) -> Void) {
        let slope = (sample - acceleration) / (sampleTime - time)
        while endOfTick <= sampleTime {
            let end = endOfTick
            extendLine(to: acceleration + slope * (end - time), at: end)
            // The mean is the area divided by the tick's duration, which is 1 / `ticksPerSecond`.
            emit(area * Self.ticksPerSecond)
            area = .zero
            finishedTicks += 1
        }
        extendLine(to: sample, at: sampleTime)
    }

    /// When the unfinished tick ends, in seconds.
    private var endOfTick: Double { startTime + (finishedTicks + 1) / Self.ticksPerSecond }

    /// Follows the line to a later point, and adds the trapezoid under it to `area`.
    private mutating func extendLine(to next: SIMD3<Double>, at nextTime: Double) {
        area += (acceleration + next) / 2 * (nextTime - time)
        time = nextTime
        acceleration = next
    }
}
