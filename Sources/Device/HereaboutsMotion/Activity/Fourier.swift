import Foundation

/// The discrete Fourier transform of one five-second window of ticks. ``Features`` and ``StepCounter`` share it.
///
/// A *tick* is one of the evenly spaced accelerometer samples that ``Resampler`` makes, and a window has 128. A *bin*
/// is one frequency of the transform.
enum Fourier {
    /// The transform of four signals at once, one in each SIMD lane: the acceleration along x, y and z, and its
    /// magnitude. Each array has an element for each bin.
    struct Spectra {
        var real: [SIMD4<Double>] = []
        var imaginary: [SIMD4<Double>] = []
    }

    /// The bins that are computed, from 0 Hz to 6 Hz. An accelerometer that is sampled slowly cannot record higher
    /// frequencies. Leaving those out makes the result the same for slow and fast accelerometers.
    static let binCount = 31
    /// The distance between two bins, which is one cycle in a window of five seconds.
    static let hertzPerBin = 0.2
    /// The reciprocal of ``hertzPerBin``. ``Features`` divides a bin's number by this to get its frequency.
    static let binsPerHertz = 5.0

    /// The cosine (`x`) and sine (`y`) of one full turn, in as many steps as a window has ticks.
    static let unitCircle: [SIMD2<Double>] = (0..<Features.windowTicks).map { step in
        let angle = 2 * Double.pi * Double(step) / Double(Features.windowTicks)
        return SIMD2(cos(angle), sin(angle))
    }

    /// A weight for each tick, which fades a signal in and out so that its cut ends add no false frequencies.
    /// ``Features`` applies these weights before it calls ``transform(_:)``, and ``StepCounter`` undoes them.
    static let hannWindow: [Double] = unitCircle.map { 0.5 - 0.5 * $0.x }

    /// The index in ``unitCircle`` of the phase of a bin's wave at a tick. The wave of bin n makes n turns in a window,
    /// so it moves n steps round the circle at each tick.
    @inline(__always)
    static func angleIndex(bin: Int, tick: Int) -> Int {
        // A window's length is a power of two, so this mask gives the same as `% Features.windowTicks`.
        (bin * tick) & (Features.windowTicks - 1)
    }

    /// Transforms one window, which must have an element for each tick. It sums each bin directly, as the transform's
    /// definition does. So few bins are wanted that this is as quick as a fast Fourier transform (FFT).
    static func transform(_ signals: [SIMD4<Double>]) -> Spectra {
        var spectra = Spectra()
        unitCircle.withUnsafeBufferPointer { unitCircle in
            for bin in 0..<binCount {
                var real = SIMD4<Double>.zero
                var imaginary = SIMD4<Double>.zero
                for tick in 0..<Features.windowTicks {
                    let rotation = unitCircle[angleIndex(bin: bin, tick: tick)]
                    real += signals[tick] * rotation.x
                    imaginary -= signals[tick] * rotation.y
                }
                spectra.real.append(real)
                spectra.imaginary.append(imaginary)
            }
        }
        return spectra
    }
}
