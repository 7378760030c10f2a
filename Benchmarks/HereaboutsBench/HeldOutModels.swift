import Foundation
import HereaboutsMotion
import HereaboutsText

/// Activity classifiers that were each trained without some people, or without one whole data set.
///
/// The shipped classifier was trained on the benchmark's own recordings, so ``MotionBench`` would flatter it. It scores
/// each recording with one of these instead. They are kept in `Benchmarks/held-out-models.json`.
struct HeldOutModels: Sendable {
    private var classifiersByPerson: [String: Classifier] = [:]
    private var classifiersBySource: [String: Classifier] = [:]

    init() throws {
        let benchmarksFolder = URL(fileURLWithPath: #filePath).deletingLastPathComponent().deletingLastPathComponent()
        let path = benchmarksFolder.appendingPathComponent("held-out-models.json").path
        let models = try JSONValue(parsing: TextFile(path: path).text, file: path).elements ?? []

        // Each model lists the people, or names the data set, that it never saw.
        for model in models {
            let classifier = Classifier(weights: model["weights"]?.text ?? "")
            for person in model["people"]?.elements ?? [] {
                classifiersByPerson[person.text ?? ""] = classifier
            }
            if let source = model["source"]?.text {
                classifiersBySource[source] = classifier
            }
        }
    }

    /// Someone who is in no model's list is new to the shipped classifier too.
    func classifier(withoutPerson person: String) -> Classifier {
        classifiersByPerson[person] ?? .shipped
    }

    /// A data set that no model names is new to the shipped classifier too.
    func classifier(withoutSource source: String) -> Classifier {
        classifiersBySource[source] ?? .shipped
    }
}
