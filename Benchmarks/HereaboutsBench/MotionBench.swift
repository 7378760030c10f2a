import Foundation
import HereaboutsFormats
import HereaboutsHeap
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText

/// Activities and steps on labelled recordings, each judged by a model that never saw its person, or its source.
struct MotionBench {
    private struct Recording: Sendable {
        let name: String
        let source: String
        let person: String
        let activity: String
        let steps: Double?
        let samples: [AccelerometerSample]
    }

    private struct Result: Sendable {
        let recording: Recording
        /// For each activity that was found, with hindsight and live.
        var seconds: [[String: Double]] = [[:], [:]]
        var strides: [MotionTracker.Stride] = []

        var steps: Double { strides.reduce(0) { $0 + $1.steps } }
    }

    private static let classes = ["stationary", "walking", "running", "cycling", "automotive"]

    private let recordings: [Recording]
    private let byPerson: [String: Classifier]
    private let bySource: [String: Classifier]

    init(folder: String) throws {
        let table = try Table(
            TextFile(path: folder + "/index.csv"),
            requiring: [Table.Column(names: ["file"]), Table.Column(names: ["activity"])])
        recordings = try table.rows.map { row in
            let cell = { (name: String) in row[table.position(of: Table.Column(names: [name]))] ?? "" }
            var samples: [AccelerometerSample] = []
            _ = try SensorFile(path: "\(folder)/\(cell("file"))") { samples.append($0) }
            return Recording(
                name: cell("file"), source: cell("dataset"), person: cell("subject"), activity: cell("activity"),
                steps: Double(cell("steps")), samples: samples)
        }
        let path = URL(fileURLWithPath: #filePath).deletingLastPathComponent().deletingLastPathComponent()
            .appendingPathComponent("held-out-models.json").path
        let folds =
            try JSONValue(parsing: TextFile(path: path).text, file: path).elements?.map {
                ($0, Classifier(weights: $0["weights"]?.text ?? ""))
            } ?? []
        byPerson = Dictionary(
            folds.flatMap { fold, model in (fold["people"]?.elements ?? []).map { ($0.text ?? "", model) } }
        ) { $1 }
        bySource = Dictionary(folds.compactMap { fold, model in fold["source"]?.text.map { ($0, model) } }) { $1 }
    }

    /// Someone who is in no fold is new to the shipped model.
    func targets() -> [Target] {
        let (byPerson, bySource) = (byPerson, bySource)
        let results = recordings.concurrentMap { Self.run($0, byPerson[$0.person] ?? .shipped) }
        let strangers = recordings.concurrentMap { Self.run($0, bySource[$0.source] ?? .shipped) }
        Bench.table(
            ["F1"] + Self.classes,
            [("People never seen", results, 0), ("The same, live", results, 1), ("Sources never seen", strangers, 0)]
                .map { name, results, kind in
                    [name] + Self.scores(results, kind).map { String(format: "%.2f", $0) }
                })
        let errors = results.compactMap { result in result.recording.steps.map { abs(result.steps - $0) / $0 } }
        let rides = results.filter { $0.recording.activity == "automotive" }
        let hours = rides.reduce(0) { $0 + $1.seconds[0].values.reduce(0, +) } / 3600
        for ride in rides where ride.steps >= 1 {
            let times = [ride.strides.first?.start, ride.strides.last?.end].map {
                Int($0?.since(ride.recording.samples[0].time) ?? 0)
            }
            print(
                "\(ride.recording.name): \(Int(ride.steps)) steps, from \(times[0]) s to \(times[1]) s of \(Int(ride.seconds[0].values.reduce(0, +)))"
            )
        }
        let mean = { (values: [Double]) in values.reduce(0, +) / Double(max(values.count, 1)) }
        let (running, walking) = (delays(from: "walking", to: "running"), delays(from: "stationary", to: "walking"))
        for (name, delays) in [("Running", running), ("Walking", walking)] {
            let (median, worst) = (delays[delays.count / 2], delays[delays.count - 1])
            print(
                "\(name) begun \(delays.count) times: " + String(format: "median %.1f s, worst %.1f s", median, worst))
        }
        return [
            Target("Macro-F1, people never seen (reference .96)", mean(Self.scores(results, 0)), atLeast: 0.95, ""),
            Target(
                "Macro-F1, sources never seen (reference .77 with sources added)", mean(Self.scores(strangers, 0)),
                atLeast: 0.8, ""),
            Target("Mean step error (reference 1.6%; Samsung's hardware 1.0%)", 100 * mean(errors), under: 1.5, "%"),
            Target(
                "Steps an hour in recordings of vehicles (reference 616)",
                rides.reduce(0) { $0 + $1.steps } / max(hours, 0.001), under: 20, "steps"),
            Target("Running recognised, 9 times in 10", running[running.count * 9 / 10], under: 5, "s"),
            Target("Walking recognised, 9 times in 10", walking[walking.count * 9 / 10], under: 10, "s"),
        ]
    }

    private static func run(_ recording: Recording, _ classifier: Classifier) -> Result {
        var (tracker, result, last) = (
            MotionTracker(classifier: classifier), Result(recording: recording), [MotionActivity?.none, nil]
        )
        func take(_ output: MotionTracker.Output) {
            func note(_ activity: MotionActivity, _ kind: Int) {
                if let before = last[kind] {
                    result.seconds[kind][before.name, default: 0] += activity.start.since(before.start)
                }
                last[kind] = activity
            }
            switch output {
            case .settled(let activity): note(activity, 0)
            case .live(let activity): note(activity, 1)
            case .stepped(let stride): result.strides.append(stride)
            }
        }
        for sample in recording.samples { tracker.add(sample, take) }
        tracker.finish(take)
        return result
    }

    /// By time. `moving` and `unknown` count as wrong.
    private static func scores(_ results: [Result], _ kind: Int) -> [Double] {
        classes.map { name in
            let own = results.filter { $0.recording.activity == name }.map { $0.seconds[kind] }
            let (right, found) = (
                own.reduce(0) { $0 + ($1[name] ?? 0) }, results.reduce(0) { $0 + ($1.seconds[kind][name] ?? 0) }
            )
            return 2 * right / max(found + own.reduce(0) { $0 + $1.values.reduce(0, +) }, 1)
        }
    }

    /// Joins the middles of two recordings of one person, at a different moment of the beat each time.
    private func delays(from before: String, to after: String) -> [Double] {
        let long = recordings.filter { $0.samples[$0.samples.count - 1].time.since($0.samples[0].time) > 45 }
        let delays = long.filter { $0.activity == after }.enumerated().compactMap { number, second -> Double? in
            guard let first = long.first(where: { $0.person == second.person && $0.activity == before }) else {
                return nil
            }
            let join = 20 + Double(number % 10) / 4
            let part = { (recording: Recording, start: Double, seconds: Double) in
                recording.samples.compactMap { sample -> AccelerometerSample? in
                    let offset = sample.time.since(recording.samples[0].time) - 10
                    var sample = sample
                    sample.time = Date(timeIntervalSince1970: start + offset)
                    return (0..<seconds).contains(offset) ? sample : nil
                }
            }
            var (tracker, seen) = (MotionTracker(classifier: byPerson[second.person] ?? .shipped), Double?.none)
            for sample in part(first, 0, join) + part(second, join, 30) where seen == nil {
                let delay = sample.time.timeIntervalSince1970 - join
                tracker.add(sample) {
                    if case .live(let activity) = $0, activity.name == after, delay > 0 { seen = delay }
                }
            }
            return seen ?? 30
        }
        return delays.isEmpty ? [.infinity] : delays.sorted()
    }

    /// A day of walking at 50 Hz, which is the most work, read from a file.
    static func speed() throws -> [Target] {
        let file = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-day-\(UUID()).csv")
        defer { try? FileManager.default.removeItem(at: file) }
        let second = (0..<50).map { tick -> String in
            let angle = Double(tick) * 0.08 * .pi
            let (sway, bounce): (Double, Double) = (0.1 * cos(angle), -1 - 0.3 * sin(angle))
            return String(format: ".%02d,0.0312,%.4f,%.4f\n", 2 * tick, sway, bounce)
        }
        try Data(("t,x,y,z\n" + (0..<86_400).map { whole in second.map { "\(whole)" + $0 }.joined() }.joined()).utf8)
            .write(to: file)
        var (tracker, steps, heap) = (MotionTracker(), 0.0, [Int]())
        let time = try ContinuousClock().measure {
            _ = try SensorFile(path: file.path) { sample in
                tracker.add(sample) { output in
                    guard case .stepped(let stride) = output else { return }
                    if Int(steps + stride.steps) / 10_000 > heap.count { heap.append(hereabouts_heap_bytes()) }
                    steps += stride.steps
                }
            }
        }
        guard abs(steps - 172_800) < 1000 else { throw FieldError("a day at two steps a second came to \(steps)") }
        return [
            Target("A day of 50 Hz samples, from its file", time.seconds, under: 5, "s"),
            Target(
                "Growth of the heap over that day", Double(max((heap.last ?? 0) - (heap.first ?? 0), 0)) / 1e6,
                under: 3, "MB"),
        ]
    }
}
