import Foundation

/// The numbers that describe five seconds of movement to ``Classifier``. None changes if the device is turned.
///
/// A *tick* is one of the evenly spaced accelerometer samples that ``Resampler`` makes, 25.6 to a second. A *window* is
/// the five seconds of ticks that are described at once. A *bin* is one frequency of the window's Fourier transform:
/// bin n is n × 0.2 Hz. The *magnitude* is the length of the acceleration vector. Accelerations are in g.
///
/// `training/features.py` computes the same numbers in the same order, and a test checks that the two agree. The
/// network was trained on them, so a change to any constant here needs new weights.
package struct Features: Sendable {
    /// The length of a window, which is five seconds.
    package static let windowTicks = 128
    /// The distance from the start of one window to the next, so that they overlap by half. It is therefore also the
    /// length of half a window.
    package static let hopTicks = 64
    /// How many features there are:
    /// - 36 from three power spectra. Each gives 5 powers of bands, 4 measures of regularity and 3 of frequency.
    /// - 8 for the shape of the magnitude over time.
    /// - 1 for the tilt.
    static let count = 45

    /// The bins of each frequency band whose power is a feature. Bins are 0.2 Hz apart.
    private static let bands = [1..<3, 3..<7, 7..<12, 12..<19, 19..<Fourier.binCount]
    /// The bins from 0.6 Hz up, in which a rhythm is looked for.
    private static let rhythmBins = 3..<Fourier.binCount
    /// The periods, in ticks, of running steps (about 0.3 to 0.4 seconds), of walking steps (0.4 to 0.8), and of a pair
    /// of steps or a turn of the pedals (0.9 to 1.8).
    private static let periods = [7..<11, 11..<22, 22..<46]
    /// The lags, in ticks, at which the autocorrelation is computed.
    private static let lags = 3..<46
    /// The lags, in ticks, up to one walking step. A steady rhythm has a deep trough of autocorrelation among them.
    private static let troughLags = 3..<22
    /// About the noise of a phone's sensor, in g². Adding it to a power keeps logarithms and quotients finite.
    private static let noisePower = 1e-6
    /// What each power is divided by. The training script divides each amplitude by 40, and a power is the square of an
    /// amplitude, so this is 40 squared.
    private static let powerScale = 1600.0
    /// Added to the length of gravity, in g, to avoid dividing by zero.
    private static let gravityEpsilon = 1e-9
    /// Added to a sum of cubed shares, to avoid dividing by zero.
    private static let shareEpsilon = 1e-12
    /// The width of the moving average that smooths the magnitude. `smoothedMagnitude` adds up exactly three ticks.
    private static let smoothingTicks = 3
    /// The length of a quarter of the smoothed magnitude. Smoothing leaves 126 of a window's 128 ticks. The first two
    /// of those are skipped, so that the other 124 divide by four.
    private static let quarterTicks = 31

    /// The features, in the order of the network's inputs.
    package private(set) var values: [Double] = []
    /// The spectrum of the acceleration's magnitude, for ``StepCounter``. Each bin is a complex number, with its real
    /// part in `x` and its imaginary part in `y`.
    let spectrum: [SIMD2<Double>]

    /// - Parameter ticks: One window of accelerations, in g, with gravity.
    package init(_ ticks: [SIMD3<Double>]) {
        // In each signal, the elements (or lanes) x, y and z hold the acceleration, and w holds its magnitude.
        let signals = ticks.map { SIMD4($0, ($0 * $0).sum().squareRoot()) }
        let firstHalfSum = signals[..<Self.hopTicks].reduce(.zero, +)
        let secondHalfSum = signals[Self.hopTicks...].reduce(.zero, +)
        let mean = (firstHalfSum + secondHalfSum) / Double(Self.windowTicks)

        // The mean, which is mostly gravity, is taken out, and the ends are faded so that they add no false
        // frequencies.
        let faded = zip(signals, Fourier.hannWindow).map { signal, fade in (signal - mean) * fade }
        let spectra = Fourier.transform(faded)
        spectrum = zip(spectra.real, spectra.imaginary).map { real, imaginary in SIMD2(real.w, imaginary.w) }

        values.reserveCapacity(Self.count)
        appendFeatures(of: spectra, up: Self.directionOfGravity(in: mean))
        appendShape(ofMagnitude: Self.smoothedMagnitude(of: signals, less: mean.w))
        appendTilt(change: secondHalfSum - firstHalfSum)
    }

    /// The vertical, as a vector of length 1 whose `w` is 0. Over a whole window the person's movements mostly cancel
    /// out, so the mean acceleration is taken to be gravity.
    private static func directionOfGravity(in mean: SIMD4<Double>) -> SIMD4<Double> {
        var gravity = mean
        gravity.w = 0
        let length = (gravity * gravity).sum().squareRoot()
        return gravity / (length + gravityEpsilon)
    }

    private static func logPower(_ power: Double) -> Double { log10(power + noisePower) }

    // MARK: - Frequencies

    /// Describes the vertical movement, the horizontal movement and the magnitude, in that order.
    private mutating func appendFeatures(of spectra: Fourier.Spectra, up: SIMD4<Double>) {
        let bins = zip(spectra.real, spectra.imaginary)
        let powerByLane: [SIMD4<Double>] = bins.map { real, imaginary in
            (real * real + imaginary * imaginary) / Self.powerScale
        }
        let vertical: [Double] = bins.map { real, imaginary in
            let realUp = (real * up).sum()
            let imaginaryUp = (imaginary * up).sum()
            return (pow(realUp, 2) + pow(imaginaryUp, 2)) / Self.powerScale
        }
        let horizontal: [Double] = zip(powerByLane, vertical).map { power, verticalPower in
            max(power.x + power.y + power.z - verticalPower, 0)
        }
        appendFeatures(ofPower: vertical)
        appendFeatures(ofPower: horizontal)
        appendFeatures(ofPower: powerByLane.map(\.w))
    }

    /// Describes how strong, how regular and how fast a movement is, from its power in each bin.
    private mutating func appendFeatures(ofPower power: [Double]) {
        for band in Self.bands { values.append(Self.logPower(power[band].reduce(0, +))) }

        let totalPower = power[Self.rhythmBins].reduce(Self.noisePower, +)
        appendRegularity(of: power, totalPower: totalPower)
        appendFrequencies(of: power, totalPower: totalPower)
    }

    /// Appends how well the movement repeats at each kind of period, which is the highest autocorrelation in each range
    /// of `periods`. Then appends the lowest autocorrelation among `troughLags`.
    private mutating func appendRegularity(of power: [Double], totalPower: Double) {
        // An autocorrelation is the cosine transform of a power spectrum. The `x` of each point on the circle is a
        // cosine.
        let unitCircle = Fourier.unitCircle
        var autocorrelation = [Double](repeating: 0, count: Self.lags.upperBound)
        for bin in Self.rhythmBins {
            let share = power[bin] / totalPower
            for lag in Self.lags {
                autocorrelation[lag] += share * unitCircle[Fourier.angleIndex(bin: bin, tick: lag)].x
            }
        }
        for period in Self.periods { values.append(autocorrelation[period].max() ?? 0) }
        values.append(autocorrelation[Self.troughLags].min() ?? 0)
    }

    /// Appends the mean frequency, the dominant frequency, and how concentrated the power is in a few bins.
    private mutating func appendFrequencies(of power: [Double], totalPower: Double) {
        var meanBin = 0.0
        var sumOfSquares = 0.0
        // Weighting by the cube of each share picks out the peak, with no sudden jump when another bin overtakes it.
        var sumOfCubes = 0.0
        var binsWeightedByCubes = 0.0
        for bin in Self.rhythmBins {
            let share = power[bin] / totalPower
            let square = share * share
            meanBin += Double(bin) * share
            sumOfSquares += square
            sumOfCubes += square * share
            binsWeightedByCubes += square * Double(bin) * share
        }
        let dominantBin = binsWeightedByCubes / (sumOfCubes + Self.shareEpsilon)
        values.append(meanBin / Fourier.binsPerHertz)
        values.append(dominantBin / Fourier.binsPerHertz)
        values.append(sumOfSquares.squareRoot())
    }

    // MARK: - Shape over time

    /// The moving average of the magnitude, with the window's mean magnitude subtracted.
    private static func smoothedMagnitude(of signals: [SIMD4<Double>], less mean: Double) -> [Double] {
        (smoothingTicks - 1..<windowTicks).map { (tick: Int) -> Double in
            let sum = signals[tick - 2].w + signals[tick - 1].w + signals[tick].w
            return sum / Double(smoothingTicks) - mean
        }
    }

    /// Appends the skewness and kurtosis, the power in each quarter and the spread of those, and the deepest dip in the
    /// second half.
    private mutating func appendShape(ofMagnitude magnitude: [Double]) {
        var sumOfSquares = 0.0
        var sumOfCubes = 0.0
        var sumOfFourthPowers = 0.0
        for value in magnitude {
            let square = value * value
            sumOfSquares += square
            sumOfCubes += value * square
            sumOfFourthPowers += square * square
        }
        let count = Double(magnitude.count)
        let variance = sumOfSquares / count + Self.noisePower
        let skewness = sumOfCubes / count / pow(variance, 3.0 / 2)
        let kurtosis = sumOfFourthPowers / count / (variance * variance)
        // Both can be very large, so `tanh` and `log10` squeeze them into a small range, like the network's other
        // inputs. Halving the skewness makes `tanh` level off later, and adding 1 keeps the logarithm finite.
        values.append(tanh(skewness / 2))
        values.append(log10(kurtosis + 1))

        let skippedTicks = magnitude.count % Self.quarterTicks
        let quarters = stride(from: skippedTicks, to: magnitude.count, by: Self.quarterTicks).map { start in
            Self.logPower(Self.variance(of: magnitude[start..<start + Self.quarterTicks]))
        }
        let strongestQuarter = quarters.max() ?? 0
        let weakestQuarter = quarters.min() ?? 0
        values += quarters
        values.append(strongestQuarter - weakestQuarter)
        let secondHalf = magnitude[Self.hopTicks...]
        values.append(secondHalf.min() ?? 0)
    }

    private static func variance(of values: ArraySlice<Double>) -> Double {
        let count = Double(values.count)
        let mean = values.reduce(0, +) / count
        let meanSquare = values.reduce(0) { sum, value in sum + value * value } / count
        return max(meanSquare - mean * mean, 0)
    }

    /// Appends how far the device tilted during the window. A tilt moves gravity between the axes, so it shows as a
    /// difference between the mean accelerations of the window's two halves.
    ///
    /// - Parameter change: The sum of the window's second half, less the sum of its first.
    private mutating func appendTilt(change: SIMD4<Double>) {
        let squaredChangeOfMean = change * change / Double(Self.hopTicks * Self.hopTicks)
        values.append(Self.logPower(squaredChangeOfMean.x + squaredChangeOfMean.y + squaredChangeOfMean.z))
    }
}
