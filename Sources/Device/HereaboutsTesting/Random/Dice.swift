import Foundation

/// A seeded random number generator, for the simulator, the benchmarks and the tests.
///
/// It uses the SplitMix64 algorithm. It has its own ways to draw from a range, so that a seed gives the same run
/// whatever the standard library's `random(in:)` does in later releases.
package struct Dice: RandomNumberGenerator, Sendable {
    private var state: UInt64

    package init(seed: UInt64) {
        state = seed
    }

    /// Returns the next 64 random bits. The constants and shifts are SplitMix64's own.
    package mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var bits = state
        bits = (bits ^ (bits >> 30)) &* 0xBF58_476D_1CE4_E5B9
        bits = (bits ^ (bits >> 27)) &* 0x94D0_49BB_1331_11EB
        return bits ^ (bits >> 31)
    }

    /// Returns an independent generator. Give one to each part of a simulation, so that one part's draws do not shift
    /// another's.
    package mutating func split() -> Dice {
        Dice(seed: next())
    }

    /// Returns a number that is equally likely to be anywhere in a range.
    package mutating func uniform(_ range: ClosedRange<Double> = 0...1) -> Double {
        // A `Double` holds 53 bits exactly, so the top 53 are taken, and scaled by 2⁻⁵³ to a fraction.
        let topBits = Double(next() >> 11)
        let width = range.upperBound - range.lowerBound
        return range.lowerBound + width * topBits * 0x1p-53
    }

    /// Returns one of the whole numbers in a range.
    package mutating func pick(_ range: ClosedRange<Int>) -> Int {
        range.lowerBound + Int(next() % UInt64(range.count))
    }

    /// Returns true with a probability from 0 to 1.
    package mutating func chance(_ probability: Double) -> Bool {
        uniform() < probability
    }

    /// Returns two independent values from the standard normal distribution, by the Box–Muller transform.
    package mutating func normalPair() -> SIMD2<Double> {
        // `uniform()` may be 0 but is never 1, so subtracting it from 1 keeps the logarithm finite.
        let length = (-2 * log(1 - uniform())).squareRoot()
        let angle = uniform(0...2 * .pi)
        return SIMD2(cos(angle), sin(angle)) * length
    }
}
