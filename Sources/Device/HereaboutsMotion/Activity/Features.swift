import Foundation

/// What the classifier is shown of five seconds. No feature changes if the device is turned. `training/features.py` computes the same.
package struct Features: Sendable {
    package static let window = 128
    package static let hop = 64
    /// They are 0.2 Hz apart. Nothing above 6 Hz is used, so that a source's own sample rate cannot show.
    static let bins = 31
    static let hann = (0..<window).map { 0.5 - 0.5 * turns[$0].x }
    /// Cosine and sine, once round.
    static let turns = (0..<window).map {
        SIMD2(cos(2 * Double.pi * Double($0) / Double(window)), sin(2 * Double.pi * Double($0) / Double(window)))
    }

    private static let bands = [1..<3, 3..<7, 7..<12, 12..<19, 19..<bins]
    /// In ticks: running steps, walking steps, and strides or turns of the pedals.
    private static let lags = [7..<11, 11..<22, 22..<46]
    /// In g squared: about the noise of a phone's sensor.
    private static let floor = 1e-6

    package private(set) var values: [Double] = []
    /// Of the acceleration's size, for counting steps.
    let spectrum: [SIMD2<Double>]

    package init(_ ticks: [SIMD3<Double>]) {
        let (count, half) = (Double(Self.window), Self.hop)
        let all = ticks.map { SIMD4($0, ($0 * $0).sum().squareRoot()) }
        let (early, late) = (all[..<half].reduce(.zero, +), all[half...].reduce(.zero, +))
        let mean = (early + late) / count
        var up = mean
        up.w = 0
        up /= (up * up).sum().squareRoot() + 1e-9

        let (real, imaginary) = Self.transform(zip(all, Self.hann).map { ($0 - mean) * $1 })
        spectrum = zip(real, imaginary).map { SIMD2($0.w, $1.w) }
        let vertical = zip(real, imaginary).map { (pow(($0 * up).sum(), 2) + pow(($1 * up).sum(), 2)) / 1600 }
        let power = zip(real, imaginary).map { ($0 * $0 + $1 * $1) / 1600 }
        values.reserveCapacity(45)
        describe(vertical)
        describe(zip(power, vertical).map { max($0.x + $0.y + $0.z - $1, 0) })
        describe(power.map(\.w))

        let smooth = (2..<Self.window).map { (all[$0 - 2].w + all[$0 - 1].w + all[$0].w) / 3 - mean.w }
        let moments = smooth.reduce(SIMD3<Double>.zero) { $0 + SIMD3(1, $1, $1 * $1) * ($1 * $1) } / (count - 2)
        let variance = moments.x + Self.floor
        let quarters = stride(from: 2, to: smooth.count, by: 31).map { start in
            let sums = smooth[start..<start + 31].reduce(SIMD2<Double>.zero) { $0 + SIMD2($1, $1 * $1) } / 31
            return Self.level(max(sums.y - sums.x * sums.x, 0))
        }
        let tilt = (late - early) * (late - early) / Double(half * half)
        values += [tanh(moments.y / pow(variance, 1.5) / 2), log10(moments.z / (variance * variance) + 1)] + quarters
        values += [
            (quarters.max() ?? 0) - (quarters.min() ?? 0), smooth[half...].min() ?? 0,
            Self.level(tilt.x + tilt.y + tilt.z),
        ]
    }

    private static func level(_ power: Double) -> Double { log10(power + floor) }

    /// So few bins are wanted that the plain sum is as quick as a fast transform.
    private static func transform(_ signal: [SIMD4<Double>]) -> ([SIMD4<Double>], [SIMD4<Double>]) {
        var (real, imaginary) = ([SIMD4<Double>](), [SIMD4<Double>]())
        turns.withUnsafeBufferPointer { turns in
            for bin in 0..<bins {
                var (cosines, sines) = (SIMD4<Double>.zero, SIMD4<Double>.zero)
                for tick in 0..<window {
                    cosines += signal[tick] * turns[bin * tick & (window - 1)].x
                    sines -= signal[tick] * turns[bin * tick & (window - 1)].y
                }
                real.append(cosines)
                imaginary.append(sines)
            }
        }
        return (real, imaginary)
    }

    /// How strong, how fast and how regular one direction's movement is.
    private mutating func describe(_ power: [Double]) {
        let (total, turns) = (power[3...].reduce(Self.floor, +), Self.turns)
        var (echoes, sums) = ([Double](repeating: 0, count: 46), SIMD4<Double>.zero)
        for bin in 3..<Self.bins {
            let share = power[bin] / total
            for lag in 3..<46 { echoes[lag] += share * turns[bin * lag & (Self.window - 1)].x }
            sums += SIMD4(Double(bin), share * share * Double(bin), share * share, share) * share
        }
        values += Self.bands.map { Self.level(power[$0].reduce(0, +)) } + Self.lags.map { echoes[$0].max() ?? 0 }
        values += [echoes[3..<22].min() ?? 0, sums.x / 5, sums.y / (sums.z + 1e-12) / 5, sums.w.squareRoot()]
    }
}
