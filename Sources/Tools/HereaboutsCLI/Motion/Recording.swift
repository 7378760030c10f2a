import Foundation
import HereaboutsFormats
import HereaboutsModel
import HereaboutsMotion
import HereaboutsText

/// A sensor file, after the tracker has been through it.
struct Recording {
    let path: String
    private(set) var start = Date.distantPast
    private(set) var end = Date.distantPast
    private(set) var hasDates = false
    private(set) var (steps, meters) = (0.0, 0.0)
    /// With hindsight. A stretch of one activity has the confidence that it mostly had.
    private(set) var segments: [(activity: MotionActivity, end: Date)] = []

    /// - Parameter observe: Sees all that the tracker says, as it says it.
    init(path: String, observe: (MotionTracker.Output) -> Void = { _ in }) throws(InputError) {
        self.path = path
        var (tracker, votes) = (MotionTracker(), [MotionActivity.Confidence: Int]())
        var (steps, meters, activities, first) = (0.0, 0.0, [MotionActivity](), Date?.none)
        func take(_ output: MotionTracker.Output) {
            observe(output)
            if case .stepped(let stride) = output { (steps, meters) = (steps + stride.steps, meters + stride.meters) }
            guard case .settled(let activity) = output else { return }
            first = first ?? activity.start
            if activity.name != activities.last?.name {
                activities.append(activity)
                votes = [:]
            }
            votes[activity.confidence, default: 0] += 1
            activities[activities.count - 1].confidence =
                MotionActivity.Confidence.allCases.max { votes[$0] ?? 0 < votes[$1] ?? 0 } ?? .low
        }
        let file = try SensorFile(path: path) { tracker.add($0, take) }
        Console.warn(file.warnings)
        guard let last = tracker.lastSample else { throw InputError(file: path, "it has no usable samples") }
        tracker.finish(take)
        (start, end, hasDates, self.steps, self.meters) = (first ?? last, last, file.hasDates, steps, meters)
        segments = zip(activities, activities.dropFirst().map(\.start) + [last]).filter { $1 > $0.start }.map {
            ($0, $1)
        }
        let unknown = segments.filter { $0.activity.flags == .unknown }.reduce(0) {
            $0 + $1.end.since($1.activity.start)
        }
        guard unknown > 0.25 * last.since(start) else { return }
        Console.warn([
            InputError(
                file: path,
                "\(unknown.clock) of it is unknown. It takes 5 seconds of samples, at least 12 a second and none over a second apart, to tell anything"
            )
        ])
    }

    /// Seconds from the first sample, to the millisecond.
    func offset(of time: Date) -> Double { (time.since(start) * 1000).rounded() / 1000 }
}

extension Double {
    /// Seconds as "4:05" or "1:04:05".
    var clock: String {
        let whole = Int(exactly: rounded()) ?? 0
        return whole < 3600
            ? String(format: "%d:%02d", whole / 60, whole % 60)
            : String(format: "%ld:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60)
    }

    /// Metres as "850 m" or "3.2 km".
    var length: String { self < 995 ? String(format: "%.0f m", self) : String(format: "%.1f km", self / 1000) }
}
