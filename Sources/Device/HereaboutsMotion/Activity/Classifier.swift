import Foundation

/// A small neural network that gives the probability of each activity, from the ``Features`` of one window, which is
/// five seconds of accelerometer samples.
///
/// `training/train.py` trains it and writes `Weights.swift`. ``MotionTracker`` runs it.
package struct Classifier: Sendable {
    /// The network that ships with the library. Its `weights` are the constant in `Weights.swift`.
    package static let shipped = Classifier(weights: weights)

    /// The number of neurons in each hidden layer. These must match the training script, or its weights will not fit.
    private static let hiddenLayerSizes = [48, 24]

    /// For each neuron in turn, layer by layer, its weights and then its bias.
    private let parameters: [Double]

    /// - Parameter weights: The parameters, as little-endian 32-bit floats in base 64.
    package init(weights: String) {
        let bytes = [UInt8](Data(base64Encoded: weights, options: .ignoreUnknownCharacters) ?? Data())
        let floatSize = MemoryLayout<Float>.size
        parameters = stride(from: 0, through: bytes.count - floatSize, by: floatSize).map { offset in
            let bits = bytes.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: UInt32.self) }
            return Double(Float(bitPattern: UInt32(littleEndian: bits)))
        }
        precondition(parameters.count == Self.parameterCount, "The weights are for another network.")
    }

    /// The probability of each activity, given one window's ``Features/values``. The probabilities add up to 1.
    package func probabilities(of features: [Double]) -> ActivityVector {
        var nextParameter = 0
        var activations = features
        for size in Self.hiddenLayerSizes {
            activations = weightedSums(of: activations, neurons: size, nextParameter: &nextParameter)
            // The activation function is ReLU.
            for index in activations.indices { activations[index] = max(activations[index], 0) }
        }
        let scores = weightedSums(of: activations, neurons: ActivityClass.count, nextParameter: &nextParameter)
        return Self.softmax(scores)
    }

    /// Runs one layer, whose parameters start at `nextParameter`, and moves that index past them.
    private func weightedSums(of inputs: [Double], neurons: Int, nextParameter: inout Int) -> [Double] {
        (0..<neurons).map { _ in
            let bias = parameters[nextParameter + inputs.count]
            var sum = bias
            for index in inputs.indices { sum += inputs[index] * parameters[nextParameter + index] }
            nextParameter += inputs.count + 1
            return sum
        }
    }

    private static func softmax(_ scores: [Double]) -> ActivityVector {
        // Subtracting the highest score keeps `exp` from overflowing.
        let highest = scores.max() ?? 0
        var exponentials = ActivityVector.zero
        for (index, score) in scores.enumerated() { exponentials[index] = exp(score - highest) }
        return exponentials.normalized
    }

    /// How many weights and biases the network has.
    private static var parameterCount: Int {
        let layerSizes = [Features.count] + hiddenLayerSizes + [ActivityClass.count]
        var count = 0
        // Each neuron has a weight for each of its inputs, and one bias.
        for (inputs, neurons) in zip(layerSizes, layerSizes.dropFirst()) { count += (inputs + 1) * neurons }
        return count
    }
}
