import Foundation

/// Counts steps by following the phase of the body's bounce. A narrow band round the cadence ignores the second bump of a
/// footfall and the swing of a leg or an arm, so that the device may be anywhere.
struct StepCounter: Sendable {
    struct Count {
        var steps = 0.0
        var meters = 0.0
    }

    private static let binHertz = 0.2
    /// In g. Below this it is a tremor, or a shuffle on the spot.
    private static let leastBounce = 0.02

    /// The power in each bin over the last few windows, so that one stumble does not move the cadence.
    private var recent = [Double](repeating: 0, count: Features.bins)
    private var usualBounce: Double?

    /// Counts in the middle half of a window.
    ///
    /// - Parameter isNearRide: A bumpy road can shake a bus at a walker's rate, but seldom as evenly.
    mutating func count(in spectrum: [SIMD2<Double>], isRunning: Bool, isNearRide: Bool) -> Count {
        let power = spectrum.map { ($0 * $0).sum() }
        let total = max(power.reduce(0, +), .leastNormalMagnitude)
        recent = zip(recent, power).map { 0.6 * $0 + $1 / total }
        let (center, width) = isRunning ? (2.75, 0.55) : (1.75, 0.45)
        let scores = recent.enumerated().map { $1 * Self.bell($0, center, width) }
        let peak = (3..<Features.bins - 5).max { scores[$0] < scores[$1] } ?? 9
        let hertz =
            (peak - 1...peak + 1).reduce(0) { $0 + scores[$1] * Double($1) * Self.binHertz }
            / max(scores[peak - 1...peak + 1].reduce(0, +), .leastNormalMagnitude)

        let wave = Self.wave(spectrum, round: hertz)
        let sizes = wave.map { ($0 * $0).sum().squareRoot() }
        let bounce = sizes.reduce(0, +) / Double(sizes.count)
        let usual = 0.8 * (usualBounce ?? bounce) + 0.2 * bounce
        usualBounce = usual
        // Handling the device spreads the power.
        guard
            power[peak - 1...peak + 1].reduce(0, +) >= (isNearRide ? 0.75 : 0.45)
                * power[max(peak - 4, 2)...peak + 4].reduce(0, +)
        else { return Count() }
        let steps = wave.indices.dropFirst().reduce(0.0) { sum, tick in
            let (a, b) = (wave[tick - 1], wave[tick])
            return sum
                + (sizes[tick] > max(Self.leastBounce, 0.15 * usual)
                    ? atan2(a.x * b.y - a.y * b.x, (a * b).sum()) / (2 * .pi) : 0)
        }
        // A quicker pace means a harder bounce and a longer step: Weinberg's rule, from peak to trough of a sine of this power.
        let swing = 2 * (power[3...(isRunning ? 18 : 15)].reduce(0, +) / 1536).squareRoot()
        let length = 0.865 * pow(swing, 0.25) * (isRunning ? min(max(hertz / 2.7, 0.9), 1.3) : 1)
        return Count(steps: max(steps, 0), meters: max(steps, 0) * length)
    }

    private static func bell(_ bin: Int, _ center: Double, _ width: Double) -> Double {
        exp(-pow((Double(bin) * binHertz - center) / width, 2) / 2)
    }

    /// The bounce as a turning arrow, at each tick of the middle half.
    private static func wave(_ spectrum: [SIMD2<Double>], round hertz: Double) -> [SIMD2<Double>] {
        let (turns, hann) = (Features.turns, Features.hann)
        let band = spectrum.enumerated().map { (bin: $0, gain: bell($0, hertz, 0.35), value: $1) }.filter {
            $0.gain > 0.002
        }
        return (Features.hop / 2...Features.hop * 3 / 2).map { tick in
            band.reduce(SIMD2<Double>.zero) { sum, each in
                let turn = turns[each.bin * tick & (Features.window - 1)]
                return sum + SIMD2(
                    each.value.x * turn.x - each.value.y * turn.y, each.value.x * turn.y + each.value.y * turn.x)
                    * each.gain
            } / (64 * hann[tick])
        }
    }
}
