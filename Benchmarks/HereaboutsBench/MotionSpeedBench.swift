import Foundation
import HereaboutsFormats
import HereaboutsHeap
import HereaboutsMotion
import HereaboutsText

/// Times the motion tracker on a whole day of samples from a file, and checks that its memory does not grow meanwhile.
///
/// The day is all walking, which gives the tracker the most work.
enum MotionSpeedBench {
    private static let secondsPerDay = 86_400
    private static let samplesPerSecond = 50
    private static let stepsPerSecond = 2
    /// The timing is believed only if the tracker has counted the day's steps to within this many.
    private static let greatestStepError = 1000.0
    /// The heap's size is read each time that this many more steps have been counted.
    private static let stepsPerHeapReading = 10_000

    static func run() throws -> [Target] {
        let file = FileManager.default.temporaryDirectory.appendingPathComponent("hereabouts-day-\(UUID()).csv")
        defer { try? FileManager.default.removeItem(at: file) }
        try Data(dayOfWalkingCSV().utf8).write(to: file)

        var tracker = MotionTracker()
        var steps = 0.0
        var heapReadings: [Int] = []
        let duration = try ContinuousClock().measure {
            _ = try SensorFile(path: file.path) { sample in
                tracker.add(sample) { output in
                    guard case .stepped(let stride) = output else { return }
                    steps += stride.steps
                    if Int(steps) / stepsPerHeapReading > heapReadings.count {
                        heapReadings.append(hereabouts_heap_bytes())
                    }
                }
            }
        }

        let trueSteps = Double(stepsPerSecond * secondsPerDay)
        guard abs(steps - trueSteps) < greatestStepError else {
            throw BenchError("a day at two steps a second came to \(steps)")
        }
        let growthBytes = max((heapReadings.last ?? 0) - (heapReadings.first ?? 0), 0)
        return [
            Target("A day of 50 Hz samples, from its file", duration.seconds, under: 5, unit: "s"),
            Target("Growth of the heap over that day", Double(growthBytes) / 1e6, under: 3, unit: "MB"),
        ]
    }

    private static func dayOfWalkingCSV() -> String {
        // Every second is the same, so its rows are formatted only once.
        let rowEndings = (0..<samplesPerSecond).map(rowAfterWholeSeconds(sampleIndex:))
        var csv = "t,x,y,z\n"
        for second in 0..<secondsPerDay {
            for ending in rowEndings {
                csv += "\(second)" + ending
            }
        }
        return csv
    }

    /// The fraction of a second and then x, y and z in units of gravity, for a phone that sways and bounces at each
    /// step.
    private static func rowAfterWholeSeconds(sampleIndex: Int) -> String {
        let hundredths = sampleIndex * 100 / samplesPerSecond
        let halfTurnsPerSample = Double(2 * stepsPerSecond) / Double(samplesPerSecond)
        let angle = Double(sampleIndex) * halfTurnsPerSample * .pi
        let sway: Double = 0.1 * cos(angle)
        let bounce: Double = -1 - 0.3 * sin(angle)
        return String(format: ".%02d,0.0312,%.4f,%.4f\n", hundredths, sway, bounce)
    }
}
