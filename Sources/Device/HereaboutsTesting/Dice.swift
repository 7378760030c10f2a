import Foundation
import HereaboutsGeo

/// Seeded randomness (SplitMix64) with its own arithmetic, so that a run does not change with the standard library.
package struct Dice: RandomNumberGenerator, Sendable {
    private var state: UInt64

    package init(seed: UInt64) {
        state = seed
    }

    package mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var bits = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
        bits = (bits ^ (bits >> 27)) &* 0x94D0_49BB_1331_11EB
        return bits ^ (bits >> 31)
    }

    /// An independent stream, so that one part's draws do not shift another's.
    package mutating func split() -> Dice { Dice(seed: next()) }

    package mutating func uniform(_ range: ClosedRange<Double> = 0...1) -> Double {
        range.lowerBound + (range.upperBound - range.lowerBound) * Double(next() >> 11) * 0x1p-53
    }

    package mutating func pick(_ range: ClosedRange<Int>) -> Int {
        range.lowerBound + Int(next() % UInt64(range.count))
    }

    package mutating func chance(_ probability: Double) -> Bool { uniform() < probability }

    /// Two independent standard normal values, by Box and Muller's method.
    package mutating func normalPair() -> SIMD2<Double> {
        let (length, angle) = ((-2 * log(1 - uniform())).squareRoot(), uniform(0...2 * .pi))
        return SIMD2(cos(angle), sin(angle)) * length
    }

    mutating func seconds(_ delay: PhoneProfile.Delay) -> Double {
        guard delay.median > 0 else { return 0 }
        return delay.median * exp(normalPair().x * log(delay.percentile95 / delay.median) / 1.645)
    }
}

/// A position error that wanders, as real ones do: a Gauss–Markov process on each axis.
struct Wander {
    private var dice: Dice
    private var offset: SIMD2<Double>
    private var second = 0

    init(dice: Dice) {
        self.dice = dice
        offset = self.dice.normalPair()
    }

    mutating func displace(_ point: UnitVector, sigmaMeters: Double, at now: Int) -> UnitVector {
        guard sigmaMeters > 0 else { return point }
        if now > second {
            let kept = exp(-Double(now - second) / PhoneProfile.errorCorrelationSeconds)
            offset = offset * kept + dice.normalPair() * (1 - kept * kept).squareRoot()
            second = now
        }
        return point.displaced(by: offset * sigmaMeters)
    }
}

extension UnitVector {
    /// Moves north and east by a few metres. It runs every simulated second, so it avoids trigonometry.
    func displaced(by meters: SIMD2<Double>) -> UnitVector {
        let east = UnitVector(x: -y, y: x, z: 0).normalized ?? UnitVector(x: 0, y: 1, z: 0)
        let north = UnitVector(x: -z * east.y, y: z * east.x, z: x * east.y - y * east.x)
        return (self + (north * meters.x + east * meters.y) * (1 / Earth.radiusMeters)).normalized ?? self
    }
}
