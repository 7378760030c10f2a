import Foundation

/// One number for each of stationary, walking, running, cycling and automotive. The last three lanes are zero.
package typealias Odds = SIMD8<Double>

extension Odds {
    static let (stationary, walking, running, cycling, automotive) = (0, 1, 2, 3, 4)

    static func of(_ five: Double...) -> Odds { Odds(five + [0, 0, 0]) }

    var normalized: Odds { self / Swift.max(sum(), .leastNormalMagnitude) }
    var best: Int { (0..<5).max { self[$0] < self[$1] } ?? 0 }
}

/// A network of 45 inputs, two hidden layers and five outputs, which `training/train.py` trains.
package struct Classifier: Sendable {
    private static let sizes = [45, 48, 24, 5]

    package static let shipped = Classifier(weights: weights)

    /// For each neuron, its weights and then its bias.
    private let numbers: [Double]

    /// - Parameter weights: Little-endian 32-bit floats in base 64.
    package init(weights: String) {
        let bytes = [UInt8](Data(base64Encoded: weights, options: .ignoreUnknownCharacters) ?? Data())
        numbers = stride(from: 0, to: bytes.count - 3, by: 4).map { start in
            Double(Float(bitPattern: bytes[start..<start + 4].reversed().reduce(0) { $0 << 8 | UInt32($1) }))
        }
        precondition(
            numbers.count == zip(Self.sizes, Self.sizes.dropFirst()).reduce(0) { $0 + ($1.0 + 1) * $1.1 },
            "The weights are for another network.")
    }

    package func odds(of features: [Double]) -> Odds {
        var (inputs, start) = (features, 0)
        for size in Self.sizes.dropFirst() {
            inputs = (0..<size).map { _ in
                var sum = numbers[start + inputs.count]
                for index in inputs.indices { sum += inputs[index] * numbers[start + index] }
                start += inputs.count + 1
                return size == 5 ? sum : max(sum, 0)
            }
        }
        let top = inputs.max() ?? 0
        return Odds(inputs.map { exp($0 - top) } + [0, 0, 0]).normalized
    }
}
